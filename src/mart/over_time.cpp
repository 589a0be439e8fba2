// Looks through metrics over time, and puts them into words.
#include "mart/over_time.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::mart {
namespace {

std::string describe_offset(const Offset& offset) {
  return std::visit(Overloaded{[](Interval window) { return describe(window) + " earlier"; },
                               [](Grain grain) { return cat("on the first day of the ", grain_name(grain)); }},
                    offset.back);
}

std::string describe_cumulative(const Cumulative& cumulative) {
  const std::string window =
      std::visit(Overloaded{[](std::monostate) { return cat("over all time up to"); },
                            [](Interval length) { return cat("over the ", describe(length), " up to"); },
                            [](Grain grain) { return cat("from the start of the ", grain_name(grain), " up to"); }},
                 cumulative.window);
  switch (cumulative.period_agg) {
    case PeriodAgg::last: return window + " the period's last day";
    case PeriodAgg::first: return window + " the period's first day";
    case PeriodAgg::average: return window + " each day, averaged over the period's days";
  }
  std::unreachable();
}

std::string describe_conversion(const Conversion& conversion, const Mart& mart) {
  std::vector<std::string> matched;
  for (const auto& pair : conversion.matched) matched.push_back(mart.full_name(pair.base));
  return cat(conversion.rate ? "as the base of a conversion rate: " : "as the base of a count of conversions: ",
             mart.metrics[conversion.metric].name, " with the same ", list_of(matched, "and"),
             conversion.window ? " within " + describe(*conversion.window) : " then or later",
             ", counted for the date of the base");
}

std::string describe_start(const CohortStart& start, const Mart& mart) {
  return start.column ? mart.full_name(*start.column)
                      : cat("the first row of each of the ", mart.tables[start.entity].name);
}

std::string_view describe_calculation(Retention::Calculation calculation) {
  using enum Retention::Calculation;
  switch (calculation) {
    case retention_rate: return "the share that have some later";
    case churn_rate: return "the share that have none later";
    case retained: return "the number that have some later";
    case churned: return "the number that have none later";
    case net: return "their later amount over their first";
    case gross: return "their later amount, each capped at its first, over their first";
  }
  std::unreachable();
}

std::string describe_retention(const Retention& retention, const Mart& mart) {
  const std::string who =
      retention.cohort
          ? cat("in cohorts by ", describe_start(*retention.cohort, mart))
          : cat("of those that had some ", retention.window ? describe(*retention.window) : "one period", " earlier");
  return cat("for each ", mart.full_name(retention.entity.front()), ": ", who, ", ",
             describe_calculation(retention.calculation));
}

}  // namespace

std::vector<const Aggregation*> aggregations_in(const Metric& metric, const Mart& mart) {
  using Found = std::vector<const Aggregation*>;
  return std::visit(Overloaded{[](const Aggregation& aggregation) { return Found{&aggregation}; },
                               [&](const Formula& formula) {
                                 Found found;
                                 for (const auto& [node, operand] : formula.operands)
                                   found.append_range(aggregations_in(mart.metrics[operand], mart));
                                 return found;
                               }},
                    metric.definition);
}

bool reads_other_times(const Metric& metric, const Mart& mart) {
  if (!std::holds_alternative<std::monostate>(metric.over_time)) return true;
  const auto* formula = std::get_if<Formula>(&metric.definition);
  return formula != nullptr && std::ranges::any_of(formula->operands, [&](const auto& operand) {
           return reads_other_times(mart.metrics[operand.second], mart);
         });
}

std::string describe(Interval interval) {
  return cat(interval.count, ' ', grain_name(interval.grain), interval.count == 1 ? "" : "s");
}

std::string describe_over_time(const Metric& metric, const Mart& mart) {
  return std::visit(Overloaded{[](std::monostate) { return std::string(); },
                               [](const Offset& offset) { return describe_offset(offset); },
                               [](const Cumulative& cumulative) { return describe_cumulative(cumulative); },
                               [&](const Conversion& conversion) { return describe_conversion(conversion, mart); },
                               [&](const Retention& retention) { return describe_retention(retention, mart); }},
                    metric.over_time);
}

std::string describe(const Age& age, const Mart& mart) {
  return cat("calendar ", grain_name(age.grain), "s since ", describe_start(age.since, mart));
}

}  // namespace martlet::mart
