// Aggregate functions in each dialect. `filter` is a condition on the rows that count, or nothing.
#pragma once

#include <string_view>

#include "metrics/text/select.h"
#include "metrics/vocabulary.h"

namespace martlet::metrics {

// `percent` is a percentile's, from 0 to 100.
Sql aggregated(Function function, const Sql& value, std::string_view filter, Dialect dialect, double percent = 0);

}  // namespace martlet::metrics
