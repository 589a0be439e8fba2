// Which figures stay right when a row goes with several rows of another table.
#pragma once

#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// Whether a figure can be taken over rows that a join has repeated. Any other must first have each row once in a group.
bool survives_repeats(const Figure& figure);
// Refuses the sum of a whole's amount by what its parts have, and a parent's amount taken once for each child.
// Notes that a sum's groups overlap. Every group must have its field.
void check_repeats(const Rows& rows, const Figure& figure, const std::vector<Group>& groups);

}  // namespace martlet::metrics
