// Reads:    "revenue in Q3", "visits booked in May", "films from 1999", "2025 excluding December".
// Must not: "room 2020", "more than 2000 seats".
#include <algorithm>
#include <cstdint>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/calendar.h"

namespace martlet::english {
namespace {

const Wording before_a_period("is|are|was|were|in|on|of|during|for|at|from|date|year|be|been");
const Wording ever(
    "all time|of all time|(whole |)lifetime|to date|since (the beginning|the start|inception|we "
    "started)|historically|in history|ever");
const Wording making(
    "(create|add|register|place|make|record|issue|open|join|publish|release|log|enter|file|raise|submit|receive|sign|"
    "acquire|hire|book|found|establish|produce|start|launch|hold|occur|happen|take|run|do|get|have)(|s|d|ed)|"
    "made|logged|submitted|held|occurred|took|taken|ran|built|written|wrote|got|done");
const Meanings<Function> firsts{{"first|earliest|first ever", Function::minimum},
                                {"last|latest|most recent", Function::maximum}};
const Wording attending("see|saw|seen|treat|treated|serve|served|visit|visited|attend|attended|(come|came|been) in");
const Wording coming_in("come|comes|came|send|sent");
const Wording logging_in("(log|logged|sign|signed) in");
const Wording endings("cancelled|closed|ended|churned|expired|terminated|resolved|finished|left");
const Wording completions("closed|resolved|finished");
const Wording decisions("won|lost|win|lose|wins");
const Wording new_words("new|newly|recent|recently|lately");
const Wording against_last_year("(versus|vs|vs .|v|against|compared (to|with)|relative to|than( in|)) last year");
const Wording going_by("(go|going|judging|measured|counted) by|(use|using)|based on");

bool is_dated(const Chart& chart, const Field& field) {
  return is_date(chart, field) || chart.schema.is_dated(field) ||
         (std::holds_alternative<ColumnId>(field.target) && chart.schema.has_word(field, "dated"));
}

void add_dated(Chart& chart, const Phrase& period, const Phrase& date, std::string_view order) {
  if (date.fields.size() > 1 || !is_dated(chart, date.field())) return;
  Phrase phrase = Chart::like(period);
  phrase.parts.push_back(&date);
  phrase.table = date.table;
  phrase.fields = date.fields;
  phrase.evidence.pay(order == "after" ? 1 : -0.5, "dated", order, date.verb ? "verb" : "noun");
  chart.add(std::move(phrase));
}

// The dates that a period may be about, for the rows of a table: its own first, and then those of things that are
// named.
std::vector<ColumnId> dates_for(const Draft& draft, TableId table) {
  std::vector<ColumnId> dates;
  const auto add_all_of = [&](TableId other) {
    const mart::Table& entry = draft.mart.tables[other];
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const ColumnId column{other, index};
      if (draft.schema.is_dated({column}) && draft.schema.access_of({column}) == bind::Access::visible &&
          !std::ranges::contains(dates, column))
        dates.push_back(column);
    }
  };
  if (const auto time = draft.mart.tables[table].time) dates.push_back(*time);
  if (dates.empty()) add_all_of(table);
  for (const Piece& piece : draft.pieces) {
    if (piece->table && dates.empty()) add_all_of(*piece->table);
  }
  return dates;
}

bool has_time(const Draft& draft) {
  const auto timed = [&](const Measure& measure) {
    return std::holds_alternative<Measure::Named>(measure.kind) ||
           draft.mart.tables[draft.schema.table_of(measure)].time;
  };
  return draft.question.listing ? draft.mart.tables[draft.base].time.has_value()
                                : std::ranges::all_of(draft.question.measures, timed);
}

// A period after a thing that has its own date may be about that: "patients who had a visit in 2025".
std::optional<ColumnId> date_of_thing_before(Draft& draft, const Piece& period) {
  for (std::size_t at = draft.index_of(period); at-- > 0;) {
    const Piece& piece = draft.pieces[at];
    if (piece.is(Kind::figure) || piece.is(Kind::extreme) || piece.is(Kind::threshold) || piece.is(Kind::grouping))
      break;
    if (piece.used || !piece->table || (!piece.is(Kind::thing) && !piece.is(Kind::condition))) continue;
    const auto time = draft.mart.tables[*piece->table].time;
    if (piece.is(Kind::condition) && (!time || draft.schema.reaches(draft.base, *piece->table))) continue;
    if (!time || time == draft.mart.tables[draft.base].time || draft.schema.reaches(draft.base, *piece->table)) break;
    if (has_time(draft) && draft.either()) {
      draft.evidence.pay(2.5, "period", "not of the thing before it");
      break;
    }
    return time;
  }
  return std::nullopt;
}

// "Patients who came in 2025": a verb that names no date may mean the table's own, another of its dates, or that of
// something that happened to its rows. Each is offered.
std::optional<ColumnId> date_of_verb(Draft& draft, const Piece& period) {
  const std::size_t at = draft.index_of(period);
  const auto follows_a_verb = [](const Piece& piece) {
    return piece.after(Glue::verb) || piece.after(Glue::light_verb);
  };
  // The verb may have an object: "members who used the gym in May".
  const bool has_object = at > 1 && draft.pieces[at - 1].is(Kind::thing) && follows_a_verb(draft.pieces[at - 1]) &&
                          draft.schema.is_people(draft.base);
  if ((!follows_a_verb(period) && !has_object) || at == 0 ||
      (draft.chart.says(making, draft.pieces[at - 1]->last, period->first) &&
       !draft.chart.says(logging_in, draft.pieces[at - 1]->last, period->first - 1)) ||
      (draft.chart.says(coming_in, draft.pieces[at - 1]->last, period->first) && !draft.schema.is_people(draft.base)) ||
      (!draft.question.listing && !std::ranges::all_of(draft.question.measures, is_row_count)))
    return std::nullopt;
  const mart::Table& table = draft.mart.tables[draft.base];
  std::vector<ColumnId> others = dates_below(draft, draft.base);
  if (others.size() == 1 && draft.chart.says(attending, draft.pieces[at - 1]->last, period->first)) return others[0];
  for (std::size_t index = 0; index < table.columns.size() && period.after(Glue::verb); ++index) {
    if (const ColumnId column{draft.base, index}; column != table.time && is_date(draft.chart, {column}))
      others.push_back(column);
  }
  std::erase_if(others, [&](ColumnId column) { return draft.schema.access_of({column}) != bind::Access::visible; });
  // Animals that were seen in July were not born then.
  if (others.empty() && draft.chart.says(attending, draft.pieces[at - 1]->last, period->first) && table.label)
    draft.attempt.doubt = "column";
  if (others.empty() || !table.time) return std::nullopt;
  draft.attempt.doubt = "column";
  const std::size_t pick = draft.choose(others.size() + 1);
  return pick < others.size() ? std::optional(others[pick]) : std::nullopt;
}

// "Cancelled last month" goes by the date on which a row ended.
std::optional<ColumnId> date_of_ending(const Draft& draft, const Piece& period) {
  const Piece* status = &period == draft.pieces.data() ? nullptr : &period - 1;
  const auto says = [&](const Piece& piece, const Wording& wording) {
    return piece->how == "value" && draft.chart.says(wording, piece->first, piece->last);
  };
  // A deal is won when it closes, wherever the word stands.
  const auto decided = std::ranges::find_if(draft.pieces, [&](const Piece& piece) { return says(piece, decisions); });
  if (decided != draft.pieces.end()) status = &*decided;
  if (status == nullptr || (decided == draft.pieces.end() && !says(*status, endings))) return std::nullopt;
  std::vector<ColumnId> ends =
      draft.schema.columns_about(*(*status)->table, says(*status, completions) ? "end" : "lapse");
  std::erase_if(ends, [&](ColumnId column) { return !is_date(draft.chart, {column}); });
  return ends.size() == 1 ? std::optional(ends[0]) : std::nullopt;
}

// "The sold price in 2025" goes by the sold date.
std::optional<ColumnId> date_of_figure(const Draft& draft) {
  const auto* aggregate =
      draft.question.measures.size() == 1 ? std::get_if<Measure::Aggregate>(&draft.question.measures[0].kind) : nullptr;
  const auto own = aggregate != nullptr && aggregate->field ? words_of_column(draft.schema, *aggregate->field)
                                                            : std::vector<std::string>();
  const mart::Table& table = draft.mart.tables[draft.base];
  for (std::size_t index = 0; index < table.columns.size() && own.size() > 1 && table.time; ++index) {
    const ColumnId column{draft.base, index};
    if (column != table.time && is_date(draft.chart, {column}) &&
        std::ranges::contains(table.columns[index].verbs, own[0]) &&
        draft.schema.access_of({column}) == bind::Access::visible)
      return column;
  }
  return std::nullopt;
}

// "First order": the date of the earliest row that belongs to each row of a table above.
void add_firsts(Chart& chart) {
  for (const Wording::Found& words : firsts.in(chart.tokens)) {
    for (const Phrase* event : chart.after(words.last, {Kind::thing})) {
      const auto time = chart.mart.tables[*event->table].time;
      for (const TableId owner : time && !event->plural ? chart.tables_near(words.first) : std::vector<TableId>()) {
        if (owner == time->table || !chart.schema.reaches(time->table, owner)) continue;
        const MeasurePointer when = shared(Measure{Measure::Aggregate{firsts[words], time->table, Field{*time}}});
        Phrase phrase{.kind = Kind::attribute,
                      .first = words.first,
                      .last = event->last,
                      .table = owner,
                      .fields = {derived({Derivation::FigureOf{owner, when}})},
                      .parts = {event}};
        phrase.evidence.pay(
            chart.after(event->last, {Kind::period}, &before_a_period).empty() && chart.word(event->last) != "date"
                ? 3
                : -0.5,
            "date of the first");
        chart.note_table(phrase, owner, "implied");
        chart.add(phrase);
        ++phrase.last;
        if (chart.word(event->last) == "date") chart.add(std::move(phrase));
      }
    }
  }
}

}  // namespace

