#include "llm/clients/key.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::llm {
namespace {

constexpr std::string_view mask = "[key]";
constexpr std::size_t shortest_in_message = 4;
constexpr std::size_t shortest_in_data = 8;

}  // namespace

Result<Key> Key::of(std::string_view text, std::string_view variable) {
  Key key;
  key.secret_ = trim(text);
  key.variable_ = variable;
  if (std::ranges::all_of(key.secret_, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }))
    return key;
  return bad_input(cat(variable, " holds a line break, a quote or another character that no key has"));
}

std::string Key::removed_from_message(std::string_view text) const {
  return secret_.size() < shortest_in_message ? std::string(text) : replace_all(text, secret_, mask);
}

// Once parsed and written again, the key is spelled as itself, however the server had escaped it.
Json Key::removed_from(Json data) const {
  if (secret_.size() < shortest_in_data) return data;
  const std::string text = data.dump();
  if (!text.contains(secret_)) return data;
  return Json::parse(replace_all(text, secret_, mask)).value_or(Json());
}

}  // namespace martlet::llm
