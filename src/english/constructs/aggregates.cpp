// Reads:    "min, max and average salary", "95th percentile of duration", "average revenue per customer".
// Must not: "the customer with the highest salary", which is a ranking.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Meanings<Function> functions{
    {"total|totals|sum|sum (up|total)|summed|add up|overall|combined|aggregate|grand total|how much|cumulative",
     Function::sum},
    {"average|averages|mean|typical", Function::average},
    {"median", Function::median},
    {"maximum|maximal|highest|largest|biggest|greatest|peak|top|most|longest|latest|most recent|best",
     Function::maximum},
    {"minimum|minimal|lowest|smallest|least|shortest|earliest|worst", Function::minimum},
    {"oldest|heaviest|tallest|farthest|furthest", Function::maximum},
    {"youngest|lightest|cheapest", Function::minimum},
    {"standard deviation|stddev|std dev|stdev", Function::standard_deviation}};
const Meanings<Function> afterwards{{"on average|average|averaged", Function::average},
                                    {"in total|total|totals", Function::sum}};
const Wording to_the_argument("of|all|for|value|values|amount|number|total|is|was|did");
const Wording to_a_figure("of|all|number|total");
const Wording list_joints(",|and");
const Meanings<TimeGrain> each_step{{"daily|(per|a) day", TimeGrain::day},
                                    {"weekly|(per|a) week", TimeGrain::week},
                                    {"monthly|(per|a) month", TimeGrain::month},
                                    {"quarterly|(per|a) quarter", TimeGrain::quarter},
                                    {"yearly|annual|(per|a) year", TimeGrain::year}};
const Wording each_thing("per|(of|by|in|for) (a|an)|(does|do|did|has) (a|an|each)|for each");
const Wording of_dates("maximum|minimum|average");
const Wording date_names("date|dates|year|years|time|day");
const Wording at_any_time("ever|all time|on record");
const Wording on_average("on average");

struct Applied {
  Function function = Function::sum;
  double percent = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  std::string_view text;
};

std::vector<Applied> functions_in(const Chart& chart) {
  std::vector<Applied> found;
  for (const Wording::Found& words : functions.in(chart.tokens))
    found.push_back({functions[words], 0, words.first, words.last, words.text});
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const std::string_view word = chart.word(at);
    const bool short_form = word.size() == 3 && word[0] == 'p';
    const auto percent = parse_integer(short_form ? word.substr(1) : word);
    const std::size_t end = at + (chart.word(at + 1) == "percentile" ? 2 : chart.word(at + 2) == "percentile" ? 3 : 1);
    if (percent && *percent > 0 && *percent < 100 && (short_form || end > at + 1))
      found.push_back({Function::percentile, static_cast<double>(*percent), at, end, "percentile"});
  }
  return found;
}

bool picks_one(Function function) { return function == Function::minimum || function == Function::maximum; }

// The peak of a level, or its highest ever, is that of some date, and not the highest on the last.
MeasurePointer over_all_dates(const Chart& chart, const Applied& applied, const Field& field) {
  const TableId id = chart.schema.table_of(field);
  const mart::Table& table = chart.mart.tables[id];
  if (!picks_one(applied.function) || (applied.text != "peak" && !chart.says(at_any_time)) ||
      chart.schema.agg_of(field) != mart::Agg::level || !table.time)
    return nullptr;
  const bool yearly = table.grain == mart::Grain::year || chart.mart.column(*table.time).date_form == DateForm::year;
  const TimeGrain step = yearly                                ? TimeGrain::year
                         : table.grain == mart::Grain::quarter ? TimeGrain::quarter
                         : table.grain == mart::Grain::month   ? TimeGrain::month
                         : table.grain == mart::Grain::week    ? TimeGrain::week
                                                               : TimeGrain::day;
  const Function each = applied.text == "peak" ? Function::sum : applied.function;
  return shared(
      Measure{Measure::PerGroup{applied.function, shared(Measure{Measure::Aggregate{each, id, field}}), {{{}, step}}}});
}

