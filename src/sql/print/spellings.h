// The keywords for the tree's small enums, for everything that writes SQL.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "sql/ast.h"

namespace martlet::sql {

template <class Enum, class... Words>
constexpr std::string_view spelled(Enum value, Words... words) {
  return std::array{std::string_view(words)...}.at(std::to_underlying(value));
}

// These two carry the space before them, since they may be empty.
constexpr std::string_view spelling(OrderItem::Direction direction) { return spelled(direction, "", " ASC", " DESC"); }
constexpr std::string_view spelling(OrderItem::Nulls nulls) {
  return spelled(nulls, "", " NULLS FIRST", " NULLS LAST");
}

constexpr std::string_view spelling(Unary::Op op) { return spelled(op, "-", "+", "~", "NOT"); }
constexpr std::string_view spelling(Logical::Op op) { return spelled(op, " AND ", " OR "); }
constexpr std::string_view spelling(Is::Test test) { return spelled(test, "NULL", "TRUE", "FALSE", "UNKNOWN"); }
constexpr std::string_view spelling(SetStep::Op op) { return spelled(op, "UNION", "INTERSECT", "EXCEPT"); }
constexpr std::string_view spelling(FrameBound::Kind kind) {
  return spelled(kind, "UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING");
}
constexpr std::string_view spelling(Join::Kind kind) {
  return spelled(kind, ",", "CROSS JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN",
                 "POSITIONAL JOIN");
}

}  // namespace martlet::sql
