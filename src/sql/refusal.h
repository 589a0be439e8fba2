// Why a piece of SQL is not accepted. The parser, the binder and the guard all speak in these.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "sql/ast.h"

namespace martlet::sql {

enum class Reason : std::uint8_t {
  syntax,
  multiple_statements,
  not_select,
  forbidden_function,
  unknown_table,
  unknown_column,
  ambiguous_column,
  access_denied,
  approval_required,
  too_large,
  finding,
};
std::string_view name_of(Reason reason);

struct Refusal {
  Reason reason = Reason::syntax;
  std::string message;  // the cause, without its place or the suggestions
  Span span;
  std::vector<std::string> suggestions;
};

template <class T>
using OrRefusal = std::expected<T, Refusal>;

}  // namespace martlet::sql