std::optional<Phrase> over_a_column(const Chart& chart, const Applied& applied, const Phrase& column) {
  const Field& field = column.field();
  const std::string_view type = type_name(chart, field);
  if (column.fields.size() > 1 || (!is_numeric(chart, field) && !picks_one(applied.function) && type != "computed"))
    return std::nullopt;
  Phrase phrase = Chart::like(column);
  phrase.measure = shared(Measure{Measure::Aggregate{applied.function, *column.table, field, applied.percent}});
  const bool sensible =
      type == "number" || type == "computed" || (picks_one(applied.function) && (type == "date" || type == "year"));
  phrase.evidence.pay(sensible ? 0 : 3, "aggregate of", type, picks_one(applied.function) ? "extreme" : "");
  if (applied.function == Function::sum && chart.schema.agg_of(field) == mart::Agg::average)
    phrase.evidence.pay(1.5, "aggregate", "sum of a measure");
  // The latest price is not the highest, and the biggest order is not the last.
  const bool dated = type == "date" || type == "year";
  const bool of_time = applied.text == "latest" || applied.text == "earliest" || applied.text == "most recent";
  if (of_time ? type == "number"
              : dated && !of_dates.has(chart.tokens[applied.first]) &&
                    (!chart.says(date_names, column.first, column.last) || applied.text == "best" ||
                     applied.text == "worst" || applied.text == "top" || applied.text == "peak"))
    return std::nullopt;
  if (applied.function == Function::sum && dated) return std::nullopt;
  if (const auto over_time = over_all_dates(chart, applied, field)) phrase.measure = over_time;
  if (applied.text == "oldest" && type != "number") return std::nullopt;
  if (const auto own = column_of(field); own && type == "text" && !chart.mart.column(*own).values.empty())
    phrase.doubt = "column";
  if (column.plural && picks_one(applied.function) && !words::unit(chart.word(column.last - 1)))
    phrase.evidence.pay(applied.text.ends_with("est") ? 3 : 1, "aggregate", "extreme of a plural",
                        applied.text.ends_with("est") ? "superlative" : "");
  return phrase;
}

Phrase finished(Phrase phrase, const Applied& applied) {
  phrase.kind = Kind::figure;
  phrase.how = phrase.how == "two steps" ? phrase.how : picks_one(applied.function) ? "extreme" : "aggregate";
  phrase.first = std::min(phrase.first, applied.first);
  phrase.last = std::max(phrase.last, applied.last);
  phrase.verb = false;
  const bool vague = applied.text == "top" || applied.text == "most" || applied.text == "best" ||
                     applied.text == "worst" || applied.text == "cumulative" || applied.text == "typical";
  phrase.evidence.pay(vague ? 2.5 : 0, "aggregate", applied.text);
  return phrase;
}

// The functions listed before one share its argument.
void add_listed(Chart& chart, std::span<const Applied> all, const Applied& next, const Phrase& column) {
  for (const Applied& applied : all) {
    if (applied.last >= next.first || chart.skip_forward(applied.last, &list_joints) != next.first ||
        !list_joints.has(chart.tokens[applied.last]))
      continue;
    auto phrase = over_a_column(chart, applied, column);
    if (!phrase) continue;
    phrase->parts.clear();
    column.walk([&](const Phrase& part) { phrase->evidence.cost += part.evidence.cost / 2; });
    phrase->first = applied.first;
    phrase->last = applied.last;
    phrase->topic = "listed";
    chart.add(finished(*std::move(phrase), applied));
    add_listed(chart, all, applied, column);
  }
}

