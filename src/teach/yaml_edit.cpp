#include "teach/yaml_edit.h"

#include <algorithm>

#include "base/text.h"
#include "loading/mart.h"
#include "profile/output/yaml_text.h"

namespace martlet::teach {
namespace {

using Node = mart::yaml::Node;

std::vector<std::string> lines_in(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return split(text, '\n');
}

std::size_t past_quotes(std::string_view text, std::size_t at) {
  const char quote = text[at];
  for (++at; at < text.size(); ++at) {
    if ((quote == '"' && text[at] == '\\') || (quote == '\'' && text.substr(at, 2) == "''")) {
      ++at;
    } else if (text[at] == quote) {
      break;
    }
  }
  return at + 1;
}

std::size_t past_blanks(std::string_view text, std::size_t at) {
  while ((at = std::min(text.find_first_not_of(" \t\n", at), text.size())) < text.size() && text[at] == '#')
    at = std::min(text.find('\n', at), text.size());
  return at;
}

std::size_t offset_of(std::string_view text, const Place& place) {
  std::size_t at = 0;
  for (int line = 1; line < place.line; ++line) at = text.find('\n', at) + 1;
  return at + std::max(place.column, 1) - 1;
}

std::size_t value_start(std::string_view text, const Node& node) {
  std::size_t at = offset_of(text, node.place);
  if (node.key.empty()) return at;
  if (text[at] == '"' || text[at] == '\'') at = past_quotes(text, at);
  return past_blanks(text, text.find(':', at) + 1);
}

struct Brackets {
  std::size_t content_end = 0;  // past the last thing inside them
  std::size_t end = 0;
};

Brackets brackets_at(std::string_view text, std::size_t at) {
  std::size_t last = at;
  for (int depth = 0; (at = past_blanks(text, at)) < text.size(); last = at) {
    const char c = text[at];
    if ((c == ']' || c == '}') && --depth == 0) break;
    depth += c == '[' || c == '{' ? 1 : 0;
    const bool opens_text = (c == '"' || c == '\'') && std::string_view("[{,:").contains(text[last - 1]);
    at = opens_text ? past_quotes(text, at) : at + (text.substr(at + 1).starts_with('#') ? 2 : 1);
  }
  return {last, at + 1};
}

std::unexpected<Error> by_hand(const Node& node) {
  return bad_input(cat(in_quotes(node.key), " is written in a way that cannot be added to, so edit the file itself"),
                   node.place);
}

bool is_flow(std::string_view text, std::size_t start) {
  return start < text.size() && (text[start] == '{' || text[start] == '[');
}

// An entry with no key is an item of a list.
Result<std::string> added(std::string text, const Node& node, const profile::Entry& entry) {
  const std::size_t start = value_start(text, node);
  const std::string written = entry.key.empty() ? entry.value : cat(profile::yaml_scalar(entry.key), ": ", entry.value);
  if (!node.blank() && is_flow(text, start)) {
    const std::size_t end = brackets_at(text, start).content_end;
    return text.insert(end, cat(end == start + 1 ? "" : text[end - 1] == ',' ? " " : ", ", written));
  }
  if (node.is(Node::Kind::scalar) && entry.key.empty() && text.substr(start).starts_with(node.text))
    return text.replace(start, node.text.size(), cat('[', profile::yaml_scalar(node.text), ", ", written, ']'));
  profile::YamlText lines(lines_in(text), "");
  if (node.key.empty()) {
    lines.add_section(node, entry, false);
  } else if (!lines.add_children(node, {entry}, false)) {
    return by_hand(node);
  }
  lines.commit();
  return lines.text();
}

// The deepest node that the keys lead to, and how many of them led there.
std::pair<const Node*, std::size_t> deepest(const Node& root, const Keys& keys) {
  const Node* node = &root;
  std::size_t depth = 0;
  for (; depth < keys.size() && node->is(Node::Kind::map); ++depth) {
    const auto child =
        std::ranges::find_if(node->children, [&](const Node& one) { return iequals(one.key, keys[depth]); });
    if (child == node->children.end()) break;
    node = &*child;
  }
  return {node, depth};
}

Result<std::string> with_missing(const std::string& text, const Node& node, std::span<const std::string> keys,
                                 std::string value) {
  if (!node.is(Node::Kind::map) && !node.blank()) return by_hand(node);
  // A new section of a block file is a block too.
  const bool is_section = node.key.empty() && !is_flow(text, value_start(text, node)) && keys.size() == 2;
  if (is_section) return added(text, node, {.key = keys[0], .children = {{keys[1], value}}});
  for (std::size_t at = keys.size(); --at > 0;) value = cat('{', profile::yaml_scalar(keys[at]), ": ", value, '}');
  return added(text, node, {keys[0], value});
}

}  // namespace

Result<std::string> with_member(const std::string& text, const Keys& keys, const std::string& value) {
  const Node root = TRY(loading::parse_yaml(text, ""));
  const auto [node, depth] = deepest(root, keys);
  if (depth == keys.size()) return bad_input(cat("the mart has ", in_quotes(keys.back()), " already"));
  return with_missing(text, *node, std::span(keys).subspan(depth), value);
}

Result<std::string> with_item(const std::string& text, const Keys& keys, const std::string& item) {
  const Node root = TRY(loading::parse_yaml(text, ""));
  const auto [node, depth] = deepest(root, keys);
  if (depth == keys.size()) return added(text, *node, {"", item});
  if (keys.size() == 1 && !is_flow(text, value_start(text, root)))
    return added(text, root, {.key = keys[0], .children = {{"", item}}});
  return with_missing(text, *node, std::span(keys).subspan(depth), cat('[', item, ']'));
}

Result<std::string> with_list_as_mapping(const std::string& text, const Keys& keys) {
  const Node root = TRY(loading::parse_yaml(text, ""));
  const auto [node, depth] = deepest(root, keys);
  if (depth < keys.size() || !node->is(Node::Kind::list)) return text;
  std::vector<std::string> members;
  for (const Node& value : node->children) members.push_back(profile::yaml_scalar(value.text) + ": []");
  const std::size_t start = value_start(text, *node);
  if (is_flow(text, start)) {
    const std::size_t size = brackets_at(text, start).end - start;
    if (text.substr(start, size).contains(" #")) return by_hand(*node);
    return std::string(text).replace(start, size, cat('{', join(members, ", "), '}'));
  }
  std::vector<std::string> lines = lines_in(text);
  for (std::size_t i = 0; i < members.size(); ++i) {
    std::string& line = lines[node->children[i].place.line - 1];
    const std::size_t dash = line.find("- ");
    if (dash == std::string::npos) return by_hand(*node);
    const std::size_t comment = line.find(" #", node->children[i].quoted ? past_quotes(line, dash + 2) : dash);
    line = cat(line.substr(0, dash), "  ", members[i], comment == std::string::npos ? "" : line.substr(comment));
  }
  return join(lines, "\n") + '\n';
}

std::string diff_of(const std::string& before, const std::string& after) {
  constexpr std::size_t context = 2;
  const std::vector<std::string> old_lines = lines_in(before), new_lines = lines_in(after);
  const std::size_t head = std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin();
  std::size_t tail = 0;
  while (head + tail < std::min(old_lines.size(), new_lines.size()) &&
         old_lines.rbegin()[static_cast<std::ptrdiff_t>(tail)] == new_lines.rbegin()[static_cast<std::ptrdiff_t>(tail)])
    ++tail;
  const std::size_t first = head - std::min(head, context), kept = std::min(tail, context);
  std::string diff = cat("@@ -", first + 1, ',', old_lines.size() - tail + kept - first, " +", first + 1, ',',
                         new_lines.size() - tail + kept - first, " @@\n");
  const auto show = [&](char mark, const std::vector<std::string>& lines, std::size_t from, std::size_t to) {
    for (; from < to; ++from) diff += cat(mark, lines[from], '\n');
  };
  show(' ', old_lines, first, head);
  show('-', old_lines, head, old_lines.size() - tail);
  show('+', new_lines, head, new_lines.size() - tail);
  show(' ', old_lines, old_lines.size() - tail, old_lines.size() - tail + kept);
  return diff;
}

}  // namespace martlet::teach
