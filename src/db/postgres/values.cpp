#include "db/postgres/values.h"

#include "base/text.h"
#include "db/values.h"
#include "language/numbers.h"

namespace martlet::db {
namespace {

// The ids of built-in types never change.
enum TypeId : std::uint16_t {
  boolean = 16,
  int8 = 20,
  int2 = 21,
  int4 = 23,
  object_id = 26,
  float4 = 700,
  float8 = 701,
  money = 790,
  date = 1082,
  timestamp = 1114,
  timestamptz = 1184,
  numeric = 1700,
};

// Infinity, a year BC and a year past 9999 stay as they are written.
template <class T>
Value or_text(const std::optional<T>& parsed, std::string_view text) {
  return parsed ? Value(*parsed) : Value(std::string(text));
}

// It is written as the server's locale has it. Where that leaves the decimal mark in doubt, it stays text.
Value money_value(std::string_view text) {
  const auto with_point = language::read_number(text, '.');
  const auto with_comma = language::read_number(text, ',');
  if (with_point && with_comma && with_point->plain != with_comma->plain) return std::string(text);
  const auto& number = with_point ? with_point : with_comma;
  return or_text(number ? Decimal::parse(number->plain) : std::nullopt, text);
}

Value scalar_value(std::string_view text, unsigned type) {
  switch (type) {
    case boolean: return text == "t";
    case int2:
    case int4:
    case int8:
    case object_id: return or_text(parse_integer(text), text);
    case float4:
    case float8: return double_value(text);
    case numeric: return is_digit(text.back()) ? Value(Decimal{std::string(text)}) : double_value(text);
    case money: return money_value(text);
    case date: return or_text(Date::parse(text), text);
    case timestamp:
    case timestamptz: return or_text(Timestamp::parse(text), text);
    default: return std::string(text);
  }
}

// Reads {1,NULL,"a \"b\""}, or such arrays within an array.
struct ArrayReader {
  std::string_view rest;
  PostgresArray type;

  bool take(char letter) {
    const bool found = rest.starts_with(letter);
    if (found) rest.remove_prefix(1);
    return found;
  }

  Value quoted() {
    std::string text;
    while (rest.size() > 1 && !rest.starts_with('"')) {
      take('\\');
      text += rest.front();
      rest.remove_prefix(1);
    }
    take('"');
    return scalar_value(text, type.element);
  }

  Value item() {
    if (take('"')) return quoted();
    if (take('{')) {
      std::vector<Value> items;
      for (bool more = !rest.starts_with('}'); more; more = take(type.delimiter)) items.push_back(item());
      take('}');
      return list_value(items);
    }
    const std::string_view text = rest.substr(0, rest.find_first_of(cat('}', type.delimiter)));
    rest.remove_prefix(text.size());
    return text == "NULL" ? Value() : scalar_value(text, type.element);
  }
};

}  // namespace

Value postgres_value(std::string_view text, unsigned type, const PostgresArrays& arrays) {
  const auto array = arrays.find(type);
  if (array == arrays.end() || !text.ends_with('}')) return scalar_value(text, type);
  return ArrayReader{text.substr(text.find('{')), array->second}.item();  // after any bounds, as in [0:1]={7,8}
}

}  // namespace martlet::db
