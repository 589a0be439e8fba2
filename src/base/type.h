// What Martlet needs to know of a column's type.
#pragma once

#include <cstdint>
#include <string_view>

namespace martlet {

enum class Type : std::uint8_t { unknown, boolean, integer, decimal, real, text, date, timestamp, timestamptz, other };
std::string_view name_of(Type type);
constexpr bool is_number(Type type) { return type == Type::integer || type == Type::decimal || type == Type::real; }
constexpr bool is_time(Type type) { return type == Type::date || type == Type::timestamp || type == Type::timestamptz; }

// By the names that most engines share: "NUMERIC(10,2)" gives decimal. For a source's own types, ask its Dialect.
Type type_named(std::string_view sql_type);

// How a column holds its dates: as dates, or as years or months in a number or a text.
enum class DateForm : std::uint8_t { date, year, year_month };

}  // namespace martlet
