// Metrics that read their definition at other times than the period asked for: offset, cumulative, conversion and
// retention metrics.
#pragma once

#include <string>
#include <vector>

#include "mart/mart.h"

namespace martlet::mart {

// Every aggregation under a metric, through its formulas.
std::vector<const Aggregation*> aggregations_in(const Metric& metric, const Mart& mart);
// Whether the metric, or one in its formula, is one of those four kinds.
bool reads_other_times(const Metric& metric, const Mart& mart);

std::string describe(Interval interval);  // "7 days"
// What is done with the definition, to follow it in a sentence: "over the last 7 days". Empty for a plain metric.
std::string describe_over_time(const Metric& metric, const Mart& mart);
std::string describe(const Age& age, const Mart& mart);  // "calendar months since accounts.created_at"

}  // namespace martlet::mart
