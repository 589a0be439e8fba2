// What a caller may call. A function is listed only if it reads nothing but its arguments and the clock.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/caseless.h"
#include "sql/ast.h"

namespace martlet::sql {

enum class FunctionKind : std::uint8_t { scalar, aggregate, window };

// One dialect's list, from a text that outlives it: names under [scalar], [aggregate], [window] and [type], and under
// [table] a line for each function with its columns.
class FunctionList {
 public:
  explicit FunctionList(std::string_view text);

  struct Hash {
    std::size_t operator()(std::string_view name) const noexcept { return ihash(name) >> 32U; }
  };
  std::unordered_map<std::string_view, FunctionKind, Hash> functions;
  std::map<std::string_view, std::string_view> table_columns;
  std::vector<std::string_view> type_words;

 private:
  void add_line(std::string_view section, std::string_view line);
};

// For a name in lower case; nothing if it is not allowed in an expression.
std::optional<FunctionKind> function_kind(std::string_view function, Dialect dialect);
// The columns of a function that is allowed in FROM, before any alias; nothing if it is not allowed there.
std::optional<std::vector<std::string>> table_function_columns(const TableFunction& function, Dialect dialect);
std::vector<std::string> function_names(Dialect dialect);  // for suggestions

// Whether a call folds a group's rows into one: an aggregate without OVER, and not SQLite's min(a, b).
bool is_aggregate(const Call& call, Dialect dialect);

// Whether a value may be cast to this type. PostgreSQL's regclass and its kin, and users' own types, would read the
// catalogue.
bool is_allowed_type(const TypeName& type, Dialect dialect);

}  // namespace martlet::sql
