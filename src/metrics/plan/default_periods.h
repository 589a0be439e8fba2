// The defaults that keep a part of a period from being taken for the whole. Each gives its notes.
#pragma once

#include <string>
#include <vector>

#include "metrics/vocabulary.h"

namespace martlet::metrics {

// A running period beside a whole one: both are cut to the same span.
std::vector<std::string> compare_like_for_like(BoundQuestion& question, const mart::Mart& mart, Date today);
// The running month, or the like, is left out of rankings, averages and growth over months. So is one that the period
// cuts short.
std::vector<std::string> leave_out_unfinished(BoundQuestion& question, const mart::Mart& mart, Date today);
// A weekly metric is read over whole weeks: by default, the last one.
std::vector<std::string> fit_periods_to_grain(BoundQuestion& question, const mart::Mart& mart, Date today);
// For a figure over a period that is still running.
std::vector<std::string> mark_running_periods(BoundQuestion& question, const mart::Mart& mart, Date today);

std::string step_name(Date day, TimeGrain grain, const mart::Mart& mart);  // of the step that holds a day, capitalised

}  // namespace martlet::metrics
