// How an engine finds what a name means, and what it calls the columns of a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "sql/ast.h"

namespace martlet::sql {

struct Names {
  enum class Ctes : std::uint8_t { earlier, all_if_recursive, all };
  enum class GroupAliases : std::uint8_t { none, bare, anywhere };
  enum class OrderAliases : std::uint8_t { bare, after_columns, before_columns };
  enum class ResultNames : std::uint8_t { source_text, rendered, unchanged_by_scoping };

  Flag exact_case;       // a quoted name keeps its case, and a bare one is lowered
  Flag stored_in_lower;  // so a name with capitals is printed in quotes
  // The server's settings decide whether aliases differ by case, and columns by accents. Such pairs are refused.
  Flag lookalikes;
  Text rowid_names;
  Text system_schema;  // which may qualify a built-in function

  Flag struct_fields;   // a.b may be a field of the column a
  Flag whole_rows;      // a table's name stands for its row
  Flag quoted_strings;  // "text" is a string where no column has that name
  Flag nearest_qualifier_only;
  Flag aliased_joins_show_tables;
  Flag merged_columns_first;  // in * over USING
  Flag using_takes_leftmost;
  Flag implicit_lateral;
  Flag on_sees_all_tables;

  Required<Ctes> visible_ctes;
  Flag cte_may_read_its_table;  // inside a CTE, its own name may mean the table of that name
  Flag unnest_takes_several;
  Flag function_column_takes_alias;
  Flag numbered_function_columns;  // _col1

  Flag aliases_in_select;
  Flag aliases_in_where;
  Flag aliases_in_having;
  Required<GroupAliases> aliases_in_group_by;
  Required<OrderAliases> aliases_in_order_by;
  Flag order_by_needs_alias;  // a bare name there prefers a result column only if that was given an alias
  Flag unaliased_outputs;     // after the tables' columns, a name may mean a result column that has no alias
  Flag outputs_settle_ambiguity;

  Required<ResultNames> result_names;
  // Of an expression that has no alias and is not a plain column.
  Required<std::string(const Expr& expr, std::size_t position, const Tree& tree)> column_name;
  Required<std::size_t> longest_inner_name;  // of a subquery's column, in bytes; 0 for no limit
  Required<std::string(std::size_t position)> values_column;
  Text repeat_separator;  // a subquery's second "id" becomes "id_1"; empty where it stays "id"
};

}  // namespace martlet::sql
