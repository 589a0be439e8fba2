// Reads:    "profit by region", as a sum, where the mart says that profit adds up; "trips last month", as a count.
// Must not: "wing length by species", as a sum.
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"

namespace martlet::english {
namespace {

const Wording date_nouns("date|dates|day|days|time|times|year|years|month|months|birthdays");

void add_bare(Chart& chart, const Phrase& column, Function function, double cost, std::string_view why, bool sure) {
  Phrase phrase = Chart::like(column);
  phrase.kind = Kind::figure;
  phrase.how = "bare amount";
  phrase.measure = shared(Measure{Measure::Aggregate{function, *column.table, column.field()}});
  if (!sure) phrase.doubt = "metric_definition";
  phrase.evidence.pay(cost, "bare", why);
  chart.add(std::move(phrase));
}

// "Customers by country", where customers are a column; "medals by country", where each row has one of a few.
void add_values_counted(Chart& chart, const Phrase& column) {
  if (chart.mart.tables.size() > 2) return;
  const bool few = !chart.mart.column(*column_of(column.field())).values.empty();
  Phrase phrase = Chart::like(column);
  phrase.kind = Kind::figure;
  phrase.how = "bare count";
  phrase.measure = shared(
      Measure{Measure::Aggregate{few ? Function::count : Function::count_distinct, *column.table, column.field()}});
  if (few) phrase.doubt = "metric_definition";
  phrase.evidence.pay(2, "bare", "values", few ? "few" : "");
  chart.add(std::move(phrase));
}

}  // namespace

void add_bare_figures(Chart& chart) {
  for (const Phrase* column : chart.all(Kind::attribute)) {
    // "How much is it" asks for a price, and "how much did we take" for no sum of prices or fees.
    if (column->topic == "asked" && chart.word(column->last - 1) == "much") continue;
    if (column->fields.size() == 1 && column->plural && !column->verb && type_name(chart, column->field()) == "text")
      add_values_counted(chart, *column);
    if (column->fields.size() > 1 || (column->verb && chart.schema.truth_of(column->field())) ||
        !chart.schema.is_amount(column->field()) || chart.schema.is_dated(column->field()))
      continue;
    // "The total of paid orders", where a column is called that.
    if (column->last == column->first + 1 && chart.word(column->first) == "total" && chart.word(column->last) == "of")
      add_bare(chart, *column, Function::sum, -3, "says total", true);
    switch (chart.schema.agg_of(column->field())) {
      case mart::Agg::sum:
      case mart::Agg::level:
      case mart::Agg::running_total: add_bare(chart, *column, Function::sum, 0.8, "adds up", true); break;
      case mart::Agg::average: add_bare(chart, *column, Function::average, 1.2, "is averaged", true); break;
      case mart::Agg::none:
      case mart::Agg::unspecified:
        add_bare(chart, *column, Function::sum, 2, "may add up", false);
        add_bare(chart, *column, Function::average, 2.2, "may be averaged", false);
    }
  }
  // "Signups" are the rows that have that date, and they go by it.
  for (const Phrase* date : chart.all(Kind::attribute)) {
    const auto column = column_of(date->field());
    if (!date->plural || !column || !is_date(chart, date->field()) || chart.says(date_nouns, date->first, date->last))
      continue;
    const auto is_a_table = [&](const Phrase* other) {
      return other->kind == Kind::thing && other->last == date->last && other->table == date->table;
    };
    if (std::ranges::any_of(chart.starting_at(date->first), is_a_table)) continue;
    Phrase phrase = Chart::like(*date);
    phrase.kind = Kind::figure;
    phrase.how = "metric";
    phrase.fields.clear();
    phrase.measure =
        shared(Measure{.kind = Measure::Aggregate{Function::count, column->table, date->field()}, .time = column});
    phrase.evidence.pay(-0.5, "bare", "events");
    chart.add(std::move(phrase));
  }
  for (const Phrase* thing : chart.all(Kind::thing)) {
    const MeasurePointer sole = thing->verb ? nullptr : implied_figure(chart, *thing->table);
    if (thing->via || (!thing->plural && !thing->verb && !sole)) continue;
    Phrase phrase = Chart::like(*thing);
    phrase.kind = Kind::figure;
    phrase.how = "bare count";
    phrase.measure = sole ? sole : count_of(*thing->table);
    if (thing->verb && thing->evidence.cost > 3) phrase.doubt = "metric_definition";
    phrase.evidence.pay(thing->verb ? 4 : 1.5, "bare", "count",
                        chart.mart.tables[*thing->table].label ? "labelled" : "");
    // "Groceries by month", on a statement, is more likely the money.
    if (const auto money = thing->restricted_by != nullptr ? money_moved(chart, *thing->table) : nullptr) {
      phrase.doubt = "metric_definition";
      chart.add(phrase);
      phrase.measure = money;
    }
    chart.add(std::move(phrase));
  }
}

}  // namespace martlet::english