std::vector<ColumnId> dates_below(const Draft& draft, TableId table) {
  std::vector<ColumnId> dates;
  for (const Step step : draft.schema.is_people(table) ? std::span(draft.chart.lexicon.paths.steps_from(table))
                                                       : std::span<const Step>()) {
    const TableId child = step.destination(draft.mart);
    const auto time = draft.mart.tables[child].time;
    if (step.down && time && time->table == child && draft.schema.access_of({*time}) == bind::Access::visible)
      dates.push_back(*time);
  }
  return dates;
}

std::optional<Filter> during(const Chart& chart, const Field& field, const Period& period) {
  const auto column = column_of(field);
  if (is_date(chart, field) || (column && chart.mart.column(*column).date_form != DateForm::date))
    return Filter{Filter::During{field, period}};
  const auto starts_a_year = [](const std::optional<Date>& day) {
    return !day || (day->month() == 1 && day->day() == 1);
  };
  if (!starts_a_year(period.start) || !starts_a_year(period.end)) return std::nullopt;
  const auto year = [&](int number) {
    return is_numeric(chart, field) ? Value(std::int64_t{number}) : Value(std::to_string(number));
  };
  if (period.start && period.end && period.end->year() == period.start->year() + 1 &&
      chart.schema.has_word(field, "year"))
    return Filter{Filter::OneOf{field, {year(period.start->year())}}};
  std::vector<Filter> tests;
  if (period.start) tests.push_back({Filter::Compare{field, Comparison::greater_equal, year(period.start->year())}});
  if (period.end) tests.push_back({Filter::Compare{field, Comparison::less, year(period.end->year())}});
  return all_of(std::move(tests));
}

