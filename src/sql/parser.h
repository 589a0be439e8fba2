// Text to tree. Whatever the parser does not understand, it refuses. Safe to call from any thread.
#pragma once

#include <cstddef>
#include <string_view>

#include "sql/ast.h"
#include "sql/refusal.h"

namespace martlet::sql {

// Past any of these, SQL is refused as too_large.
inline constexpr std::size_t max_sql_bytes = 1 << 20;
inline constexpr int max_nesting = 200;  // brackets, subqueries, CASEs and prefix operators inside one another
inline constexpr int max_height = 1000;  // the tree's depth, which also counts chains such as a + b + c and joins

struct ParseOptions {
  bool parameters = false;  // accept :name
  // For text that Martlet printed itself, which scoping has made longer and deeper than the caller's: sixteen times
  // the bytes, and twice the nesting and height.
  bool printed = false;
};

// One SELECT, with or without a closing semicolon. Any other statement, at any depth, is not_select, as are
// SELECT INTO and FOR UPDATE; a second statement is multiple_statements.
OrRefusal<Tree> parse_query(std::string_view text, Dialect dialect, ParseOptions options = {});
OrRefusal<Tree> parse_expression(std::string_view text, Dialect dialect, ParseOptions options = {});

// The statements of a script, without their semicolons; those of only comments are left out.
std::vector<Span> split_statements(std::string_view script, Dialect dialect);

}  // namespace martlet::sql
