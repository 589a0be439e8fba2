// How an engine's types and operators behave, for the meaning checks, the compiler and `init`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sql/dialect.h"

namespace martlet::sql {

struct Semantics {
  enum class Zones : std::uint8_t { session, utc, stored };

  Required<Type(std::string_view sql_type)> type_named;
  // The type to which a caller's scope casts a column that takes almost no arithmetic; empty for the others.
  Required<std::string_view(std::string_view sql_type)> usable_type;
  // A type that holds an ENUM deep inside, with text in its place; empty for the others.
  Required<std::string(std::string_view sql_type)> without_nested_enums;

  Flag dynamic_types;  // any column may hold any value, and times are text
  Flag booleans;       // are a type of their own, and not 0 and 1
  Flag min_of_booleans;
  Flag converts_text;  // a string literal takes the type that it is compared with
  Flag casts_columns;  // a column is cast, unasked, to the type that it is compared with, which may fail
  Flag enum_literals;  // a string literal is taken for an ENUM's member

  Flag whole_division;        // 1 / 2 is 0
  Text fraction_type;         // to cast to, so that it is not
  Flag zero_divides_to_null;  // and must be left to: MySQL's nullif can count a window's one row twice
  Flag sums_widen;            // a sum of big integers is a decimal
  Flag scalar_extremes;       // min(a, b)
  Flag matches_grouped;       // an expression that is grouped by may stand inside another
  Flag like_ignores_case;
  Flag equality_ignores_case;    // under the usual collation
  Required<Zones> cuts_days_in;  // the zone in which a function takes the day of a zoned time

  Flag in_process;  // a file that Martlet opens, and not a server
  Flag columnar;    // reads one column many times as fast as whole rows
  Flag stable_rowids;
  Flag prefers_not_exists;  // it plans NOT EXISTS better than NOT IN
  // An aggregate that holds a subquery fails unless the aggregates of the CTEs that this reads are nested deeper.
  Flag confuses_aggregates;
};

}  // namespace martlet::sql
