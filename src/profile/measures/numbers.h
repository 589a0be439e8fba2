// What a number's name, and the spread of its values, say of how it aggregates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "profile/draft.h"

namespace martlet::profile {

enum class NumberKind : std::uint8_t {
  unknown,
  amount,      // or a count: it adds up
  measure,     // a measurement, price, rate or score
  label,       // a category, a part of a date, a rank or a code
  level,       // named as one, as a balance is
  headcount,   // a level where it is taken again and again, and an amount where each thing has one row
  cumulative,  // named as a running total
};

struct Spread {
  std::size_t count = 0;
  std::size_t distinct = 0;
  double least = 0;
  double most = 0;
  double mean = 0;
  double deviation = 0;
  bool whole = true;

  explicit Spread(const ColumnSample& sample);

  [[nodiscard]] bool fractions() const { return !whole && least >= -1 && most <= 1; }
  // Amounts and counts spread widely, down toward zero. Measurements of like things gather round a middle.
  [[nodiscard]] bool gathered(double within) const;
  [[nodiscard]] bool few_and_small() const;
};

// From the first rows alone. `name` is the column's, or that of what a long table's `value` column holds.
NumberKind kind_of_number(const DraftTable& table, const DraftColumn& column, const ColumnName& name);
// Sets `agg` where a column's relation to others shows it. `one_row_each`: no thing has rows for several periods.
void relate_numbers(DraftTable& table, const std::map<std::size_t, NumberKind>& kinds, bool one_row_each);

}  // namespace martlet::profile
