// The parser says where a node starts. Where it ends is read from the indentation.
#include "profile/output/yaml_text.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::profile {
namespace {

std::size_t indentation(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

// Where a line's comment starts, with the spaces before it; else its end.
std::size_t end_of_content(std::string_view line) {
  char quote = 0;
  std::size_t end = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool opens = end == 0 || std::string_view("[{,:-").contains(line[end - 1]);
    if (quote == 0 && c == '#' && (at == 0 || line[at - 1] == ' ')) break;
    if (quote == '"' && c == '\\') {
      ++at;
    } else if (quote == '\'' && line.substr(at, 2) == "''") {
      at += 1;
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && opens && (c == '"' || c == '\'')) {
      quote = c;
    }
    if (c != ' ') end = std::min(at + 1, line.size());
  }
  return end;
}

}  // namespace

YamlText::YamlText(const std::vector<std::string>& lines, std::string path) : path_(std::move(path)) {
  for (const std::string& line : lines) lines_.push_back({line});
}

std::string YamlText::text() const {
  std::string out;
  for (const TextLine& line : lines_) out += line.text + '\n';
  return out;
}

bool YamlText::starts_line(const Node& node) const {
  if (node.place.line < 1 || std::cmp_greater(node.place.line, lines_.size())) return false;
  const std::string_view before =
      trim(std::string_view(lines_[node.place.line - 1].text).substr(0, node.place.column - 1));
  return before.empty() || before == "-";
}

std::size_t YamlText::indent_of(const Node& node) const { return indentation(lines_[node.place.line - 1].text); }

std::size_t YamlText::last_line(const Node& node) const {
  const std::size_t indent = indent_of(node);
  std::size_t last = node.place.line - 1;
  const bool is_item = lines_[last].text[indent] == '-';
  for (std::size_t next = last + 1; next < lines_.size(); ++next) {
    const std::string_view content = trim(lines_[next].text);
    if (content.empty()) continue;
    const std::size_t depth = indentation(lines_[next].text);
    const bool continues = content[0] == ']' || content[0] == '}' || (!is_item && content.starts_with("- "));
    if (depth > indent || (depth == indent && continues)) {
      last = next;
    } else if (content[0] != '#') {
      break;
    }
  }
  return last;
}

const YamlText::Node* YamlText::child_at(const Node& parent, int line) const {
  const auto found = std::ranges::find_if(parent.children, [&](const Node& child) {
    return starts_line(child) && child.place.line <= line && std::cmp_less_equal(line - 1, last_line(child));
  });
  return found == parent.children.end() ? nullptr : &*found;
}

bool YamlText::comment_out(const Node& node) {
  if (!starts_line(node)) return false;
  const std::size_t indent = indent_of(node);
  const std::size_t last = last_line(node);
  for (std::size_t line = node.place.line - 1; line <= last; ++line) {
    std::string& text = lines_[line].text;
    if (!trim(text).empty()) text.insert(std::min(indent, indentation(text)), "# ");
  }
  return true;
}

void YamlText::add_after(std::size_t line, const Entry& entry, std::size_t indent, bool commented_out) {
  for (Line& added : lines_of(entry, indent, commented_out)) lines_[line].waiting.push_back(std::move(added.text));
}

bool YamlText::add_children(const Node& parent, const std::vector<Entry>& entries, bool commented_out) {
  if (!starts_line(parent)) return false;
  std::string& head = lines_[parent.place.line - 1].text;
  const std::size_t end = end_of_content(head);
  const std::string_view content = std::string_view(head).substr(0, end);
  if (content.ends_with(": {}") || content.ends_with(": []")) {
    head.erase(end - 3, 3);
  } else if (!content.ends_with(':') || (!parent.children.empty() && !starts_line(parent.children.front()))) {
    return false;
  }
  const std::size_t indent = parent.children.empty() ? indent_of(parent) + 2 : indent_of(parent.children.front());
  for (const Entry& entry : entries) add_after(last_line(parent), entry, indent, commented_out);
  return true;
}

bool YamlText::replace_value(const Node& node, const std::string& value) {
  if (!starts_line(node) || std::cmp_not_equal(last_line(node), node.place.line - 1)) return false;
  std::string& line = lines_[node.place.line - 1].text;
  line = cat(line.substr(0, line.find(':')), ": ", value, line.substr(end_of_content(line)));
  return true;
}

bool YamlText::add_values(const Node& node, const std::vector<std::string>& values) {
  if (node.children.empty()) return false;
  const bool is_map = node.is(Node::Kind::map);
  std::vector<Entry> entries;
  std::string inline_text;
  for (const std::string& value : values) {
    entries.push_back(is_map ? Entry{value, "[]"} : Entry{"", yaml_scalar(value)});
    inline_text += cat(yaml_scalar(value), is_map ? ": []" : "", ", ");
  }
  // In brackets they go first, since the parser tells where an item starts and not where it ends.
  const Place& first = node.children.front().place;
  if (first.line < node.place.line) return false;  // an alias
  std::string& line = lines_[first.line - 1].text;
  const std::string_view before = trim(std::string_view(line).substr(0, first.column - 1));
  if (!before.ends_with('[') && !before.ends_with('{')) return add_children(node, entries, false);
  line.insert(first.column - 1, inline_text);
  return true;
}

void YamlText::add_section(const Node& root, const Entry& section, bool commented_out) {
  std::size_t last = 0;
  for (const Node& child : root.children) last = std::max(last, last_line(child));
  lines_[last].waiting.emplace_back();
  add_after(last, section, indent_of(root.children.front()), commented_out);
}

void YamlText::commit() {
  std::vector<TextLine> lines;
  for (TextLine& line : lines_) {
    lines.push_back({std::move(line.text), line.added});
    for (std::string& text : line.waiting) lines.push_back({std::move(text), true});
  }
  lines_ = std::move(lines);
}

}  // namespace martlet::profile
