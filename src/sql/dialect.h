// A handle on one engine's SQL. Each is defined in a folder of src/dialects; sql/rules/ says what it must hold.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/date.h"
#include "base/type.h"
#include "sql/rules/required.h"

namespace martlet {
namespace sql {

struct Sql;
struct Lexis;
struct Syntax;
struct Names;
struct Semantics;
struct Scoping;
struct Spelling;

struct Rules {
  Required<std::string_view> name;  // as users know it: "PostgreSQL"
  const Lexis& lexis;
  const Syntax& syntax;
  const Names& names;
  const Semantics& semantics;
  const Scoping& scoping;
  const Spelling& spelling;
};

}  // namespace sql

// Cheap to copy, and may be shared between threads. One made without rules can only be assigned to or compared.
class Dialect {
 public:
  constexpr Dialect() = default;
  constexpr explicit Dialect(const sql::Rules& rules) : rules_(&rules) {}

  const sql::Rules* operator->() const { return rules_; }
  bool operator==(const Dialect&) const = default;

  // Always in quotes. sql::identifier leaves them off where it can.
  [[nodiscard]] std::string quote_name(std::string_view name) const;
  // A string literal that stays data whatever it holds. No literal can hold a NUL byte: callers refuse those.
  [[nodiscard]] std::string quote_text(std::string_view text) const;
  [[nodiscard]] std::string date_literal(Date date) const;
  [[nodiscard]] std::string cast(std::string_view expression, Type type) const;
  [[nodiscard]] sql::Sql cast(const sql::Sql& value, Type type) const;  // as it is, if it has that type
  [[nodiscard]] Type type_named(std::string_view sql_type) const;

 private:
  const sql::Rules* rules_ = nullptr;
};

inline std::string_view name_of(Dialect dialect) { return dialect->name; }

}  // namespace martlet
