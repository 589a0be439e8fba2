// A plan as one SELECT with a row for each group. Where it has several sources, each is aggregated on its own and then
// joined to the list of all their groups, so that no row is repeated and no group is lost.
#pragma once

#include <string_view>
#include <vector>

#include "metrics/plan/plan.h"
#include "metrics/text/exports.h"

namespace martlet::metrics {

// The SELECT has yet to be given its items, which may be any of `groups` and `values`.
struct Grid {
  Select select;
  std::vector<std::vector<Sql>> groups;  // the columns of each group
  std::vector<Sql> values;               // of each calculation
  bool windowed = false;                 // a value reads other rows, so it cannot be tested or ranked in this SELECT
};

// With the plan's thresholds applied.
Grid grid_of(Job& job, const Plan& plan);

// Makes the grid a CTE, and gives one that reads it.
Grid wrapped(Job& job, const Plan& plan, Grid grid, std::string_view name);
// Starts a CTE with the columns of the plan's groups, and changes those to read it.
Exports exports_of(Job& job, const Plan& plan, Select select, std::vector<std::vector<Sql>>& groups,
                   std::string_view name);

}  // namespace martlet::metrics