// In "March against last year", last year is the March before.
void narrow_last_year(const Chart& chart, const Stretch& earlier, Stretch& last_year, std::size_t end) {
  const auto& [start, stop] = earlier.period;
  if (!start || !stop || !against_last_year.ends_at(chart.tokens, end)) return;
  if ((earlier.grain && *earlier.grain < TimeGrain::year) || earlier.period == last_year.period)
    last_year = {{start->plus_months(-12), stop->plus_months(-12)}, earlier.grain};
}

void add_periods(Chart& chart) {
  std::size_t covered = 0;
  Stretch earlier;  // the last whole period
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const Tokens quoted = chart.tokens[at].kind == Token::Kind::quoted ? tokenize(chart.tokens[at].text) : Tokens{};
    auto match = read_period(quoted.empty() ? chart.tokens : quoted, quoted.empty() ? at : 0, chart.mart, chart.today);
    if (!match || (!quoted.empty() && match->length != quoted.size())) continue;
    Phrase phrase{.kind = Kind::period, .first = at, .last = at + (quoted.empty() ? match->length : 1)};
    const bool bare_number = chart.tokens[at].kind == Token::Kind::number && match->length == 1;
    phrase.evidence.pay(bare_number ? 0.5 : 0, "period",
                        bare_number          ? "a number"
                        : match->length == 1 ? "one word"
                                             : "several words");
    if (phrase.last <= covered) {
      phrase.evidence.pay(3, "period", "inside a longer one");
    } else {
      narrow_last_year(chart, earlier, match->whole, phrase.last);
      earlier = match->whole;
    }
    covered = std::max(covered, phrase.last);
    if (match->impossible || !match->unclear.empty()) phrase.doubt = "time_window";
    phrase.when = std::make_shared<const PeriodMatch>(*std::move(match));
    chart.add(std::move(phrase));
  }
  add_firsts(chart);
  for (const Phrase* period : chart.all(Kind::period)) {
    for (const Phrase* date : chart.before(period->first, {Kind::attribute}, &before_a_period))
      add_dated(chart, *period, *date, "before");
    for (const Phrase* date : chart.after(period->last, {Kind::attribute})) add_dated(chart, *period, *date, "after");
  }
  add_markers(chart, new_words, Mark::recent, "recent", 1);
  for (const Wording::Found& words : ever.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::all_time, "all time");
    phrase.evidence.cost = 0.3;
    if (chart.word(words.last) != "value") chart.add(std::move(phrase));  // "lifetime value" is a term of its own
  }
  for (const Wording::Found& words : going_by.in(chart.tokens)) {
    for (const Phrase* date : chart.after(words.last, {Kind::attribute})) {
      if (!is_date(chart, date->field())) continue;
      Phrase phrase = marker(words, Mark::by_date, "by date");
      phrase.fields = date->fields;
      phrase.parts = {date};
      chart.add(std::move(phrase));
    }
  }
}

