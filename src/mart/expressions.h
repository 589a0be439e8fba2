// Parses the SQL in a mart file, and resolves the columns that it names.
#pragma once

#include <cstdint>

#include "mart/fields.h"
#include "mart/mart.h"

namespace martlet::mart {

enum class Use : std::uint8_t {
  row_value,   // of one row, which may read the tables that the row joins to
  aggregate,   // folds many such rows into one value
  row_filter,  // of the table's own columns and the caller's :attributes
};

// The mart's tables and joins must have been read.
Result<Expression> expression_of(const Mart& mart, TableId table, const Node& node, Use use);
// Likewise the names of its metrics.
Result<Formula> formula_of(const Mart& mart, const Node& node);
Result<sql::Tree> query_of(const Node& node, Dialect dialect);
// With each bare `today` written as the mart's date, or the clock's where the mart pins none.
Result<sql::Tree> with_today(const sql::Tree& tree, const Mart& mart, const Node& node, bool parameters = false);

}  // namespace martlet::mart
