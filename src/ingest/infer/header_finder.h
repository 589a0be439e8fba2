// Which of a file's first rows are its header.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/infer/evidence.h"

namespace martlet::ingest {

using Rows = std::span<const SavedRecord>;  // none of them blank

std::size_t usual_width(Rows rows);  // the commonest number of cells, and of those the largest
// The columns' names. In a header of several rows, a heading goes on over the blank cells to its right.
std::vector<std::string> header_names(Rows header);

// Rows are known by their index.
class HeaderFinder {
 public:
  HeaderFinder(Rows rows, const ReadOptions& options) : rows_(rows), options_(options) {}

  // The header, or the first row of values if there is no header.
  [[nodiscard]] std::size_t first_of_table() const;
  // The real header, if this row only heads a block of details above the table.
  [[nodiscard]] std::optional<std::size_t> header_below_details(std::size_t index) const;
  // How many rows the header has that starts here.
  [[nodiscard]] std::size_t header_rows_at(std::size_t index) const;
  // Whether its names are repeated or missing, and the row above tells them apart: "Men,,Women," over "n,%,n,%".
  [[nodiscard]] bool needs_row_above(std::size_t index) const;
  // Whether a row stands right above it, and values below.
  [[nodiscard]] bool is_last_of_header(std::size_t index) const;

  // Whether the row has the types of those below it. Years may head columns of other numbers.
  [[nodiscard]] bool is_values(std::size_t index) const;
  // Short words over columns of numbers or dates, and nothing but brackets over the others: "", "kg", "(EUR)".
  [[nodiscard]] bool is_units(std::size_t index) const;
  // Whether it has a word over a column of numbers or dates.
  [[nodiscard]] bool names_types_below(std::size_t index) const;

 private:
  [[nodiscard]] bool before_blank(std::size_t index) const;
  [[nodiscard]] std::size_t last_detail(std::size_t index) const;
  [[nodiscard]] std::size_t fullest_below(std::size_t index) const;
  [[nodiscard]] bool is_sparse(std::size_t index) const;
  [[nodiscard]] bool names_groups(std::size_t index) const;
  [[nodiscard]] bool is_names(std::size_t index) const;
  [[nodiscard]] bool is_second_header(std::size_t index) const;
  [[nodiscard]] Facts readings_below(std::size_t index, std::size_t column) const;

  Rows rows_;
  const ReadOptions& options_;
};

}  // namespace martlet::ingest