// "In 2026, which patients had no visit?" is read with its period at the end.
bool take_opening_period(Draft& draft) {
  auto& pieces = draft.pieces;
  if (pieces.size() < 3 || !pieces[0].is(Kind::period) || !pieces[1].after(Glue::comma) ||
      std::ranges::count(pieces, true, [](const Piece& piece) { return piece.is(Kind::period); }) > 1)
    return true;
  std::rotate(pieces.begin(), pieces.begin() + 1, pieces.begin() + static_cast<std::ptrdiff_t>(draft.clause_end(1)));
  return true;
}

// A date that is named apart from the period, or from the time grouping, is the one that they follow.
bool take_date_choice(Draft& draft) {
  const auto by_time = [](const Piece& piece) {
    return piece.is(Kind::grouping) && piece->grain && piece->fields.empty();
  };
  const auto undated = [](const Piece& piece) { return piece.is(Kind::period) && piece->fields.empty(); };
  if (std::ranges::none_of(draft.pieces, by_time) && std::ranges::none_of(draft.pieces, undated)) return true;
  for (Piece& piece : draft.pieces) {
    if (!piece.is(Mark::by_date) && std::ranges::count_if(draft.pieces, undated) > 1 &&
        draft.find(Mark::versus) == nullptr)
      continue;
    const bool verb = piece.is(Kind::attribute) &&
                      (piece->verb || draft.chart.typed(piece->first, piece->last) == "due") &&
                      is_dated(draft.chart, piece->field());
    if (piece.used || (!piece.is(Mark::by_date) && !verb)) continue;
    piece.used = true;
    draft.evidence.pay(0.5, "dated", "apart");
    for (Piece& other : draft.pieces) {
      if (!by_time(other) && !undated(other)) continue;
      Phrase dated = Chart::like(*other.phrase);
      dated.fields = piece->fields;
      dated.table = draft.table_of(piece->field());
      draft.replace(other, std::move(dated));
    }
    break;
  }
  return true;
}

