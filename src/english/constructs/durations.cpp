// Reads:    "average days between order date and ship date", "tickets open for more than 7 days", "age" from a birth
// date. Must not: "orders in the last 7 days", which is a period.
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using query::TimeUnit;

const Meanings<TimeUnit> spans{
    {"(number of |)seconds", TimeUnit::second}, {"(number of |)minutes", TimeUnit::minute},
    {"(number of |)hours", TimeUnit::hour},     {"(number of |)days|time|duration|gap|delay|how long", TimeUnit::day},
    {"(number of |)weeks", TimeUnit::week},     {"(number of |)months", TimeUnit::month},
    {"(number of |)years", TimeUnit::year}};
const Meanings<std::optional<TimeUnit>> asked_spans{{"how (long|fast|quickly|soon)", std::nullopt},
                                                    {"how many minutes", TimeUnit::minute},
                                                    {"how many hours", TimeUnit::hour},
                                                    {"how many days", TimeUnit::day},
                                                    {"how many weeks", TimeUnit::week},
                                                    {"how many months", TimeUnit::month}};
const Wording span_links("until|before|after|(does|did) it take( for| us|)");
const Wording age_words("age|ages|aged|how old");
const Wording lasting_words("duration|durations|length|how long");

Field elapsed(TimeUnit unit, const Field& from, const Field& to) {
  return derived({Derivation::Elapsed{unit, from, to}});
}
Field today() { return derived({Derivation::Today{}}); }

Phrases dates_after(const Chart& chart, std::size_t at) {
  Phrases found = chart.after(at, {Kind::attribute});
  std::erase_if(found, [&](const Phrase* phrase) { return !is_date(chart, phrase->field()); });
  return found;
}

void add_span(Chart& chart, const Wording::Found& words) {
  const std::string_view link = chart.word(words.last);
  const auto add = [&](Phrase phrase, Field field, std::string_view how) {
    phrase.first = words.first;
    phrase.fields = {std::move(field)};
    phrase.verb = phrase.names_table = false;
    phrase.evidence.pay(how == "to" ? 1.5 : 0, "duration", how);
    chart.add(std::move(phrase));
  };
  for (const Phrase* date : dates_after(chart, words.last + 1)) {
    if (link == "since") add(Chart::like(*date), elapsed(spans[words], date->field(), today()), "since");
    const auto time = chart.mart.tables[*date->table].time;
    if ((link == "to" || link == "until") && time && Field{*time} != date->field())
      add(Chart::like(*date), elapsed(spans[words], {*time}, date->field()), "to");
    const std::string_view second = chart.word(date->last);
    if (!(link == "between" && second == "and") && !(link == "from" && (second == "to" || second == "until"))) continue;
    for (const Phrase* end : dates_after(chart, date->last + 1)) {
      Phrase phrase = Chart::like(*end);
      phrase.parts.push_back(date);
      if (chart.schema.reaches(*date->table, *end->table)) phrase.table = date->table;
      if (end->field() != date->field())
        add(std::move(phrase), elapsed(spans[words], date->field(), end->field()), "between");
    }
  }
}

// "Open for more than 7 days", "more than 30 days old": the time since a row's own date.
void add_times_since(Chart& chart) {
  for (const Phrase* number : chart.all(Kind::number)) {
    if (!number->unit || (number->unit->family != "time" && number->unit->family != "months")) continue;
    std::size_t first = number->first;
    while (first > 0 && number->first - first < 3 && chart.word(first) != "for") --first;
    if (chart.word(first) != "for") continue;
    for (const TableId table : chart.tables_near(first)) {
      const auto time = chart.mart.tables[table].time;
      if (!time || time->table != table || !is_date(chart, {*time})) continue;
      Phrase phrase{.kind = Kind::attribute, .first = first, .last = first + 1, .table = table};
      phrase.fields = {elapsed(number->unit->family == "time" ? TimeUnit::day : TimeUnit::month, {*time}, today())};
      phrase.evidence.pay(2, "duration", "for");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    }
  }
}

std::optional<TimeUnit> time_unit(const Unit& unit) {
  constexpr std::array names{"second", "minute", "hour", "day", "week", "month", "", "year"};
  const auto* found = std::ranges::find(names, unit, [](const char* name) { return words::unit(name); });
  return found == names.end() ? std::nullopt : std::optional(static_cast<TimeUnit>(found - names.begin()));
}

std::optional<Field> start_for(const Chart& chart, const Field& end) {
  const auto time = chart.mart.tables[chart.schema.table_of(end)].time;
  return column_of(end) && time && Field{*time} != end && is_date(chart, {*time}) ? std::optional(Field{*time})
                                                                                  : std::nullopt;
}