// "Average price and score": the function serves the next column too.
void add_carried_over(Chart& chart, const Applied& applied, const Phrase& earlier, std::size_t depth) {
  if (depth > 3 || earlier.last == chart.tokens.size() || !list_joints.has(chart.tokens[earlier.last])) return;
  for (const Phrase* column : chart.after(earlier.last, {Kind::attribute}, &list_joints)) {
    auto phrase = column->table == earlier.table ? over_a_column(chart, applied, *column) : std::nullopt;
    if (!phrase || type_name(chart, column->field()) != "number") continue;
    phrase->topic = "carried over";
    phrase->evidence.pay(0.3, "aggregate", "carried over");
    chart.add(
        finished(*std::move(phrase), {applied.function, applied.percent, column->first, column->last, applied.text}));
    add_carried_over(chart, applied, *column, depth + 1);
  }
}

void add_two_steps(Chart& chart, const Applied& applied, const Phrase& inner, query::Group per, const Phrase* thing,
                   std::size_t last) {
  Phrase phrase = Chart::like(inner);
  if (thing != nullptr) phrase.parts.push_back(thing);
  phrase.how = "two steps";
  phrase.last = last;
  phrase.fields.clear();
  phrase.measure =
      shared(Measure{Measure::PerGroup{applied.function, inner.measure, {std::move(per)}, {}, applied.percent}});
  if (chart.word(inner.last) == "for" && chart.word(inner.last + 1) == "each")
    phrase.evidence.pay(2, "two steps", "for each");
  // "Average views per format" is a row for each of a few kinds.
  const auto column = thing != nullptr && thing->kind == Kind::attribute ? column_of(thing->field()) : std::nullopt;
  if (column && !chart.mart.column(*column).values.empty()) phrase.evidence.pay(2, "two steps", "per kind");
  phrase.evidence.pay(picks_one(applied.function) ? 2 : -0.7, "two steps", inner.role(),
                      thing ? "per thing" : "per step");
  chart.add(finished(std::move(phrase), applied));
}

bool adds_up(const Phrase& figure) {
  const auto* aggregate = std::get_if<Measure::Aggregate>(&figure.measure->kind);
  return figure.how == "metric" ||
         (aggregate != nullptr && aggregate->function <= Function::sum && figure.doubt.empty());
}

void add_over_figures(Chart& chart, const Applied& applied) {
  for (const Wording::Found& step : each_step.at(chart.tokens, applied.last)) {
    for (const Phrase* inner : chart.after(step.last, {Kind::figure})) {
      if (adds_up(*inner)) add_two_steps(chart, applied, *inner, {{}, each_step[step]}, nullptr, inner->last);
    }
  }
  for (const Phrase* inner : chart.after(applied.last, {Kind::figure}, &to_the_argument)) {
    if (!adds_up(*inner) || is_averaged(chart.mart, *inner->measure)) continue;
    for (const Wording::Found& step : each_step.at(chart.tokens, inner->last))
      add_two_steps(chart, applied, *inner, {{}, each_step[step]}, nullptr, step.last);
    for (const Wording::Found& per : each_thing.at(chart.tokens, inner->last)) {
      if (per.text == "for each" && inner->how == "bare amount") continue;
      for (const Phrase* thing : chart.after(per.last, {Kind::thing, Kind::attribute})) {
        if (thing->kind == Kind::thing ? thing->table == inner->table && inner->how != "metric"
                                       : is_numeric(chart, thing->field()))
          continue;
        const Field each =
            thing->kind == Kind::thing ? Field{Field::Entity{*thing->table}, thing->via} : thing->field();
        if (thing->kind == Kind::thing || per.text == "per")
          add_two_steps(chart, applied, *inner, {each}, thing, thing->last);
      }
    }
  }
}

}  // namespace

bool is_averaged(const mart::Mart& mart, const Measure& measure) {
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind))
    return aggregate->function == Function::average;
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  if (named == nullptr) return std::holds_alternative<Measure::Rate>(measure.kind);
  const auto* aggregation = std::get_if<mart::Aggregation>(&mart.metrics[named->metric].definition);
  const auto* call = aggregation != nullptr ? aggregation->sql.root().as<sql::Call>() : nullptr;
  return mart.metrics[named->metric].format == mart::Format::percent || (call != nullptr && call->function == "avg");
}

