// Pairs the rows of two grids, each row with at most one that matches it.
//
// Being within a tolerance is not transitive, so sorting both sides and walking down them can miss a pairing that
// exists. Rows are grouped by what must be equal, groups are split wherever a column's numbers leave a gap that no
// match could cross, and only what is still tangled is searched as a bipartite matching.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "eval/grading/cells.h"

namespace martlet::eval {

// Some of a grid's rows and columns.
struct Side {
  const Grid& grid;
  std::vector<std::size_t> columns;
  std::vector<std::uint32_t> rows;
  std::vector<bool> found;  // for every row of the grid

  [[nodiscard]] const Cell& at(std::size_t row, std::size_t column) const { return grid.at(row, columns[column]); }
};

// The sides have as many columns as each other.
bool rows_match(const Side& gold, std::size_t gold_row, const Side& answer, std::size_t answer_row, double tolerance);
// Sets `found` for the rows of a largest pairing.
void pair_rows(Side& gold, Side& answer, double tolerance);
// For each row of the grid, the first that is identical to it in the side's columns.
std::vector<std::uint32_t> first_occurrences(const Side& side);

}  // namespace martlet::eval
