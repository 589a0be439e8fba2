// The SQL dialects, their types, and the one way in which names and text are put into SQL.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace martlet {

enum class Dialect : std::uint8_t { duckdb, sqlite, postgres, trino };
inline constexpr std::array all_dialects{Dialect::duckdb, Dialect::sqlite, Dialect::postgres, Dialect::trino};
std::string_view name_of(Dialect dialect);  // "DuckDB", "SQLite", "PostgreSQL", "Trino"

// What Martlet needs to know of a column's type.
enum class Type : std::uint8_t { unknown, boolean, integer, decimal, real, text, date, timestamp, timestamptz, other };
std::string_view name_of(Type type);
Type type_named(std::string_view sql_type, Dialect dialect);  // "NUMERIC(10,2)" gives decimal
constexpr bool is_number(Type type) { return type == Type::integer || type == Type::decimal || type == Type::real; }
constexpr bool is_time(Type type) { return type == Type::date || type == Type::timestamp || type == Type::timestamptz; }

// Always in double quotes. sql::identifier leaves them off where it can.
std::string quote_name(std::string_view name);
// A string literal that stays data whatever it holds. No literal can hold a NUL byte: callers refuse those.
std::string quote_text(std::string_view text);

}  // namespace martlet
