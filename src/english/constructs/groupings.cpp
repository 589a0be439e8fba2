// Reads:    "revenue by region and channel", "for each customer", "monthly", "by age in steps of 10".
// Must not: "books by Ann Lee", "sorted by price".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Meanings<std::string_view> grouping_words{
    {"by|(broken|break|breakdown|split|sliced|segmented|grouped|group)( down| out|) by|(split |)across|according to",
     "by"},
    {"per", "per"},
    {"(for |in |of |by |at |on |from |within |)each( of|)|(for|in|of|by|with|at|across) (all |)(the "
     "|)different|different",
     "each"},
    {"(for |in |)every", "every"}};
const Wording before_the_group("different|distinct|individual|unique|type|kind|of|each");
const Meanings<TimeGrain> grain_nouns{{"day|days|date|dates", TimeGrain::day},
                                      {"week|weeks", TimeGrain::week},
                                      {"month|months", TimeGrain::month},
                                      {"quarter|quarters", TimeGrain::quarter},
                                      {"half year|half years", TimeGrain::half},
                                      {"year|years", TimeGrain::year},
                                      {"(fiscal|financial) (quarter|quarters)", TimeGrain::fiscal_quarter},
                                      {"(fiscal|financial) (year|years)|fy", TimeGrain::fiscal_year},
                                      {"hour|hours|(hour|hours|time) of (the |)day", TimeGrain::hour_of_day},
                                      {"weekday|(day|days) of (the |)week", TimeGrain::day_of_week}};
const Meanings<TimeGrain> series{
    {"daily|day (by|to) day|a day", TimeGrain::day},
    {"weekly|week (by|to) week|a week", TimeGrain::week},
    {"monthly|a month|month (by|to) month|trend|trends|trended|trending|over time", TimeGrain::month},
    {"quarterly|quarter (by|to) quarter", TimeGrain::quarter},
    {"half yearly", TimeGrain::half},
    {"yearly|annual|annually|year (by|to) year|over the years", TimeGrain::year},
    {"hourly|hour by hour", TimeGrain::hour_of_day}};
const Wording grain_words("daily|weekly|monthly|quarterly|yearly|annual|day|week|month|quarter|year");
const Wording breaking("break|break (down|out)|broken down|split");
const Wording spreading("(breakdown|distribution|histogram|mix|split) of|breakdown|distribution");
const Wording sorting_verbs("sorted|sort|ranked");
const Wording steps("in (steps|buckets|bins|bands|ranges|groups|intervals) of");
const Wording group_joiners("and|,|by|per|+|then|&");

void add_group(Chart& chart, Phrase phrase, std::size_t first, std::string_view how, std::size_t depth);

void add_groups_at(Chart& chart, std::size_t first, std::size_t at, std::string_view how, const Evidence& evidence,
                   std::size_t depth) {
  for (const Phrase* noun : chart.after(at, {Kind::thing, Kind::attribute}, &before_the_group)) {
    if (noun->verb) continue;
    Phrase phrase = Chart::like(*noun);
    phrase.evidence = evidence;
    if (noun->kind == Kind::thing) phrase.fields = {{Field::Entity{*noun->table}, noun->via}};
    const std::string_view type = type_name(chart, phrase.field());
    phrase.evidence.pay(type == "number" ? 1.5 : type == "foreign key" ? 0.8 : 0, "group", how, type);
    if (how == "by" && noun->kind == Kind::thing && noun->plural) phrase.evidence.pay(1, "group", "by", "a plural");
    add_group(chart, std::move(phrase), first, how, depth);
  }
  for (const Wording::Found& words : grain_nouns.at(chart.tokens, chart.skip_forward(at))) {
    Phrase phrase{.first = first, .last = words.last, .grain = grain_nouns[words], .evidence = evidence};
    phrase.evidence.pay(0.2, "group", "time", words.text);
    add_group(chart, std::move(phrase), first, how, depth);
  }
  for (const TableId table : chart.word(at) == "decade" ? chart.tables_near(at) : std::vector<TableId>()) {
    for (const Field& year : chart.lexicon.names.about(table, "year")) {
      if (type_name(chart, year) != "year") continue;
      Phrase phrase{.first = first, .last = at + 1, .table = table, .evidence = evidence};
      phrase.fields = {derived({Derivation::Bucket{year, Value(std::int64_t{10})}})};
      phrase.denied = !policy::usable(chart.schema.access_of(year));
      add_group(chart, std::move(phrase), first, how, depth);
    }
  }
  // "By ship month".
  for (const Phrase* date : chart.after(at, {Kind::attribute})) {
    for (const Wording::Found& words :
         is_date(chart, date->field()) ? grain_nouns.at(chart.tokens, date->last) : std::vector<Wording::Found>()) {
      Phrase phrase = Chart::like(*date);
      phrase.evidence = evidence;
      phrase.last = words.last;
      phrase.grain = grain_nouns[words];
      add_group(chart, std::move(phrase), first, how, depth);
    }
  }
}