// "New customers" are those whose own date is in the period. Without a period, some likely ones are offered.
bool take_recency(Draft& draft) {
  const Piece* word = draft.take(Mark::recent);
  if (word == nullptr) return true;
  const std::size_t next = std::min(draft.index_of(*word) + 1, draft.pieces.size() - 1);
  const auto table = draft.pieces[next]->table;
  const auto time = table ? draft.mart.tables[*table].time : std::nullopt;
  if (!time || (draft.chart.word((*word)->first) == "new" && (time->table != *table || *table != draft.base)))
    return false;
  const bool by_time =
      std::ranges::any_of(draft.question.groups, [](const query::Group& group) { return group.grain.has_value(); });
  if (by_time || std::ranges::any_of(draft.pieces, [](const Piece& piece) { return piece.is(Kind::period); }))
    return true;
  const std::array periods{query::period_holding(draft.chart.today, TimeGrain::month, draft.mart),
                           Period{draft.chart.today.plus_days(-30), draft.chart.today},
                           query::period_holding(draft.chart.today, TimeGrain::year, draft.mart)};
  draft.question.period = periods[draft.choose(periods.size())];
  draft.attempt.doubt = "time_window";
  return true;
}

bool take_periods(Draft& draft) {
  BoundQuestion& question = draft.question;
  for (Piece* piece : draft.unused(Kind::period)) {
    if (is_negated(draft, *piece)) continue;
    const Phrase& period = *piece->phrase;
    // "Registered in 2023" is one condition.
    if (draft.index_of(*piece) > 0 && period.fields.empty() && (*(piece - 1))->how == "happened" &&
        (*(piece - 1))->last + 1 >= period.first)
      return false;
    std::optional<Field> date = period.fields.empty() ? std::nullopt : std::optional(period.field());
    if (const auto time = date ? std::nullopt : date_of_thing_before(draft, *piece)) date = {*time};
    if (const auto time = date ? std::nullopt : date_of_ending(draft, *piece)) date = {*time};
    if (const auto time = date ? std::nullopt : date_of_verb(draft, *piece)) date = {*time};
    if (const auto time = date ? std::nullopt : date_of_figure(draft)) date = {*time};
    const auto column = date ? column_of(*date) : std::nullopt;
    const bool own = !date || (column && !date->via && is_date(draft.chart, *date) &&
                               draft.schema.reaches(draft.base, column->table) &&
                               draft.unused(Kind::period).size() == 1 && !question.period);
    const bool alone =
        !question.period && !piece->after(Glue::or_) &&
        std::ranges::none_of(draft.unused(Kind::period), [](const Piece* other) { return other->after(Glue::or_); });
    if (own && alone && (date || has_time(draft))) {
      const Period whole = period.when->whole.period;
      const auto& table = draft.mart.tables[draft.base];
      const bool of_one_day = period.when->as_of && (table.validity || table.grain);
      question.period = of_one_day ? Period{period.when->as_of, whole.end} : whole;
      if (column) question.time = column;
      piece->used = true;
      draft.evidence.note("period", "of the question", date ? "named date" : "");
      continue;
    }
    if (!date) {
      const std::vector<ColumnId> dates = dates_for(draft, draft.base);
      if (dates.empty()) return false;
      date = {dates[draft.choose(std::min<std::size_t>(dates.size(), 3))]};
      draft.evidence.pay(0.5, "period", "of some date", small_number(dates.size(), 2));
    }
    Phrase dated = Chart::like(period);
    dated.fields = {*date};
    dated.table = draft.table_of(*date);
    draft.replace(*piece, std::move(dated));
  }
  if (draft.take(Mark::all_time) != nullptr && !question.period) {
    const auto needs_one = [&](const Measure& measure) {
      const auto* named = std::get_if<Measure::Named>(&measure.kind);
      return named != nullptr && draft.mart.metrics[named->metric].requires_time_window;
    };
    if (std::ranges::any_of(question.measures, needs_one)) question.period = Period{};
  }
  return true;
}

}  // namespace martlet::english
