// What the guard must know of an engine to keep one caller's rows from another.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sql/dialect.h"

namespace martlet::sql {

struct ScopedColumn {
  std::string_view name;  // as SQL
  Type type = Type::unknown;
  std::string_view type_name;
  bool collated = false;  // two texts that differ may be equal in it
};

struct Scoping {
  enum class RowOrder : std::uint8_t { hidden, by_indexes, by_indexes_and_filters };

  // The query, made so that the optimiser runs none of the expressions around it on rows that it leaves out.
  Required<std::string(std::string_view select)> barrier;
  // True for that tenant's id and no other, byte for byte. `typed` is the id as a value of the column's type.
  Required<std::string(const ScopedColumn& column, std::string_view typed, std::string_view as_text)> is_tenant;
  Required<RowOrder> row_order;  // what the order of a table's rows may give away
  // An ORDER BY key under which values that tie are the same.
  Required<std::string(const ScopedColumn& column)> exact_order;

  Flag bare_columns;  // a column that is not grouped by may be taken from any row of its group
  Flag moves_expressions_below_joins;
  Flag groups_need_dependents;  // columns that a table's key fixes must be grouped by, once the table is a subquery
  Flag indexes_in_lists;        // it builds an index of all that an IN lists, and runs NOT EXISTS once for each row
  Flag views_hide_collations;
  Flag views_printed_for_session;  // so the names in a definition are looked for where the session's are
  Flag row_security;               // `martlet grants` can write its roles and policies
};

}  // namespace martlet::sql
