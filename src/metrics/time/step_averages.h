// An average of counts or sums per day, month or the like takes in the steps that have no rows.
#pragma once

#include <optional>

#include "metrics/lower/grid.h"

namespace martlet::metrics {

// The total of the inner plan's grid, over the number of steps. It adds what it needs to `select`, which reads that
// grid. Nothing if the figure is no such average, or if its steps are not one unbroken run.
std::optional<Sql> average_over_steps(Job& job, const Figure& figure, const Grid& inner, Select& select);
// For any other average of counts or sums: says that the groups with no rows are not in it.
void note_empty_groups(Job& job, const Figure& figure);

}  // namespace martlet::metrics