void add_group(Chart& chart, Phrase phrase, std::size_t first, std::string_view how, std::size_t depth) {
  constexpr std::size_t most_groups = 4;
  phrase.kind = Kind::grouping;
  phrase.first = first;
  phrase.how = how;
  chart.add(phrase);
  for (const Wording::Found& words : steps.at(chart.tokens, phrase.last)) {
    for (const Phrase* width : phrase.fields.empty() ? Phrases() : chart.after(words.last, {Kind::number})) {
      const auto value = is_numeric(chart, phrase.field()) ? stored(chart, *width, 0, phrase.field()) : std::nullopt;
      if (!value) continue;
      Phrase buckets = phrase;
      buckets.parts.push_back(width);
      buckets.fields = {derived({Derivation::Bucket{phrase.field(), *value}})};
      chart.add(std::move(buckets));
    }
  }
  const std::size_t next = chart.skip_forward(phrase.last, &group_joiners);
  const std::string_view joiner = chart.word(phrase.last);
  if (depth < most_groups && (joiner == "and" || joiner == "," || joiner == "+" || joiner == "&") &&
      chart.word(phrase.last + 1) != "the" && chart.word(phrase.last + 1) != "their")
    add_groups_at(chart, phrase.last, next, how,
                  Evidence().pay(joiner == "," ? 1.2 : 0.3, "group", "another", joiner == "," ? "," : "and"),
                  depth + 1);
}

}  // namespace

void add_groupings(Chart& chart) {
  for (const Wording::Found& words : grouping_words.in(chart.tokens)) {
    if (words.text == "by" && sorting_verbs.ends_at(chart.tokens, words.first)) continue;
    Evidence evidence = Evidence().pay(words.text == "different" || words.text == "across" ? 1.5
                                       : words.first > 0 && words.text.contains(' ')       ? -0.3
                                                                                           : 0,
                                       "group", words.text);
    if (words.text == "by" && words.first > 0 && chart.tokens[words.first - 1].form == Form::past)
      evidence.pay(0.7, "group", "by", "after a verb");
    add_groups_at(chart, words.first, words.last, grouping_words[words], evidence, 1);
  }
  for (const Wording::Found& words : grouping_words.in(chart.tokens)) {
    if (grouping_words[words] == "by" || words.text.ends_with("different") ||
        chart.after(words.last, {Kind::condition}).empty())
      continue;
    Phrase phrase = marker(words, Mark::each, "each apart");
    phrase.topic = grouping_words[words];
    chart.add(std::move(phrase));
  }
  for (const Wording::Found& words : series.in(chart.tokens)) {
    Phrase phrase{
        .kind = Kind::grouping, .first = words.first, .last = words.last, .how = "series", .grain = series[words]};
    const bool a_value = std::ranges::contains(chart.starting_at(words.first), "value", &Phrase::how);
    // In "50 hours a week", the step is a part of the measure.
    if (words.text.starts_with("a ") && !chart.before(words.first, {Kind::number}).empty())
      phrase.doubt = "metric_definition";
    phrase.evidence.pay(a_value ? 4 : 0.3, "group", "series", a_value ? "a value too" : "");
    if (words.text.starts_with("trend") || words.text == "over time") phrase.topic = "trend";
    chart.add(phrase);
    if (phrase.topic == "trend" && chart.says(grain_words))
      chart.add({.first = words.first,
                 .last = words.last,
                 .glue = Glue::noun,
                 .evidence = Evidence().pay(3, "trend said twice")});
  }
  // "Which month": a step of time as the thing that is asked for.
  for (const Wording::Found& words : grain_nouns.in(chart.tokens)) {
    Phrase phrase{
        .kind = Kind::grouping, .first = words.first, .last = words.last, .how = "shown", .grain = grain_nouns[words]};
    phrase.plural = words.text.ends_with('s');
    phrase.evidence.pay(1.5, "group", "a step shown");
    chart.add(std::move(phrase));
  }
  for (const Wording::Found& words : breaking.in(chart.tokens))
    chart.add({.first = words.first,
               .last = words.last,
               .glue = Glue::request,
               .evidence = Evidence().pay(0.5, "break down")});
  add_markers(chart, spreading, Mark::distribution, "distribution", 0.3);
  // "The distribution of age in steps of 10".
  for (const Wording::Found& words : spreading.in(chart.tokens)) {
    if (chart.says(steps)) add_groups_at(chart, words.last, words.last, "by", Evidence(), 1);
  }
}

