// One pass over a table's rows, giving several figures for each group.
#pragma once

#include <string>
#include <vector>

#include "metrics/lower/grid.h"

namespace martlet::metrics {

// An aggregating SELECT that has yet to be given its items.
struct Source {
  std::string name;  // a good one for a CTE
  Select select;
  std::vector<std::vector<Sql>> groups;  // the columns of each of the plan's groups; none for one that it lacks
  std::vector<std::size_t> figures;      // the plan's
  std::vector<Sql> values;               // one for each of those
  Duration back;
  bool makes_groups = true;  // its rows are groups of the result, as against totals or earlier figures for them

  // For figures that have the groups and the step back of this one.
  static Source shaped_like(const Figure& figure, const Plan& plan, const std::string& subject);
  void group_by(std::size_t group, std::vector<Sql> columns);
  void group_rows_by(const std::vector<Sql>& columns);
};

// For every figure that aggregates a table's rows. Those that can share a pass do.
// Given the result's groups, it is for the figures that have a window, and otherwise for the rest.
std::vector<Source> scans_of(Job& job, const Plan& plan, const Grid* groups = nullptr);

}  // namespace martlet::metrics
