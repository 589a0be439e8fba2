// Figures over a stretch of time that ends with each step of a time group: rolling and to-date ones. They are worked
// out for the groups that the result has already, so they come after its other sources.
#pragma once

#include <string>
#include <vector>

#include "metrics/lower/grid.h"
#include "metrics/lower/scan.h"

namespace martlet::metrics {

// The first day that a window may need, for the step that holds a date; nothing if it reads all that came before.
std::optional<Date> earliest_read(const Window& window, Date date, const mart::Mart& mart);

struct StepList {
  std::string cte;
  Sql step;
};
// The steps of a period, which must have an end. With no start, they begin at the earliest `time` of `rows`.
StepList list_steps(Job& job, TimeGrain grain, const Period& period, Select rows, const Sql& time);

// In these two, `groups` are the result's, and may be null for a window that has its own steps.
// Joins each row to every step whose window holds its time, and gives that step.
Sql join_windows(Rows& rows, const Sql& time, const Figure& figure, const Grid* groups);
// A function over the figures that an inner plan has for each unit of time. `units` reads those from a CTE.
Source across_units(Job& job, const Plan& plan, const Figure& figure, const Grid& units, const Grid* groups);

}  // namespace martlet::metrics
