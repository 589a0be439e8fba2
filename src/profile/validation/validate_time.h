// Holds what a mart says of time and of ranges against its data, for `validate`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mart/mart.h"

namespace martlet::profile {

// A running total's falls are corrections while they come to no more than this share of its rises.
inline constexpr double small_correction = 0.02;

// A claim that holds if `offenders`, which is whatever may follow FROM, has no rows.
struct CountedCheck {
  std::string_view check;
  std::string subject;
  Place place;
  std::string offenders;
  std::string fault;  // follows "3 rows"
};

// Of a table's validity, grain, running totals and dated statuses. `relation` is the table, as it may follow FROM.
std::vector<CountedCheck> time_checks(const mart::Mart& mart, mart::TableId id, const std::string& relation);
// Of the ranges that a range join leads to.
CountedCheck range_check(const mart::Mart& mart, const mart::Join& join, const std::string& relation);

}  // namespace martlet::profile
