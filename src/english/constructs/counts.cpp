// Reads:    "how many female students", "number of different cities", "order count", "and how many are there?"
// Must not: "phone number", "the number of the visit".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"

namespace martlet::english {
namespace {

const Wording counting(
    "how many|(count |count the |)(total |)(number|numbers|count|counts|tally|headcount) of|(#|no|no .) of|count|count "
    "up|#|"
    "(amount|quantity) of|how many of|total count");
const Meanings<TimeGrain> counted_steps{{"(different |trading |)days", TimeGrain::day},
                                        {"(different |)weeks", TimeGrain::week},
                                        {"(different |)months", TimeGrain::month},
                                        {"(different |)years", TimeGrain::year}};
const Wording trailing("count|counts|headcount|tally");
const Wording volumes("volume|volumes");
const Wording distinctly("distinct|different|unique|separate");
const Wording between_words(
    "distinct|different|unique|separate|all|total|individual|kinds|types|kind|type|of|available");
const Wording alone(
    "how many|(total |)(number|count|counts)|how (often|many times)|(number|count) of times|frequency|frequencies|"
    "(how many|number of|count of) (rows|records|entries|people|times|them)|headcount|count them|how many of "
    "(them|each)");

void add_count(Chart& chart, const Phrase& counted, const Wording::Found& words, bool distinct) {
  if (counted.verb) return;
  const auto add = [&](MeasurePointer measure, double cost, std::string_view what) {
    Phrase phrase = Chart::like(counted);
    phrase.kind = Kind::figure;
    phrase.how = "count";
    phrase.first = std::min(words.first, counted.first);
    phrase.last = std::max(words.last, counted.last);
    phrase.measure = std::move(measure);
    phrase.evidence.pay(cost, "count", what, distinct ? "distinct" : "").note("count", words.text);
    if (counted.kind == Kind::attribute) phrase.evidence.note("count", what, type_name(chart, counted.field()));
    if (!counted.plural && words.first < counted.first) phrase.evidence.pay(0.7, "count", "of a singular");
    if (words.text == "amount of" || words.text == "quantity of" || words.text.starts_with("volume"))
      phrase.evidence.cost += 1.5;
    chart.add(std::move(phrase));
  };
  const TableId table = *counted.table;
  // A count of orders is never one of order lines.
  const auto is_its_whole = [&](const Phrase* other) {
    return other->kind == Kind::thing && other->last == counted.last && other->table != table &&
           other->evidence.cost + 1 < counted.evidence.cost && chart.mart.tables[table].time &&
           chart.mart.tables[table].time->table == other->table;
  };
  if (counted.kind == Kind::thing && std::ranges::any_of(chart.starting_at(counted.first), is_its_whole)) return;
  if (counted.kind == Kind::thing && !counted.via)
    return add(tally_of(chart.schema, table) ? how_many(chart, table) : count_of(table), 0, "rows");
  if (counted.kind == Kind::thing) {
    const Field role{Field::Entity{table}, counted.via};
    const TableId from = chart.mart.joins[*counted.via].from;
    return add(shared(Measure{Measure::Aggregate{Function::count_distinct, from, role}}),
               counted.evidence.cost > 1.5 ? 4 : 0.3, "role");
  }
  if (counted.fields.size() > 1 ||
      (!distinct && chart.schema.truth_of(counted.field()) && !chart.schema.is_amount(counted.field())))
    return;
  // "Flights" are the rows of `nyc_flights`, and not the numbers in its column `flight`.
  const auto names_its_rows = [&](const Phrase* other) {
    return other->kind == Kind::thing && other->last == counted.last && other->table == table &&
           name_words(chart.mart.tables[table].name).back() == chart.word(counted.last - 1);
  };
  if (!distinct && chart.mart.tables.size() == 1 &&
      std::ranges::any_of(chart.starting_at(counted.first), names_its_rows) &&
      chart.schema.agg_of(counted.field()) != mart::Agg::sum)
    return;
  const Field& field = counted.field();
  const bool amount = chart.schema.is_amount(field) && !chart.schema.is_dated(field);
  const auto own = column_of(field);
  const bool few = own && !chart.mart.column(*own).values.empty();
  // Nobody asks how many kinds of medal there are.
  const bool very_few = few && chart.mart.column(*own).values.size() <= 3 && chart.mart.tables.size() == 1;
  add(shared(Measure{Measure::Aggregate{Function::count_distinct, table, field}}),
      distinct             ? 0
      : amount || very_few ? 3
                           : 0.8,
      very_few && !distinct ? "very few values" : "values");
  if (distinct) return;
  if (chart.mart.tables.size() > 1 || !counted.plural || few)
    add(shared(Measure{Measure::Aggregate{Function::count, table, field}}), amount ? 3.5 : 2, "rows with it");
  // "How many passengers" is all of the name `passenger_count`.
  const bool is_a_count = std::ranges::contains(name_words(chart.schema.name_of(field)), "count") && counted.plural;
  if (amount) add(shared(Measure{Measure::Aggregate{Function::sum, table, field}}), is_a_count ? -2 : 0.8, "sum");
}

// "On how many days", "in how many months".
void add_steps_counted(Chart& chart, const Wording::Found& words) {
  for (const Wording::Found& step : counted_steps.at(chart.tokens, words.last)) {
    for (const TableId table : chart.tables_near(words.first)) {
      const auto time = chart.mart.tables[table].time;
      if (!time || !is_date(chart, {*time}) || chart.schema.access_of({*time}) != bind::Access::visible) continue;
      Phrase phrase{.kind = Kind::figure,
                    .first = words.first,
                    .last = step.last,
                    .how = "count",
                    .table = table,
                    .topic = "steps"};
      phrase.measure = shared(Measure{Measure::Aggregate{
          Function::count_distinct, table, derived({Derivation::StartOf{counted_steps[step], {*time}}})}});
      phrase.evidence.pay(1.5, "count", "steps of time");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    }
  }
}

// "How many crates" are units, where a crate is a product and each row has a quantity.
MeasurePointer units_of(Draft& draft, const Piece& value) {
  if (value->how != "value" || !draft.schema.has_word(value->field(), "goods")) return nullptr;
  std::vector<ColumnId> columns = draft.schema.columns_about(*value->table, "quantity");
  std::erase_if(columns, [&](ColumnId column) {
    return draft.schema.agg_of({column}) != mart::Agg::sum || draft.schema.access_of({column}) != bind::Access::visible;
  });
  const std::size_t pick = draft.choose(columns.size() + 1);
  if (pick == columns.size()) {
    if (pick > 0) draft.evidence.pay(2, "tally", "rows of goods");
    return nullptr;
  }
  return shared(Measure{Measure::Aggregate{Function::sum, *value->table, Field{columns[pick]}}});
}

}  // namespace

void add_counts(Chart& chart) {
  for (const Wording::Found& words : counting.in(chart.tokens)) {
    add_steps_counted(chart, words);
    if (words.text == "number of" && chart.word(words.last) == "the" &&
        chart.tokens[std::min(words.last + 1, chart.tokens.size() - 1)].form != Form::plural)
      continue;
    Phrase apart = marker(words, Mark::tally, "tally");
    apart.evidence.cost = 1.2;
    chart.add(std::move(apart));
    for (const Phrase* counted : chart.after(words.last, {Kind::thing, Kind::attribute}, &between_words))
      add_count(chart, *counted, words, chart.says(distinctly, words.last, counted->first));
    for (const Phrase* metric : chart.after(words.last, {Kind::figure}, &between_words)) {
      if (metric->how != "metric" || is_money(chart, *metric->measure)) continue;
      Phrase phrase = Chart::like(*metric);
      phrase.first = words.first;
      phrase.evidence.pay(0.8, "count", "metric");
      chart.add(std::move(phrase));
    }
    // "How many patients", where a column holds just that.
    for (const Phrase* column : chart.after(words.last, {Kind::attribute})) {
      if (!chart.schema.is_amount(column->field()) || column->verb) continue;
      Phrase phrase = Chart::like(*column);
      phrase.first = words.first;
      phrase.evidence.pay(1.2, "count", "a column's value", words.text);
      chart.add(std::move(phrase));
    }
  }
  for (const Wording::Found& words : trailing.in(chart.tokens)) {
    for (const Phrase* counted : chart.before(words.first, {Kind::thing, Kind::attribute}))
      add_count(chart, *counted, words, false);
  }
  for (const Wording::Found& words : volumes.in(chart.tokens)) {
    for (const Phrase* counted : chart.before(words.first, {Kind::thing})) {
      if (!counted->plural && counted->last == words.first) add_count(chart, *counted, words, false);
    }
  }
  add_markers(chart, alone, Mark::tally, "tally", 1.2);
}

// A count whose noun stands apart from it, or is not said: "how many big orders", "the types, and the number of each".
bool take_tallies(Draft& draft) {
  while (Piece* tally = draft.take(Mark::tally)) {
    const std::size_t at = draft.index_of(*tally);
    if (tally->in_output) {
      tally->used = false;
      return true;
    }
    std::size_t next = at + 1;
    const auto modifies = [&](const Piece& piece) {
      return (piece.is(Kind::condition) || piece.is(Mark::distinct) || piece.is(Mark::negation) ||
              piece.is(Kind::period));
    };
    while (next < draft.pieces.size() && modifies(draft.pieces[next])) ++next;
    Piece* noun = next < draft.pieces.size() && next > at + 1 && draft.pieces[next].glues == 0 &&
                          (!draft.pieces[next]->verb || draft.pieces[next].is(Kind::figure))
                      ? &draft.pieces[next]
                      : nullptr;
    const bool beside_a_noun = next == at + 1 && next < draft.pieces.size() && draft.pieces[next].glues == 0 &&
                               !draft.pieces[next]->verb &&
                               (draft.pieces[next].is(Kind::thing) || draft.pieces[next].is(Kind::figure) ||
                                draft.pieces[next].is(Mark::tally) ||
                                (draft.pieces[next].is(Kind::attribute) && draft.pieces[next]->plural &&
                                 draft.find(Kind::threshold) != nullptr));
    const bool of_a_noun = next == at + 1 && next < draft.pieces.size() && draft.pieces[next].last_glue == Glue::of &&
                           draft.pieces[next].first_glue == Glue::of && draft.pieces[next].is(Kind::thing);
    const bool beside_a_step =
        next == at + 1 && next < draft.pieces.size() && draft.pieces[next].glues == 0 &&
        draft.pieces[next].is(Kind::grouping) &&
        (draft.pieces[next]->how == "shown" || draft.chart.word(draft.pieces[next]->first) == "different");
    // "Average page count" is one figure.
    const bool ends_a_figure = at > 0 && tally->glues == 0 && draft.pieces[at - 1].is(Kind::figure) &&
                               draft.pieces[at - 1]->how == "aggregate";
    if (beside_a_noun || of_a_noun || beside_a_step || ends_a_figure) return false;
    // "How many lamps did we sell" has its figure in the verb.
    if (noun == nullptr && (next > at + 1 || draft.mart.tables.size() == 1) &&
        std::ranges::any_of(draft.figures, [](const Wanted& figure) { return (*figure.piece)->verb; })) {
      const auto is_no_count = [&](const Wanted& figure) {
        return is_averaged(draft.mart, *figure.measure) || is_money(draft.chart, *figure.measure);
      };
      if (std::ranges::any_of(draft.figures, is_no_count)) return false;
      continue;
    }
    MeasurePointer measure;
    std::string_view how;
    if (noun != nullptr && noun->is(Kind::thing) && !noun->used) {
      noun->used = true;
      measure = count_of(*(*noun)->table);
      how = "noun after modifiers";
    } else if (noun != nullptr && noun->is(Kind::attribute)) {
      std::erase_if(draft.shown, [&](const Wanted& wanted) { return wanted.piece == noun; });
      const bool amount = draft.schema.is_amount((*noun)->field());
      measure = shared(Measure{
          Measure::Aggregate{amount ? Function::sum : Function::count_distinct, *(*noun)->table, (*noun)->field()}});
      how = "column after modifiers";
    } else if (const auto subject =
                   draft.chart.word((*tally)->last) == "those" ? subject_before(draft, *tally) : std::nullopt) {
      measure = count_of(*subject);
      how = "those";
    } else if (noun != nullptr && noun->is(Kind::figure) && (*noun)->how == "metric") {
      continue;
    } else {
      std::vector<TableId> tables;
      const auto consider = [&](TableId table) {
        if (!std::ranges::contains(tables, table)) tables.push_back(table);
      };
      for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
        if (is_negated(draft, draft.pieces[(at + i) % draft.pieces.size()])) continue;
        const Piece& piece = draft.pieces[(at + i) % draft.pieces.size()];
        if (piece->table) consider(*piece->table);
      }
      if (tables.empty() && draft.mart.tables.size() == 1) consider(0);
      // Of several tables, the rows that can be counted for the others are those of the lowest.
      std::ranges::stable_sort(tables, std::greater(), [&](TableId table) {
        return std::ranges::count_if(tables, [&](TableId other) { return draft.schema.reaches(table, other); });
      });
      if (tables.empty()) return false;
      const std::size_t pick = draft.choose(std::min<std::size_t>(tables.size(), 2));
      measure = how_many(draft.chart, dated_rows_of(draft, tables[pick]));
      if (const auto units = next > at + 1 ? units_of(draft, draft.pieces[next - 1]) : nullptr) measure = units;
      const auto is_a_person = [&](Step step) {
        return !step.down && draft.schema.is_people(step.destination(draft.mart));
      };
      const auto has_a_person = [&](TableId table) {
        return std::ranges::any_of(draft.chart.lexicon.paths.steps_from(table), is_a_person);
      };
      const auto time = draft.mart.tables[tables[pick]].time;
      if (draft.chart.word((*tally)->last - 1) == "people" && !draft.schema.is_people(tables[pick]) &&
          (has_a_person(tables[pick]) || !people_columns(draft.schema, tables[pick]).empty() ||
           (time && has_a_person(time->table))))
        return false;
      how = pick == 0 ? "lowest table" : "another table";
      draft.evidence.cost += 0.5 + static_cast<double>(pick);
    }
    draft.evidence.note("tally", how);
    if (noun == nullptr && next > at + 1) draft.evidence.pay(1, "tally", "of a value");
    for (std::size_t i = at + 1; i < next; ++i) draft.pieces[i].used |= draft.pieces[i].is(Mark::distinct);
    const auto later = std::ranges::find_if(draft.figures, [&](const Wanted& figure) { return figure.piece > tally; });
    draft.figures.insert(later, {.piece = tally, .measure = std::move(measure)});
  }
  return true;
}

}  // namespace martlet::english