void add_aggregates(Chart& chart) {
  const std::vector<Applied> all = functions_in(chart);
  // Sums come first, as "average total sales per month" is made from one.
  for (const bool sums : {true, false}) {
    for (const Applied& applied : all) {
      if ((applied.function == Function::sum) != sums) continue;
      for (const Phrase* column : chart.after(applied.last, {Kind::attribute}, &to_the_argument)) {
        auto phrase = over_a_column(chart, applied, *column);
        if (!phrase) continue;
        if (chart.skip_forward(applied.last) < column->first && chart.word(applied.last) != "of")
          phrase->evidence.pay(0.7, "aggregate", "over a word");
        chart.add(finished(*std::move(phrase), applied));
        add_listed(chart, all, applied, *column);
        add_carried_over(chart, applied, *column, 1);
      }
      for (const Phrase* figure : sums ? chart.after(applied.last, {Kind::figure}, &to_a_figure) : Phrases()) {
        if (figure->how != "metric" && (figure->how != "bare count" || figure->verb || applied.text == "how much"))
          continue;
        // "Total tips" are the money, in a table of tips.
        const auto is_its_amount = [&](const Phrase* other) {
          return other->kind == Kind::attribute && other->last == figure->last && other->table == figure->table &&
                 other->evidence.cost < 1 && chart.schema.agg_of(other->field()) == mart::Agg::sum;
        };
        if (figure->how != "metric" && std::ranges::any_of(chart.starting_at(figure->first), is_its_amount)) continue;
        Phrase phrase = finished(Chart::like(*figure), applied);
        phrase.how = figure->how == "metric" ? "metric" : "count";
        phrase.evidence.pay(figure->how == "metric" ? -0.2 : -0.8, "total of", figure->how);
        chart.add(std::move(phrase));
      }
      // "The average basket", where each thing that the word may mean is an average already.
      for (const Phrase* figure :
           applied.function == Function::average ? chart.after(applied.last, {Kind::figure}) : Phrases()) {
        if (figure->topic != "ambiguous") continue;
        Phrase phrase = Chart::like(*figure);
        phrase.first = applied.first;
        chart.add(std::move(phrase));
      }
      if (!sums) add_over_figures(chart, applied);
    }
  }
  for (const Wording::Found& words : afterwards.in(chart.tokens)) {
    const Applied applied{afterwards[words], 0, words.first, words.last, words.text};
    for (const Phrase* column : chart.before(words.first, {Kind::attribute})) {
      auto phrase = over_a_column(chart, applied, *column);
      if (phrase) phrase->evidence.pay(0.8, "aggregate", "afterwards");
      if (phrase) chart.add(finished(*std::move(phrase), applied));
    }
  }
  for (const Applied& applied : all) {
    if (applied.function != Function::average && applied.function != Function::median && applied.text != "total" &&
        applied.text != "sum")
      continue;
    Phrase phrase = marker({applied.first, applied.last, 0, applied.text}, Mark::function, "function");
    phrase.count = std::to_underlying(applied.function);
    phrase.first -= on_average.ends_at(chart.tokens, applied.last) ? 1 : 0;
    phrase.evidence.cost = phrase.first < applied.first ? 0.5 : 1.8;
    chart.add(std::move(phrase));
  }
}

