// Whether two results hold the same rows, and which rows do not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/value.h"

namespace martlet::eval {

struct RowRules {
  enum class Columns : std::uint8_t { by_position, any_order, extra_allowed };
  bool ordered = false;
  bool distinct = false;  // compare sets, not multisets
  Columns columns = Columns::by_position;
  double tolerance = 1e-6;  // relative, and below 1
};

struct Comparison {
  enum class Difference : std::uint8_t { none, columns, rows, order };
  Difference difference = Difference::none;
  // For each row, whether it has a partner on the other side. As many have as can.
  std::vector<bool> gold_found;
  std::vector<bool> answer_found;

  [[nodiscard]] bool same() const { return difference == Difference::none; }
  [[nodiscard]] std::size_t matched_rows() const;  // of the gold's
};

// An integer of the gold is matched by no other whole number, however near; other numbers match within the tolerance.
// Dates and timestamps match their ISO text, and text never matches a number.
Comparison compare_rows(const std::vector<Row>& gold, const std::vector<Row>& answer, const RowRules& rules);

}  // namespace martlet::eval
