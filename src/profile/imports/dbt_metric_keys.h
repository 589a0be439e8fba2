// The parts of a dbt metric that become SQL or keys of a mart's metric, and need nothing but their own JSON.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/json.h"
#include "base/result.h"

namespace martlet::profile {

using MetricKey = std::pair<std::string, std::string>;  // and its value, as YAML

// The SQL of a measure, an entity or a dimension: its `expr`, else its name.
const std::string& dbt_expression(const Json& element);
// From dbt 1.12 a simple metric says what its measure did. Gives that as a measure, or null for any other metric.
Json measure_within(const Json& metric);
Result<std::string> aggregate_sql(const Json& measure);

std::string window_text(const Json& window);  // "7 days"
std::optional<MetricKey> offset_key(const Json& input);
MetricKey cumulative_key(const Json& parameters);

}  // namespace martlet::profile
