// Units within a row: the amounts that conditions compare, that a derived value adds, and that are put in ranges.
#pragma once

#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// Each notes an obstacle where amounts of several units would meet.
void check_row_units(Job& job, const Plan& plan, const Figure& figure);
void check_row_units(Job& job, const BoundQuestion& listing);

}  // namespace martlet::metrics
