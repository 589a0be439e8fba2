// When a query means the groups that have no rows, without saying so.
#pragma once

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// Whether a count or a sum of zero would pass the plan's thresholds, as for "customers with fewer than 3 orders".
bool thresholds_admit_empty_groups(Job& job, const Plan& plan);

}  // namespace martlet::metrics