// A function that stands apart from its argument: "the average female student's age", "on average, how long is a
// visit".
bool take_functions(Draft& draft) {
  while (Piece* word = draft.take(Mark::function)) {
    const auto function = static_cast<Function>(*(*word)->count);
    const auto is_argument = [&](const Piece& piece) {
      return !piece.used && ((piece.is(Kind::attribute) && is_numeric(draft.chart, piece->field())) ||
                             (piece.is(Kind::figure) && adds_up(*piece.phrase)));
    };
    auto argument = std::find_if(draft.pieces.begin() + static_cast<std::ptrdiff_t>(draft.index_of(*word)),
                                 draft.pieces.end(), is_argument);
    if (argument == draft.pieces.end()) argument = std::ranges::find_if(draft.pieces, is_argument);
    const auto applies_it = [&](const Piece& piece) {
      return piece.is(Kind::figure) && (piece->how == "aggregate" || piece->how == "two steps");
    };
    const auto is_an_average = [&](const Piece& piece) {
      return applies_it(piece) || (piece->measure && is_averaged(draft.mart, *piece->measure));
    };
    const bool apart = (*word)->first + 1 < (*word)->last;
    if (function == Function::average &&
        ((argument == draft.pieces.end() && apart && std::ranges::any_of(draft.pieces, is_an_average)) ||
         (argument != draft.pieces.end() && (*argument)->measure && is_averaged(draft.mart, *(*argument)->measure))))
      continue;
    // "Which color is the most expensive on average" ranks by the average.
    const auto ranking = std::ranges::find_if(draft.pieces, [&](const Piece& piece) {
      return piece.is(Kind::extreme) && !piece->measure && !piece->fields.empty() &&
             is_numeric(draft.chart, piece->field());
    });
    if (argument == draft.pieces.end() && ranking != draft.pieces.end()) {
      Phrase keyed = Chart::like(*ranking->phrase);
      keyed.measure = shared(Measure{Measure::Aggregate{function, *keyed.table, keyed.field()}});
      draft.replace(*ranking, std::move(keyed));
      continue;
    }
    if (argument == draft.pieces.end() ||
        (function == Function::sum && argument->is(Kind::attribute) && draft.schema.is_dated((*argument)->field())))
      return false;
    Phrase figure = Chart::like(*argument->phrase);
    figure.kind = Kind::figure;
    draft.evidence.note("function apart", figure.how, small_number(std::abs(&*argument - word)));
    // "Average monthly output" is one figure.
    Piece* step =
        word != &draft.pieces.back() && (word + 1)->glues == 0 && (*(word + 1))->how == "series" ? word + 1 : nullptr;
    if (argument->is(Kind::attribute) && step != nullptr && function != Function::sum &&
        draft.schema.agg_of(figure.field()) != mart::Agg::average) {
      if (draft.schema.agg_of(figure.field()) != mart::Agg::sum) draft.attempt.doubt = "metric_definition";
      step->used = true;
      figure.how = "two steps";
      figure.measure = shared(
          Measure{Measure::PerGroup{function,
                                    shared(Measure{Measure::Aggregate{Function::sum, *figure.table, figure.field()}}),
                                    {{{}, (*step)->grain}}}});
    } else if (argument->is(Kind::attribute)) {
      figure.how = "aggregate";
      figure.measure = shared(Measure{Measure::Aggregate{function, *figure.table, figure.field()}});
    } else if (function != Function::sum) {
      const auto is_each = [&](const Piece& piece) {
        if (!piece.used && piece.is(Kind::grouping) && piece->grain && piece->how != "by") return true;
        return !piece.used && !piece->plural && !piece->verb && piece->table &&
               (piece.is(Kind::thing) || (piece.is(Kind::grouping) && !piece->fields.empty())) &&
               piece->table != figure.table;
      };
      const auto each = std::ranges::find_if(draft.pieces, is_each);
      if (each == draft.pieces.end()) return false;
      // "Average revenue by region" may be that of a region, or some average within each.
      if (each->is(Kind::grouping) && (*each)->how != "per" && !(*each)->grain)
        draft.attempt.doubt = "metric_definition";
      each->used = true;
      query::Group per{.grain = (*each)->grain};
      if (!per.grain)
        per.field = each->is(Kind::thing) ? Field{Field::Entity{*(*each)->table}, (*each)->via} : (*each)->field();
      figure.how = "two steps";
      figure.measure = shared(Measure{Measure::PerGroup{function, figure.measure, {per}}});
    }
    draft.replace(*argument, std::move(figure));
  }
  return true;
}

}  // namespace martlet::english
