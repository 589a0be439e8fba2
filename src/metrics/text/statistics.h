// Aggregate functions in each dialect. `filter` is a FILTER clause with its leading space, or nothing.
#pragma once

#include <string_view>

#include "metrics/text/select.h"
#include "metrics/vocabulary.h"

namespace martlet::metrics {

// `percent` is a percentile's, from 0 to 100.
Sql aggregated(Function function, const Sql& value, std::string_view filter, Dialect dialect, double percent = 0);
// Pearson's. On SQLite, `filter` must keep only the rows that have both values.
Sql correlated(const Sql& left, const Sql& right, std::string_view filter, Dialect dialect);

}  // namespace martlet::metrics
