// Telling the rows that close a report, its totals and notes, from the last rows of data.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "db/files/options.h"
#include "db/files/records.h"

namespace martlet::db::files {

// What the rows so far hold in one column.
struct ColumnSoFar {
  std::array<double, 2> sums{};  // read with a decimal point, and with a comma
  bool typed = false;            // no text
  bool has_blanks = false;
  bool has_values = false;
};

struct FooterContext {
  std::span<const ColumnSoFar> columns;
  std::int64_t rows = 0;
  bool follows_blank = false;
};

// None of these takes a blank record.

// A quick test, which every row of a footer passes. Such a row is held back until it is known what follows it.
bool may_be_footer(const Record& record);
// Whether this row, with only such rows after it, begins a footer. Fails where it could as well be data.
Result<bool> opens_footer(const Record& record, const FooterContext& context, const ReadOptions& options,
                          const std::string& file);
bool may_continue_footer(const Record& record);
bool looks_like_subtotal(const Record& record);

}  // namespace martlet::db::files
