// A row with a validity range counts in every month, or other step, in which it is in force.
#pragma once

#include <cstddef>
#include <optional>

#include "metrics/lower/scan.h"

namespace martlet::metrics {

// How a figure's rows are spread over its time group.
struct Spread {
  std::size_t group = 0;  // the plan's
  Filter::During days;
  bool at_end = false;    // a row counts only if it is in force on the step's last day
  bool in_parts = false;  // the figure can be put together from those of parts of its rows
  bool operator==(const Spread&) const = default;
};

std::optional<Spread> spread_of(const Job& job, const Plan& plan, const Figure& figure);
// Turns a finished scan, which is grouped by the step in which each row starts, into one by the steps that it covers.
void spread_over_time(Rows& rows, const Plan& plan, const Spread& spread, Source& source);

}  // namespace martlet::metrics