bool take_groupings(Draft& draft) {
  // "For every Quillon product", "within each of Rock and Jazz".
  while (const Piece* each = draft.take(Mark::each)) {
    auto noun = draft.pieces.begin() + static_cast<std::ptrdiff_t>(draft.index_of(*each)) + 1;
    const auto first = noun;
    while (noun != draft.pieces.end() && noun->is(Kind::condition)) ++noun;
    if (noun == first) return false;
    if (noun == draft.pieces.end() || noun->glues != 0 || (!noun->is(Kind::thing) && !noun->is(Kind::attribute))) {
      if (!(*first)->count) return false;
      draft.groupings.push_back({each, (*first)->field()});
      continue;
    }
    Phrase group = Chart::like(*noun->phrase);
    group.kind = Kind::grouping;
    group.how = (*each)->topic;
    if (noun->is(Kind::thing)) group.fields = {{Field::Entity{*group.table}, group.via}};
    draft.replace(*noun, std::move(group));
  }
  for (Piece* piece : draft.unused(Kind::grouping)) {
    if (piece->in_output || (*piece)->how == "shown") continue;
    piece->used = true;
    // "Average fare per trip" is the average fare.
    const auto of_its_rows = [&](const Piece& other) {
      const auto* aggregate = other.is(Kind::figure) ? std::get_if<Measure::Aggregate>(&other->measure->kind) : nullptr;
      return aggregate != nullptr && aggregate->function == Function::average && (*piece)->fields.size() == 1 &&
             (*piece)->field() == Field{Field::Entity{aggregate->table}};
    };
    if ((*piece)->how == "per" && std::ranges::any_of(draft.pieces, of_its_rows)) continue;
    // "Average sales per order" is one figure, where there would be a row for every order.
    const auto averages = [](const Piece& other) {
      const auto* aggregate = other.is(Kind::figure) ? std::get_if<Measure::Aggregate>(&other->measure->kind) : nullptr;
      return aggregate != nullptr && aggregate->function == Function::average;
    };
    if ((*piece)->how == "per" && (*piece)->names_table && draft.mart.tables[*(*piece)->table].time &&
        !draft.schema.is_people(*(*piece)->table) && std::ranges::any_of(draft.pieces, averages))
      draft.evidence.pay(3, "group", "per event");
    // "Revenue per doctor by clinic" may be a row for each doctor, or an average for each clinic.
    const auto is_finer = [&](const Wanted& group) {
      return (*group.piece)->how == "per" && (*group.piece)->names_table && (*piece)->table &&
             draft.schema.distance(*(*group.piece)->table, *(*piece)->table) > 0;
    };
    if ((*piece)->how == "by" && std::ranges::any_of(draft.groupings, is_finer))
      draft.attempt.doubt = "metric_definition";
    if ((*piece)->fields.empty()) draft.groupings.push_back({.piece = piece, .grain = (*piece)->grain});
    if (const auto row = row_behind(draft, *piece)) draft.groupings.push_back({piece, row});
    for (const Field& field : (*piece)->fields) draft.groupings.push_back({piece, field, (*piece)->grain});
    draft.question.include_empty |= (*piece)->how == "every";
  }
  return true;
}

}  // namespace martlet::english
