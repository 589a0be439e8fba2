#include "eval/suites/records.h"

#include <algorithm>

#include "base/text.h"
#include "loading/mart.h"
#include "mart/yaml.h"
#include "platform/encoding.h"

namespace martlet::eval {
namespace {

using mart::yaml::Node;

Record record_of(Result<Json> json, const Place& place) {
  if (json && !json->is(Json::Kind::object)) json = bad_input("this is not an object with keys");
  return {place, at_place(std::move(json), place)};
}

// A bare scalar is a number only if JSON would write it so: 007 and 1_000 stay text.
Json scalar_of(const Node& node) {
  if (node.quoted) return node.text;
  if (iequals(node.text, "true") || iequals(node.text, "false")) return iequals(node.text, "true");
  auto number = Json::parse(node.text);
  return number && number->is(Json::Kind::number) ? *std::move(number) : Json(node.text);
}

Json json_of(const Node& node) {
  if (node.blank()) return {};
  if (node.is(Node::Kind::scalar)) return scalar_of(node);
  Json json = node.is(Node::Kind::list) ? Json::array() : Json::object();
  for (const Node& child : node.children) {
    node.is(Node::Kind::list) ? json.push(json_of(child)) : json.set(child.key, json_of(child));
  }
  return json;
}

Result<std::vector<Record>> parse_yaml(std::string_view text, const std::string& path) {
  const Node root = TRY(loading::parse_yaml(text, path));
  if (!root.blank() && !root.is(Node::Kind::list)) {
    return bad_input("this is neither JSON Lines, with an object a line, nor a YAML list", {path});
  }
  std::vector<Record> records;
  for (const Node& item : root.children) records.push_back(record_of(json_of(item), {path, item.place.line}));
  return records;
}

bool holds_object_line(const std::vector<Record>& lines) {
  return std::ranges::any_of(lines, [](const Record& line) { return line.object.has_value(); });
}

std::string_view first_content(std::string_view text) {
  for (text = trim(text); text.starts_with('#');) text = trim(text.substr(std::min(text.find('\n'), text.size())));
  return text;
}

// Its items have no lines of their own to be named by.
std::vector<Record> items_of(const Json& json, const std::string& path) {
  if (!json.is(Json::Kind::array)) return {record_of(json, {path})};
  std::vector<Record> records;
  for (const Json& item : json.items()) records.push_back(record_of(item, {cat(path, " item ", records.size() + 1)}));
  return records;
}

}  // namespace

std::vector<Record> parse_json_lines(std::string_view text, const std::string& path) {
  std::vector<Record> records;
  const char line_end = text.contains('\n') ? '\n' : '\r';
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find(line_end), text.size());
    std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.ends_with("},")) line.remove_suffix(1);
    if (line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```")) continue;
    records.push_back(record_of(Json::parse(line), {path, number}));
  }
  return records;
}

Result<Json> json_of_yaml(std::string_view text, const std::string& path) {
  return json_of(TRY(loading::parse_yaml(text, path)));
}

Result<std::vector<Record>> read_records(const std::string& path) {
  const std::string text = TRY(read_text_file(path, max_file_bytes));
  const std::string_view start = first_content(text);
  const bool named_yaml = lower(path).ends_with(".yaml") || lower(path).ends_with(".yml");
  if (start.starts_with('[') || start.starts_with("{\n") || start.starts_with("{\r")) {
    const auto whole = Json::parse(start);
    if (whole) return items_of(*whole, path);
  }
  if (!start.starts_with('{') && (named_yaml || start.starts_with('-'))) return parse_yaml(text, path);
  auto lines = parse_json_lines(text, path);
  if (start.starts_with('{') || holds_object_line(lines)) return lines;
  return parse_yaml(text, path);
}

Status check_version(const Json& stored, const Place& place) {
  if (stored["version"].integer().value_or(0) <= format_version) return {};
  return bad_input(cat("this has format version ", stored["version"].text(), ", and needs a newer Martlet"), place);
}

Result<Json> read_stored(const std::string& path) {
  Json stored = TRY(record_of(Json::parse(TRY(read_text_file(path, max_file_bytes))), {path}).object);
  if (!stored["version"].integer()) return bad_input("this was not written by Martlet: it has no version", {path});
  TRY(check_version(stored, {path}));
  return stored;
}

}  // namespace martlet::eval
