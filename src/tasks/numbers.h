// Numbers as people pick them.
#pragma once

#include <optional>

#include "base/random.h"
#include "base/value.h"

namespace martlet::tasks {

// One of two or three figures, more often near `low`, as most amounts are. It may be rounded to just outside the range.
std::optional<Decimal> round_within(double low, double high, bool whole, Random& random);
// The roundest positive number that is clear of both ends, so that "over" and "at least" agree on it.
std::optional<Decimal> roundest_between(double low, double high);

}  // namespace martlet::tasks
