// Reads:    "revenue by country", where the money is in a column called "line total"; "average deal size"; "how much
//           did Ann pay"; "median order value", as what the lines of an order add up to.
// Must not: "median order value", as the order's shipping fee.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/default_measure.h"

namespace martlet::english {
namespace {

const Meanings<std::string_view> money_words{
    {"revenue|revenues|sales|income|turnover|takings|earnings|(sales|dollar) (volume|value)", "takings"},
    {"spend|spending|cost|costs|expenditure|expenses|outlay|outgoings", "outlay"},
    {"value|worth|amount|money|dollar (value|amount)", "worth"}};
const Wording by_worth("by (value|size|amount|total)");
const Wording worth("value|values|size|amount|total|worth");
const Wording of_a_typical("average|mean|median|typical");
const Wording price_openers("is (a|an|one)|do we charge for");
const Wording asks_how_much("how much( money|)");

// Its own column, or what the rows below it add up to.
std::vector<Phrase> worth_of(const Chart& chart, TableId table) {
  std::vector<Phrase> found;
  for (const Phrase& income : figures_about(chart, "income")) {
    if (!chart.schema.reaches(*income.table, table) || income.table == table) continue;
    found.push_back({.kind = Kind::attribute,
                     .table = table,
                     .fields = {derived({Derivation::FigureOf{table, income.measure}})},
                     .denied = income.denied});
  }
  for (const ColumnId column : found.empty() ? main_amounts(chart.schema, table, "worth") : std::vector<ColumnId>()) {
    found.push_back({.kind = Kind::attribute,
                     .table = table,
                     .fields = {Field{column}},
                     .denied = !policy::usable(chart.schema.access_of({column}))});
  }
  for (const Phrase& income : found.empty() ? figures_about(chart, "income") : std::vector<Phrase>()) {
    if (income.table != table) continue;
    found.push_back({.kind = Kind::attribute,
                     .table = table,
                     .fields = {derived({Derivation::FigureOf{table, income.measure}})},
                     .denied = income.denied});
  }
  return found;
}

bool names_a_figure(const Chart& chart, const Wording::Found& words) {
  return std::ranges::any_of(chart.starting_at(words.first), [&](const Phrase* other) {
    const bool amount = other->kind == Kind::attribute && chart.schema.is_amount(other->field());
    return (amount || other->kind == Kind::figure) && other->last >= words.last && other->evidence.cost < 2.4;
  });
}

// "Order value", "the size of a deal", "orders by value", "the average claim".
void add_worth_of_things(Chart& chart) {
  const auto by = by_worth.in(chart.tokens);
  for (const Phrase* thing : chart.all(Kind::thing)) {
    const bool follows = thing->last < chart.tokens.size() && worth.has(chart.tokens[thing->last]);
    const std::size_t of = chart.skip_back(thing->first) - 1;
    const bool leads = chart.word(of) == "of" && of > 0 && worth.has(chart.tokens[of - 1]);
    // "The average tip" is the column of that name, in a table of tips.
    const bool typical = !thing->plural && !names_a_figure(chart, {thing->first, thing->last}) &&
                         !chart.schema.is_people(*thing->table) && !follows && !leads &&
                         chart.says(of_a_typical, thing->first - std::min<std::size_t>(thing->first, 3), thing->first);
    if (thing->verb || (!follows && !leads && !typical && by.empty())) continue;
    for (Phrase& phrase : worth_of(chart, *thing->table)) {
      if (follows || leads || typical) {
        phrase.first = leads ? of - 1 : thing->first;
        phrase.last = thing->last + (follows ? 1 : 0);
        phrase.parts = {thing};
        phrase.names_table = true;
        phrase.restricted_by = thing->restricted_by;
      } else {
        phrase.first = by[0].first + 1;
        phrase.last = by[0].last;
      }
      phrase.evidence.pay(typical ? 2.2 : 1.2, "worth of a thing", typical ? "unsaid" : "");
      chart.add(std::move(phrase));
    }
  }
}

// "How much is a cortado", "how much does the knife cost".
bool asks_a_price(const Chart& chart, std::size_t at) {
  const std::size_t end = chart.tokens.size() - (chart.word(chart.tokens.size() - 1) == "." ? 1 : 0);
  return !price_openers.at(chart.tokens, at).empty() || (chart.word(at) == "does" && chart.word(end - 1) == "cost");
}

void add_money_word(Chart& chart, const Wording::Found& words) {
  const std::string_view topic = money_words[words];
  if (words.text == "cost" && chart.word(1) == "much" && asks_a_price(chart, 2)) {
    chart.add({.first = words.first, .last = words.last, .glue = Glue::light_verb});
    return;
  }
  // "Worth keeping" is a judgement.
  const bool judges =
      words.text == "worth" && words.last < chart.tokens.size() && chart.tokens[words.last].form == Form::gerund;
  if (judges || names_a_figure(chart, words)) return;
  std::vector<Phrase> found;
  for (const TableId table : chart.tables_near(words.first)) {
    const auto below = topic == "worth" ? figures_about(chart, "income") : std::vector<Phrase>();
    if (!below.empty() && below[0].table != table && chart.schema.reaches(*below[0].table, table)) {
      found.push_back(below[0]);
      chart.note_table(found.back(), table, "implied");
      continue;
    }
    for (const ColumnId column : main_amounts(chart.schema, table, topic)) {
      if (topic == "takings" && chart.schema.agg_of({column}) == mart::Agg::average) continue;
      found.push_back({.kind = Kind::attribute,
                       .table = table,
                       .fields = {Field{column}},
                       .denied = !policy::usable(chart.schema.access_of({column}))});
      chart.note_table(found.back(), table, "implied");
    }
  }
  for (Phrase& phrase : found) {
    phrase.first = words.first;
    phrase.last = words.last;
    phrase.evidence.pay(1.3, "main amount", topic, small_number(found.size(), 2));
    chart.add(std::move(phrase));
  }
}

}  // namespace

void add_worth(Chart& chart) {
  add_worth_of_things(chart);
  for (const Wording::Found& words : money_words.in(chart.tokens)) add_money_word(chart, words);
  for (const Wording::Found& words : asks_how_much.in(chart.tokens)) {
    std::vector<Phrase> figures = figures_about(chart, "income");
    if (const auto sole = chart.mart.tables.size() == 1 ? implied_figure(chart, 0) : nullptr)
      figures = {{.kind = Kind::figure, .table = 0, .measure = sole}};
    for (Phrase& phrase : figures) {
      phrase.first = words.first;
      phrase.last = words.last;
      phrase.how = "bare amount";
      phrase.topic = "how much";
      phrase.evidence.pay(asks_a_price(chart, words.last) ? 6 : 2, "main amount", "how much");
      chart.note_table(phrase, *phrase.table, "implied");
      chart.add(std::move(phrase));
    }
  }
}

std::vector<Implied> implied_by_size(const Chart& chart, std::size_t first, std::size_t last) {
  std::vector<Implied> found;
  for (const Phrase* thing : chart.after(last, {Kind::thing})) {
    if (thing->verb || !chart.lexicon.names.about(*thing->table, "size").empty()) continue;
    for (Phrase& phrase : worth_of(chart, *thing->table)) {
      phrase.first = first;
      phrase.last = last;
      phrase.evidence.pay(1, "implied", "size", "worth");
      found.push_back({std::move(phrase)});
    }
  }
  return found;
}

}  // namespace martlet::english