// "Solved within 24 hours", "more than 5 days to arrive": beside a length of time, a verb is the time that it took.
void add_times_taken(Chart& chart) {
  for (const Phrase* number : chart.all(Kind::number)) {
    const auto unit = number->unit ? time_unit(*number->unit) : std::nullopt;
    for (const Phrase* date : unit ? chart.all(Kind::attribute) : Phrases()) {
      const bool follows = date->first == number->last + 1 && chart.word(number->last) == "to";
      const bool leads = date->verb && date->last < number->first && number->first - date->last <= 3;
      const auto start =
          (follows || leads) && is_date(chart, date->field()) ? start_for(chart, date->field()) : std::nullopt;
      if (!start) continue;
      Phrase phrase = Chart::like(*date);
      phrase.first -= follows ? 1 : 0;
      phrase.verb = false;
      phrase.fields = {elapsed(*unit, *start, date->field())};
      phrase.evidence.pay(0.7, "duration", "taken");
      chart.add(std::move(phrase));
    }
  }
}

// The mart's own measure of the time up to a date.
MeasurePointer metric_for(const Chart& chart, const Field& end) {
  for (std::size_t id = 0; id < chart.mart.metrics.size(); ++id) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&chart.mart.metrics[id].definition);
    const auto* call = aggregation != nullptr ? aggregation->sql.root().as<sql::Call>() : nullptr;
    if (call != nullptr && call->function == "avg" && chart.mart.metrics[id].format != mart::Format::percent &&
        !chart.mart.metrics[id].hidden && chart.schema.policy().metric_access(id) == bind::Access::visible &&
        std::ranges::contains(aggregation->sql.references, *column_of(end), &mart::Expression::Reference::column))
      return shared(Measure{Measure::Named{id}});
  }
  return nullptr;
}

}  // namespace

// "How long do customers take to pay": from the row's own date to that of the verb, on average.
bool take_spans(Draft& draft) {
  Piece* span = draft.take(Mark::span);
  if (span == nullptr) return true;
  std::vector<Field> dates;
  for (Piece* piece : draft.unused(Kind::attribute)) {
    if (!column_of((*piece)->field()) || !is_date(draft.chart, (*piece)->field())) continue;
    piece->used = true;
    dates.push_back((*piece)->field());
  }
  std::ranges::sort(dates, {}, [](const Field& date) { return column_of(date)->column; });
  const auto start = dates.size() == 1   ? start_for(draft.chart, dates[0])
                     : dates.size() == 2 ? std::optional(dates[0])
                                         : std::nullopt;
  if (!start || *start == dates.back()) return false;
  std::optional<TimeUnit> unit =
      (*span)->count.transform([](std::size_t number) { return static_cast<TimeUnit>(number); });
  if (const Piece* said = draft.take(Mark::convert)) unit = time_unit(*(*said)->unit);
  const bool by_the_day = draft.schema.type_of(dates.back()) == Type::date;
  Phrase phrase{.kind = Kind::figure, .how = "aggregate", .table = draft.table_of(dates.back())};
  const Field length = elapsed(unit.value_or(by_the_day ? TimeUnit::day : TimeUnit::hour), *start, dates.back());
  const Piece* word = draft.take(Mark::function);
  const auto function = word != nullptr ? static_cast<Function>(*(*word)->count) : Function::average;
  if (!unit && function == Function::average) phrase.measure = metric_for(draft.chart, dates.back());
  if (!phrase.measure) phrase.measure = shared(Measure{Measure::Aggregate{function, *phrase.table, length}});
  draft.replace(*span, std::move(phrase));
  return true;
}

void add_durations(Chart& chart) {
  for (const Wording::Found& words : asked_spans.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::span, "span");
    phrase.count = asked_spans[words].transform([](TimeUnit unit) { return std::size_t{std::to_underlying(unit)}; });
    phrase.evidence.cost = 0.5;
    chart.add(std::move(phrase));
    for (const Wording::Found& link : span_links.in(chart.tokens)) {
      if (chart.after(link.last, {Kind::number}).empty())
        chart.add({.first = link.first,
                   .last = link.last,
                   .glue = Glue::to,
                   .evidence = Evidence().pay(link.last == link.first + 1 ? 2 : 0, "span link")});
    }
  }
  add_times_taken(chart);
  for (const Wording::Found& words : spans.in(chart.tokens)) add_span(chart, words);
  for (const Wording::Found& words : age_words.in(chart.tokens)) {
    for (auto& [phrase, is_birth] : implied_by(chart, "age", words.first, words.last)) {
      if (!is_birth || !is_date(chart, phrase.field())) continue;
      phrase.fields = {elapsed(TimeUnit::year, phrase.field(), today())};
      chart.add(std::move(phrase));
    }
  }
  for (const Wording::Found& words : lasting_words.in(chart.tokens)) {
    for (const TableId table : chart.tables_near(words.first)) {
      const auto starts = chart.lexicon.names.about(table, "start");
      const auto ends = chart.lexicon.names.about(table, "end");
      if (starts.size() != 1 || ends.size() != 1 || !is_date(chart, starts[0]) || !is_date(chart, ends[0])) continue;
      Phrase phrase{.kind = Kind::attribute, .first = words.first, .last = words.last, .table = table};
      phrase.fields = {elapsed(TimeUnit::day, starts[0], ends[0])};
      phrase.evidence.pay(2, "duration", "start to end");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    }
  }
  add_times_since(chart);
}

}  // namespace martlet::english
