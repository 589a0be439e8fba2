// Values from the JSON in which Trino sends them.
#include "db/values.h"

#include "base/text.h"
#include "db/trino/client.h"

namespace martlet::db {
namespace {

Value zoned_value(const std::string& text, std::string_view zone) {
  if (const auto with_offset = Timestamp::parse(text)) return Timestamp::in_zone(with_offset->utc_micros(), zone);
  const std::size_t space = text.rfind(' ');
  const auto wall = Timestamp::parse(text.substr(0, space));
  const std::string own_zone = text.substr(space + 1);
  if (!wall || !is_time_zone(own_zone)) return text;
  return Timestamp::in_zone(instant_of(wall->micros, own_zone), zone);
}

Value scalar_value(const Json& cell, const std::string& type, std::string_view zone) {
  const std::string& text = cell.text();
  if (type == "double" || type == "real") return double_value(text);
  if (type == "varbinary") return blob_value(from_base64(text));
  if (type == "timestamp with time zone") return zoned_value(text, zone);
  if (const auto number = type == "decimal" || type == "number" ? Decimal::parse(text) : std::nullopt) return *number;
  if (type == "number" && !text.empty()) return double_value(text);  // NaN or an infinity
  if (const auto date = type == "date" ? Date::parse(text) : std::nullopt) return *date;
  if (const auto stamp = type == "timestamp" ? Timestamp::parse(text) : std::nullopt) return *stamp;
  return cell.value();
}

}  // namespace

Value trino_value(const Json& cell, const Json& type, std::string_view zone) {
  if (cell.is_null()) return {};
  const std::string& name = type["rawType"].text();
  const std::vector<Json>& arguments = type["arguments"].items();
  if (name == "array" && arguments.size() == 1) {
    std::vector<Value> items;
    for (const Json& item : cell.items()) items.push_back(trino_value(item, arguments[0]["value"], zone));
    return list_value(items);
  }
  Members members;
  if (name == "map" && arguments.size() == 2) {
    for (const auto& [key, item] : cell.members())
      members.emplace_back(key, trino_value(item, arguments[1]["value"], zone));
    return object_value(members);
  }
  if (name == "row" && arguments.size() == cell.items().size()) {
    for (const Json& item : cell.items()) {
      const Json& field = arguments[members.size()]["value"];
      const std::string& label = field["fieldName"]["name"].text();
      members.emplace_back(label.empty() ? cat("field", members.size()) : label,
                           trino_value(item, field["typeSignature"], zone));
    }
    return object_value(members);
  }
  return scalar_value(cell, name, zone);
}

}  // namespace martlet::db
