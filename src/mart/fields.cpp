// Shapes of values in the mart file, and the wording of mistakes in them.
#include "mart/fields.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace martlet::mart {
namespace {

using Kind = Node::Kind;

constexpr std::size_t few = 14;  // names that a message lists in full

std::unexpected<Error> wrong_shape(const Node& node, std::string_view wanted) {
  if (node.blank() || (node.is(Kind::scalar) && trim(node.text).empty())) {
    return bad_input(cat(shown(node.key), " is empty; it takes ", wanted), node.place);
  }
  const std::string found = node.is(Kind::scalar) ? shown(node.text) : node.is(Kind::list) ? "a list" : "a mapping";
  return bad_input(cat(shown(node.key), " takes ", wanted, ", not ", found), node.place);
}

std::unexpected<Error> unknown_key(const Node& map, const Node& member, Words known) {
  const std::vector<std::string> names(known.begin(), known.end());
  // In {sql: round(a, 2)} the comma ends the text, and what follows it becomes a key with no value.
  const bool follows_on_line = &member != map.children.data() && (&member - 1)->place.line == member.place.line;
  if (member.blank() && follows_on_line && nearest(member.key, names).empty()) {
    return bad_input(cat("unknown key ", shown(member.key), "; between { and }, text with a comma needs quotes"),
                     member.place);
  }
  return unknown("key", member.key, member.place, names, map.key.empty() ? "" : cat("under ", shown(map.key)));
}

bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, lower(word));
}

}  // namespace

std::unexpected<Error> unknown(std::string_view kind, std::string_view name, const Place& place,
                               std::span<const std::string> candidates, std::string_view where) {
  std::string message = cat("unknown ", kind, ' ', shown(name), where.empty() ? "" : " ", where);
  auto near = nearest(name, candidates);
  if (near.empty() && !candidates.empty() && candidates.size() <= few) {
    message += cat("; expected ", list_of(candidates, "or"));
  }
  return bad_input(std::move(message), place, std::move(near));
}

Status check_keys(const Node& node, Words known) {
  if (!node.blank() && !node.is(Kind::map)) {
    return wrong_shape(node, cat("a mapping, such as {", known.front(), ": …}"));
  }
  for (const Node& member : node.children) {
    if (!std::ranges::contains(known, member.key)) return unknown_key(node, member, known);
  }
  return {};
}

Result<const Node*> required(const Node& node, std::string_view key, std::string_view owner) {
  if (!node[key].given()) return bad_input(cat(owner, " needs ", in_quotes(key)), node.place);
  return &node[key];
}

Result<const Node*> sole_member(const Node& node, Words only) {
  TRY(check_keys(node, only));
  return required(node, only.front(), shown(node.key));
}

Result<std::span<const Node>> entries(const Node& node) {
  const bool empty_list = node.is(Kind::list) && node.children.empty();
  if (!node.blank() && !node.is(Kind::map) && !empty_list) return wrong_shape(node, "a mapping by name");
  return node.children;
}

Result<std::span<const Node>> named_entries(const Node& node) {
  std::map<std::string, const Node*> seen;
  for (const Node& entry : TRY(entries(node))) {
    if (trim(entry.key).empty()) return bad_input(cat("a name under ", shown(node.key), " is empty"), entry.place);
    const auto [first, is_new] = seen.emplace(lower(entry.key), &entry);
    if (is_new) continue;
    return bad_input(cat(shown(entry.key), " differs only in case from ", shown(first->second->key), " on line ",
                         first->second->place.line),
                     entry.place);
  }
  return node.children;
}

std::span<const Node> items(const Node& node) {
  const bool empty_map = node.is(Kind::map) && node.children.empty();
  if (node.blank() || node.is(Kind::list) || empty_map) return node.children;
  return {&node, 1};
}

Result<std::string> text_of(const Node& node) {
  if (!node.is(Kind::scalar) || trim(node.text).empty()) return wrong_shape(node, "text");
  if (node.text.contains('\0')) return bad_input(cat(shown(node.key), " holds a NUL character"), node.place);
  return std::string(trim(node.text));
}

Result<std::string> prose_of(const Node& node) {
  if (node.blank() || (node.is(Kind::scalar) && trim(node.text).empty())) return "";
  return text_of(node);
}

Result<std::vector<std::string>> texts_of(const Node& node) {
  std::vector<std::string> texts;
  for (const Node& item : items(node)) texts.push_back(TRY(text_of(item)));
  return texts;
}

Result<Named> named_of(const Node& node) {
  Named named{.name = node.key, .place = node.place};
  named.description = TRY(prose_of(node["description"]));
  named.synonyms = TRY(texts_of(node["synonyms"]));
  return named;
}

Result<bool> flag_or(const Node& node, bool fallback) {
  if (!node.given()) return fallback;
  if (among(node.text, {"true", "yes", "on"})) return true;
  if (among(node.text, {"false", "no", "off"})) return false;
  return wrong_shape(node, "true or false");
}

Result<std::int64_t> integer_or(const Node& node, std::int64_t fallback, std::int64_t least, std::int64_t most) {
  if (!node.given()) return fallback;
  const auto number = parse_integer(replace_all(node.text, "_", ""));
  if (number && *number >= least && *number <= most) return *number;
  return wrong_shape(node, cat("a whole number from ", least, " to ", most));
}

Result<std::size_t> choice_of(const Node& node, Words choices) {
  const auto found = std::ranges::find(choices, lower(node.text));
  if (found != choices.end()) return found - choices.begin();
  const std::vector<std::string> names(choices.begin(), choices.end());
  auto mistake = wrong_shape(node, list_of(names, "or"));
  if (!node.text.empty()) mistake.error().suggestions = nearest(node.text, names, 1);
  return mistake;
}

}  // namespace martlet::mart
