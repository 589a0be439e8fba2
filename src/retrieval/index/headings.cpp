#include "retrieval/index/headings.h"

#include <cmark-gfm-extension_api.h>

#include <algorithm>
#include <memory>
#include <span>

#include "base/text.h"

// Its own header includes a config.h that the library does not install.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace martlet::retrieval {
namespace {

constexpr std::size_t none = std::string_view::npos;

constexpr std::size_t longest_underlined = 160;

std::string_view unwrapped(std::string_view text, std::string_view marks) {
  while (text.size() > 2 && marks.contains(text.front()) && text.back() == text.front()) {
    text = text.substr(1, text.size() - 2);
  }
  return text;
}

// `key: value` in YAML, and `key = value` in TOML.
bool is_setting(std::string_view line) {
  const std::size_t end = line.find_first_of(":=");
  return end != none && end > 0 && !trim(line.substr(0, end)).contains(' ');
}

// Gives the lines after the front matter. A document may also open with a plain rule, which no setting follows.
std::span<const std::string> take_front_matter(std::span<const std::string> lines, std::string& title) {
  const std::string_view mark = lines.empty() ? "" : trim(lines[0]);
  if (mark != "---" && mark != "+++") return lines;
  const auto rest = lines.subspan(1);
  const auto end = std::ranges::find_if(rest, [&](const auto& line) { return trim(line) == mark || line == "..."; });
  const auto first =
      std::find_if(rest.begin(), end, [](const auto& line) { return !trim(line).empty() && !line.starts_with('#'); });
  if (end == rest.end() || first == end || !is_setting(*first)) return lines;
  for (const std::string_view line : std::span(first, end)) {
    const std::size_t sign = line.find_first_of(":=");
    if (sign == none || line.starts_with(' ') || !iequals(trim(line.substr(0, sign)), "title")) continue;
    title = one_line(unwrapped(trim(line.substr(sign + 1)), "\"'"));
  }
  return {end + 1, rest.end()};
}

using Tree = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

Tree parse(const std::string& text) {
  [[maybe_unused]] static const bool once = (cmark_gfm_core_extensions_ensure_registered(), true);
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                      cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

void for_each_node(cmark_node* root, const auto& visit) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root), cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) visit(cmark_iter_get_node(walk.get()));
  }
}

// Without its markup, or an anchor such as {#menu}.
std::string plain_heading(cmark_node* heading) {
  std::string text;
  for_each_node(heading, [&](cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE) text += cmark_node_get_literal(node);
    if (type == CMARK_NODE_SOFTBREAK) text += '\n';
  });
  if (const std::size_t anchor = text.rfind("{#"); anchor != none && text.ends_with('}')) text.resize(anchor);
  return std::string(trim(text));
}

// A rule that its author has commented out must not be quoted as if it held.
std::string without_comments(const std::string& text) {
  if (!text.contains("<!--")) return text;
  std::vector<std::size_t> line_starts{0};
  for (std::size_t at = text.find('\n'); at != none; at = text.find('\n', at + 1)) line_starts.push_back(at + 1);
  std::string kept;
  std::size_t copied = 0;
  for_each_node(parse(text).get(), [&](cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type != CMARK_NODE_HTML_BLOCK && type != CMARK_NODE_HTML_INLINE) return;
    const std::string_view html = cmark_node_get_literal(node);
    const std::size_t line = std::clamp<std::size_t>(cmark_node_get_start_line(node), 1, line_starts.size()) - 1;
    for (std::size_t at = html.find("<!--"); at != none;
         at = html.find("<!--", std::min(html.find("-->", at), html.size()))) {
      const std::size_t begin =
          text.find(html.substr(at, html.find_first_of(">\n", at) - at), std::max(copied, line_starts[line]));
      if (begin == none) return;
      const std::size_t end = std::min(text.find("-->", begin), text.size() - 3) + 3;
      const bool whole_lines = (begin == 0 || text[begin - 1] == '\n') && end < text.size() && text[end] == '\n';
      kept += text.substr(copied, begin - copied);
      copied = whole_lines ? end + 1 : end;
    }
  });
  return kept + text.substr(copied);
}

}  // namespace

Blocks read_blocks(std::string_view text) {
  Blocks read{.blocks{1}};
  const std::vector<std::string> written = split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), '\n');
  // Word processors put a no-break space after a heading's mark.
  const std::string body =
      without_comments(replace_all(join(take_front_matter(written, read.title), "\n"), "#\u00A0", "# "));
  const std::vector<std::string> lines = split(body, '\n');
  std::size_t line = 0;
  const auto keep_until = [&](std::size_t end) {
    for (; line < std::min(end, lines.size()); ++line) read.blocks.back().text += lines[line] + '\n';
  };
  const Tree tree = parse(body);
  for (cmark_node* node = cmark_node_first_child(tree.get()); node != nullptr; node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_HEADING) continue;
    const std::size_t first = cmark_node_get_start_line(node) - 1;
    const std::string heading = plain_heading(node);
    const std::string_view source = trim(lines.at(first));
    const std::size_t marks = std::min(source.find_first_not_of('#'), source.size());
    const bool underlined = marks == 0 || (marks < source.size() && source[marks] != ' ' && source[marks] != '\t');
    // People put a rule straight under a paragraph, too. Taking that for a heading would lose its text.
    if (underlined && (heading.contains('\n') || heading.ends_with('.') || heading.starts_with('|') ||
                       heading.size() > longest_underlined))
      continue;
    keep_until(first);
    line += underlined ? 2 : 1;
    read.blocks.push_back({cmark_node_get_heading_level(node), one_line(replace_all(heading, "\u00A0", " ")), ""});
  }
  keep_until(lines.size());
  return read;
}

}  // namespace martlet::retrieval
