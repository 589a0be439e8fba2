// Tables and metrics whose figures each stand for a whole week, month or year, and years or months stored as such.
#pragma once

#include <optional>
#include <vector>

#include "metrics/job.h"

namespace martlet::metrics {

TimeGrain time_grain(mart::Grain grain);
// That of the table whose time column this is.
std::optional<mart::Grain> table_grain(const Field& field, const mart::Mart& mart);

// Each refuses what would need a part of such a span.
void check_grain(Job& job, const Filter::During& test);
void check_grain(Job& job, const Field& field, TimeGrain step);
void check_grain(Job& job, const mart::Metric& metric, const std::vector<Group>& groups, std::optional<Period> period,
                 const std::vector<Filter>& filters);

// A year or a month as the date of its first day. Any other value stays as it is.
Sql first_day_of(const Sql& value, Dialect dialect);
// The bounds of a period on a column of years or months, in its own terms.
std::vector<Sql> stored_bounds(const Sql& value, const Period& period, Dialect dialect);

}  // namespace martlet::metrics
