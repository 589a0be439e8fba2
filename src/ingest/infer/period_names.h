// Column names that are periods: 2014, pop_2014, "2014 [YR2014]", Jan-24, 2024Q1, March, 1/22/20.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/date.h"
#include "ingest/options.h"

namespace martlet::ingest {

struct PeriodName {
  PeriodUnit unit = PeriodUnit::years;
  std::string stem;  // the rest of the name: "pop"
  std::optional<int> year;
  int month = 1;  // of its start
  int day = 1;
  bool spans_years = false;  // 2019-20
};

// One for each name, which are read together: that shows which part of 1/2/20 is the day, and what 2010-11 is.
// Dates that could be in either order, when `order` is not given, are none.
std::vector<std::optional<PeriodName>> read_period_names(std::span<const std::string> names,
                                                         std::optional<DateOrder> order);

}  // namespace martlet::ingest
