#include "tools/calls/tool_arguments.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "tools/calls/tool_text.h"

namespace martlet::tools {
namespace {

constexpr std::size_t longest_echo = 100;

bool names_a_caller(std::string_view key) {
  constexpr std::array<std::string_view, 7> words{"tenant", "role", "caller", "user", "attr", "attrs", "attributes"};
  return std::ranges::any_of(name_words(key), [&](const auto& word) { return std::ranges::contains(words, word); });
}

std::unexpected<Error> unknown_argument(std::string_view key, const Json& properties, std::string_view owner) {
  std::vector<std::string> known;
  for (const auto& [name, schema] : properties.members()) known.push_back(name);
  const std::string start = cat(owner, " has no argument ", in_quotes(first_bytes(key, longest_echo)));
  if (names_a_caller(key)) return bad_input(start + ": the caller is fixed, and no call can change it");
  return bad_input(cat(start, ": it takes ", known.empty() ? "none" : list_of(known, "and")));
}

}  // namespace

Json unwrapped(const Json& value) {
  const std::string_view text = trim(value.text());
  if (!text.starts_with('[') && !text.starts_with('{')) return value;
  return Json::parse(text).value_or(value);
}

Result<Json> object_for(const Json& given, const Json& schema, std::string_view owner) {
  Json object = is_left_out(given) ? Json::object() : unwrapped(given);
  if (!object.is(Json::Kind::object)) return bad_input(cat(owner, " takes a JSON object"));
  const auto& members = object.members();
  for (const auto& [key, value] : members) {
    if (!schema["properties"].has(key)) return unknown_argument(key, schema["properties"], owner);
    if (std::ranges::count(members, key, &Json::Member::first) > 1)
      return bad_input(cat(in_quotes(key), " is given twice"));
  }
  for (const Json& key : schema["required"].items()) {
    if (is_left_out(object[key.text()])) return bad_input(cat(owner, " needs ", in_quotes(key.text())));
  }
  return object;
}

bool is_left_out(const Json& value) {
  return value.is_null() || (value.is(Json::Kind::string) && trim(value.text()).empty()) ||
         (value.is(Json::Kind::array) && value.items().empty());
}

Result<std::string> text_of(const Json& value, std::string_view name, std::size_t longest) {
  if (!value.is(Json::Kind::string) && !value.is(Json::Kind::number))
    return bad_input(cat(in_quotes(name), " takes text"));
  const std::string_view text = trim(value.text());
  if (text.empty()) return bad_input(cat(in_quotes(name), " takes text that is not empty"));
  if (text.size() > longest) return bad_input(cat(in_quotes(name), " is longer than its limit of ", longest, " bytes"));
  return std::string(text);
}

}  // namespace martlet::tools
