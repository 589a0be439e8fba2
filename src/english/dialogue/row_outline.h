// What two results are compared by: the values of each column, and how many different rows there are.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "base/value.h"

namespace martlet::english {

struct RowOutline {
  std::set<std::set<std::string>> columns;
  std::size_t rows = 0;
  bool empty = true;  // it has no rows, or only nulls and zeros

  explicit RowOutline(const ResultSet& result);
  // One may have columns that the other lacks.
  [[nodiscard]] bool agrees_with(const RowOutline& other) const;
};

// Stricter than their outlines: row for row, one result is the other with some columns left out.
bool show_the_same_rows(const ResultSet& one, const ResultSet& other);

}  // namespace martlet::english
