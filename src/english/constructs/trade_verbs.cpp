// Reads:    "how many lamps did we sell", as units; "how much did Ann spend"; "products that were never sold".
// Must not: "how many different products did we sell", as units.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"

namespace martlet::english {
namespace {

const Wording selling("sell|sells|sold|selling|seller|sellers");
const Wording trading(
    "sell|sells|sold|selling|buy|buys|bought|buying|purchase|purchased|order|ordered|ordering|purchasing|billed|"
    "shopped|served");
const Wording earning(
    "(make|made|earn|earned|earns|take|took|taken|generate|generated)|(bring|brings|brought|take|took) in|"
    "spend|spends|spent|spending|spenders|money|pay|paid|pays|raise|raised|gross|grossed");
const Wording different("different|distinct|unique");
const Wording totals("total|amount");
const Wording how_much("how much");
const Wording asks_for_money(
    "how much|the most|the least|more than|over|under|less than|what (did|has|have)|money|top|biggest");

// "Different products sold" are counted in the sales, and so follow their dates and their groups.
void add_kinds_traded(Chart& chart, const Wording::Found& verb) {
  for (const Phrase* count : chart.before(verb.first, {Kind::figure})) {
    if (!is_row_count(*count->measure) || !chart.says(different, count->first, count->last)) continue;
    for (const Phrase& income : figures_about(chart, "income")) {
      if (income.table == count->table || !chart.schema.reaches(*income.table, *count->table)) continue;
      Phrase phrase = Chart::like(*count);
      phrase.last = verb.last;
      phrase.table = income.table;
      phrase.measure = shared(
          Measure{Measure::Aggregate{Function::count_distinct, *income.table, Field{Field::Entity{*count->table}}}});
      phrase.evidence.pay(-2, "trade verb", "kinds");
      chart.add(std::move(phrase));
    }
  }
}

}  // namespace

std::vector<Phrase> figures_about(const Chart& chart, std::string_view topic) {
  const Names& names = chart.lexicon.names;
  for (const std::string_view entry : words::topic(topic)) {
    std::vector<Phrase> found;
    const Tokens words = tokenize(entry);
    for (const WordHit& hit : names.hits(words.front(), false)) {
      const Name& name = names.name(hit.name);
      const Referent& named = names.referent(name);
      const auto said = [&](const NameWord& word) {
        return word.part <= NameWord::Part::tail || std::ranges::contains(words, word.stem, &Token::stem);
      };
      const auto has = [&](const Token& word) { return std::ranges::contains(name.words, word.stem, &NameWord::stem); };
      if (name.usual || !std::ranges::all_of(name.words, said) || !std::ranges::all_of(words, has)) continue;
      Phrase phrase{
          .kind = Kind::figure, .how = "metric", .table = named.table, .denied = !policy::usable(named.access)};
      if (named.kind == Referent::Kind::metric) {
        phrase.measure = shared(Measure{Measure::Named{named.id}});
        return {phrase};
      }
      if (named.kind != Referent::Kind::field || chart.schema.agg_of(named.field) != mart::Agg::sum ||
          found.size() == 3)
        continue;
      phrase.fields = {named.field};
      phrase.measure = shared(Measure{Measure::Aggregate{Function::sum, named.table, named.field}});
      found.push_back(std::move(phrase));
    }
    if (!found.empty()) return found;
  }
  std::vector<Phrase> found;
  for (const TableId table : topic == "income" ? chart.tables_near(0) : std::vector<TableId>()) {
    for (const ColumnId column : main_amounts(chart.schema, table, "worth")) {
      if (chart.schema.agg_of({column}) != mart::Agg::sum || found.size() == 3) continue;
      found.push_back({.kind = Kind::figure,
                       .how = "metric",
                       .table = table,
                       .fields = {Field{column}},
                       .measure = shared(Measure{Measure::Aggregate{Function::sum, table, Field{column}}}),
                       .denied = !policy::usable(chart.schema.access_of({column}))});
    }
  }
  return found;
}

void add_trade_verbs(Chart& chart) {
  const auto add = [&](const Wording::Found& words, Phrase phrase, double cost, std::string_view as) {
    phrase.first = words.first;
    phrase.last = words.last;
    phrase.verb = true;
    phrase.topic = "trade";
    phrase.evidence.pay(cost, "trade verb", as);
    chart.add(std::move(phrase));
  };
  const bool of_money = chart.says(asks_for_money);
  for (const Wording::Found& words : selling.in(chart.tokens)) {
    if (words.first > 1 && different.has(chart.tokens[words.first - 2])) continue;
    for (Phrase& units : figures_about(chart, "quantity"))
      add(words, std::move(units), chart.says(how_much) ? 4 : 1, "units");
    for (Phrase& income : figures_about(chart, "income"))
      add(words, std::move(income), of_money ? 1.2 : 3, "income from selling");
  }
  for (const Wording::Found& words : earning.in(chart.tokens)) {
    const auto is_an_outlay = [&](const Phrase* other) {
      return other->kind == Kind::attribute && other->evidence.cost < 2.5 && chart.schema.is_amount(other->field());
    };
    if (words.text.starts_with("spen") && std::ranges::any_of(chart.starting_at(words.first), is_an_outlay)) continue;
    const bool of_pay = !words.text.starts_with("spen") && !words.text.ends_with(" in") && words.text != "money";
    std::vector<Implied> pays = implied_by(chart, of_pay ? "pay" : "", words.first, words.last);
    const double beside_pay = !pays.empty() && words.text.starts_with("earn") ? 2 : 0;
    for (Phrase& income : figures_about(chart, "income"))
      add(words, std::move(income), (of_money ? 1 : 3.5) + beside_pay, "income");
    for (Implied& pay : pays) add(words, std::move(pay.phrase), 0.5, "pay");
  }
  // "Total claimed", "how much was donated": the verb names a table, and the question its money.
  for (const Phrase* rows : of_money || chart.says(totals) ? chart.all(Kind::thing) : Phrases()) {
    const auto amounts = rows->verb ? main_amounts(chart.schema, *rows->table, "worth") : std::vector<ColumnId>();
    if (amounts.size() != 1 || chart.schema.agg_of({amounts[0]}) != mart::Agg::sum) continue;
    Phrase phrase = Chart::like(*rows);
    phrase.kind = Kind::figure;
    phrase.how = "metric";
    phrase.fields = {Field{amounts[0]}};
    phrase.measure = shared(Measure{Measure::Aggregate{Function::sum, *rows->table, phrase.field()}});
    phrase.denied |= !policy::usable(chart.schema.access_of(phrase.field()));
    add({rows->first, rows->last}, std::move(phrase), 1.5, "money of rows");
  }
  for (const Wording::Found& words : trading.in(chart.tokens)) {
    add_kinds_traded(chart, words);
    const auto names_rows = [](const Phrase* phrase) {
      return phrase->kind == Kind::thing && phrase->evidence.cost < 1.5;
    };
    if (std::ranges::any_of(chart.starting_at(words.first), names_rows)) continue;
    for (const Phrase& income : figures_about(chart, "income"))
      add(words, {.kind = Kind::thing, .table = income.table, .names_table = true}, 0.5, "rows");
  }
}

}  // namespace martlet::english
