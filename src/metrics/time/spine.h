// The groups that a query has even where no row falls in them: every entity, listed value or step of its period.
#pragma once

#include <string>
#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// A query with every column of the plan's groups, in order. `filled` names the CTEs whose rows are groups already: they
// give the ends of a period that is open.
std::string spine_of(Job& job, const Plan& plan, const std::vector<std::string>& filled);

}  // namespace martlet::metrics
