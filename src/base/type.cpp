#include "base/type.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "base/text.h"

namespace martlet {
namespace {

bool among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

}  // namespace

std::string_view name_of(Type type) {
  constexpr std::array<std::string_view, 10> names{"unknown", "boolean", "integer",   "decimal",     "real",
                                                   "text",    "date",    "timestamp", "timestamptz", "other"};
  return names.at(std::to_underlying(type));
}

Type type_named(std::string_view sql_type) {
  const std::string whole = lower(trim(sql_type));
  const std::string_view name = trim(std::string_view(whole).substr(0, whole.find('(')));
  if (whole.ends_with(']')) return Type::other;
  if (name.starts_with("timestamp") || name == "datetime") {
    const bool zoned = name == "timestamptz" || whole.contains("with time zone");
    return zoned ? Type::timestamptz : Type::timestamp;
  }
  if (name == "date") return Type::date;
  if (among(name, {"boolean", "bool"})) return Type::boolean;
  if (among(name, {"decimal", "numeric", "number", "dec"})) return Type::decimal;

  if (among(name, {"integer", "int", "bigint", "smallint", "tinyint", "hugeint", "uinteger", "ubigint", "usmallint",
                   "utinyint", "uhugeint", "int1", "int2", "int4", "int8", "int16", "int32", "int64", "int128"})) {
    return Type::integer;
  }
  if (among(name, {"real", "float", "double", "double precision", "float4", "float8"})) return Type::real;
  if (among(name, {"text", "varchar", "char", "character", "character varying", "bpchar", "string", "nvarchar", "name",
                   "citext", "enum"})) {
    return Type::text;
  }
  return name.empty() ? Type::unknown : Type::other;
}

}  // namespace martlet
