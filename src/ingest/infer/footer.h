// Telling the rows that close a report, its totals and notes, and the subtotals within it, from rows of data.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "ingest/formats/records.h"
#include "ingest/options.h"

namespace martlet::ingest {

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

// The cell, among the row's first few, that speaks of a total; empty if none does.
std::string_view totals_label_in(const Record& record);
// Whether the row adds up the rows of `group`, whose sums and count are of those rows alone.
bool sums_up(const Record& record, const FooterContext& group);

// How far a labelled row that adds up no group still looks like a subtotal, which may stand above its rows.
enum class Likeness : std::uint8_t { none, slight, strong };
Likeness likeness_to_subtotal(const Record& record, std::span<const ColumnSoFar> columns);

}  // namespace martlet::ingest
