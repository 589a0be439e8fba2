// Values from the text in which MySQL sends them.
#include "db/values.h"

#include "base/text.h"
#include "db/mysql/client.h"

namespace martlet::db {
namespace {

constexpr unsigned binary_character_set = 63;

// BOOLEAN is stored as TINYINT(1).
bool is_boolean(const MYSQL_FIELD& field) {
  return (field.type == MYSQL_TYPE_TINY || field.type == MYSQL_TYPE_BIT) && field.length == 1;
}

bool is_json(const MYSQL_FIELD& field) {
  MARIADB_CONST_STRING format{};
  mariadb_field_attr(&format, &field, MARIADB_FIELD_ATTR_FORMAT_NAME);
  return field.type == MYSQL_TYPE_JSON || std::string_view(format.str, format.length) == "json";
}

}  // namespace

std::string mysql_type_name(const MYSQL_FIELD& field) {
  if (is_boolean(field)) return "tinyint(1)";
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_YEAR: return "int";
    case MYSQL_TYPE_LONGLONG: return "bigint";
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return "decimal";
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE: return "double";
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_NEWDATE: return "date";
    case MYSQL_TYPE_DATETIME: return "datetime";
    case MYSQL_TYPE_TIMESTAMP: return "timestamp";
    case MYSQL_TYPE_TIME: return "time";
    case MYSQL_TYPE_BIT: return "bit";
    case MYSQL_TYPE_NULL: return "";
    default: return is_json(field) ? "json" : field.charsetnr == binary_character_set ? "blob" : "text";
  }
}

// A date that is none, such as 0000-00-00, stays text.
Value mysql_value(std::string_view text, const MYSQL_FIELD& field, std::string_view zone) {
  if (field.type == MYSQL_TYPE_BIT)
    return is_boolean(field) ? Value(text == "\1" || text == "1") : integer_value(text, false);
  if (is_boolean(field) && (text == "0" || text == "1")) return text == "1";
  const std::string type = mysql_type_name(field);
  if (type.contains("int") || type == "decimal") {
    if (const auto whole = type == "decimal" ? std::nullopt : parse_integer(text)) return *whole;
    if (const auto exact = Decimal::parse(text)) return *exact;
  }
  if (type == "double") return double_value(text);
  if (type == "blob") return blob_value(text);
  if (const auto date = type == "date" ? Date::parse(text) : std::nullopt) return *date;
  if (const auto stamp = type == "datetime" || type == "timestamp" ? Timestamp::parse(text) : std::nullopt)
    return type == "datetime" ? *stamp : Timestamp::in_zone(instant_of(stamp->micros, zone), zone);
  if (type == "time" && text.contains('.')) {
    text = text.substr(0, text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.remove_suffix(1);
  }
  return std::string(text);
}

}  // namespace martlet::db
