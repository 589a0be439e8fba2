#include "retrieval/index/headings.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace martlet::retrieval {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t deepest_level = 6;
constexpr std::size_t shortest_fence = 3;
constexpr std::size_t longest_underlined = 160;

std::size_t run_of(std::string_view text, char mark) { return std::min(text.find_first_not_of(mark), text.size()); }
bool is_indented_code(std::string_view line) { return line.starts_with("    ") || line.starts_with('\t'); }
bool is_all(std::string_view text, char mark) { return !text.empty() && run_of(text, mark) == text.size(); }

std::string_view unwrapped(std::string_view text, std::string_view marks) {
  while (text.size() > 2 && marks.contains(text.front()) && text.back() == text.front()) {
    text = text.substr(1, text.size() - 2);
  }
  return text;
}

std::string plain_heading(std::string_view text) {
  text = trim(text);
  if (const std::size_t anchor = text.rfind("{#"); anchor != none && text.ends_with('}')) text = text.substr(0, anchor);
  const std::string plain = replace_all(replace_all(replace_all(text, "**", ""), "\\.", "."), "\u00A0", " ");
  return one_line(unwrapped(trim(plain), "*_"));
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

// A line of dashes under a list, a quotation or a table is a rule, not the underline of a heading.
bool opens_container(std::string_view line) {
  return line.starts_with('>') || line.starts_with('|') || line.starts_with("- ") || line.starts_with("* ") ||
         line.starts_with("+ ");
}

class Reader {
 public:
  void read(std::string_view line) {
    if (!fence_.empty()) {
      if (trim(line).starts_with(fence_) && is_all(trim(line), fence_[0])) fence_.clear();
      keep(line);
    } else if (const std::string shown = without_comments(line); shown == line || !trim(shown).empty()) {
      read_prose(shown);
    }
  }

  std::vector<Block> blocks() && { return std::move(blocks_); }

 private:
  void keep(std::string_view line) { blocks_.back().text += cat(line, '\n'); }

  void open_block(std::size_t level, std::string heading) {
    blocks_.push_back({static_cast<int>(level), std::move(heading), ""});
    end_paragraph();
  }

  void end_paragraph() {
    paragraph_ = none;
    in_container_ = false;
  }

  // A rule that its author has commented out must not be quoted as if it held.
  std::string without_comments(std::string_view line) {
    std::string shown;
    bool in_code = false;
    // A comment that opens within a line counts only if it closes there, or a stray mark would swallow the document.
    const std::size_t start = line.find_first_not_of(" \t");
    const std::size_t last_close = line.contains("-->") ? line.rfind("-->") : 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (in_comment_) {
        in_comment_ = !line.substr(at).starts_with("-->");
        if (!in_comment_) at += 2;
      } else if (!in_code && line.substr(at).starts_with("<!--") && (at == start || at < last_close)) {
        in_comment_ = true;
      } else {
        in_code = in_code != (line[at] == '`');
        shown += line[at];
      }
    }
    return shown;
  }

  void read_prose(std::string_view line) {
    const std::string_view content = trim(line);
    if (!is_indented_code(line) && (read_hash_heading(content) || read_underline(content))) return;
    if (content.empty() || opens_fence(content) || is_all(content, '-') || is_all(content, '*')) {
      end_paragraph();
    } else if (opens_container(content)) {
      paragraph_ = none;
      in_container_ = true;
    } else if (paragraph_ == none && !in_container_ && !is_indented_code(line)) {
      paragraph_ = blocks_.back().text.size();
    }
    keep(line);
  }

  bool opens_fence(std::string_view content) {
    const std::size_t length = std::max(run_of(content, '`'), run_of(content, '~'));
    if (length < shortest_fence || (content[0] == '`' && content.substr(length).contains('`'))) return false;
    fence_ = content.substr(0, length);
    return true;
  }

  bool read_hash_heading(std::string_view content) {
    const std::size_t level = run_of(content, '#');
    std::string_view rest = content.substr(level);
    const bool spaced = rest.empty() || rest[0] == ' ' || rest[0] == '\t' || rest.starts_with("\u00A0");
    if (level == 0 || level > deepest_level || !spaced) return false;
    const std::size_t last = rest.find_last_not_of('#');
    if (last != none && rest[last] == ' ') rest = rest.substr(0, last);
    open_block(level, plain_heading(rest));
    return true;
  }

  bool read_underline(std::string_view content) {
    if (paragraph_ == none || !(is_all(content, '=') || is_all(content, '-'))) return false;
    std::string& text = blocks_.back().text;
    const std::string_view above = trim(std::string_view(text).substr(paragraph_));
    // People put a rule straight under a paragraph, too. Taking that for a heading would lose its text.
    if (above.contains('\n') || above.ends_with('.') || above.size() > longest_underlined) return false;
    std::string heading = plain_heading(above);
    text.resize(paragraph_);
    open_block(content[0] == '=' ? 1 : 2, std::move(heading));
    return true;
  }

  std::vector<Block> blocks_{1};
  std::string fence_;             // the marks that opened the code being read
  std::size_t paragraph_ = none;  // where the open paragraph starts in its block's text
  bool in_container_ = false;
  bool in_comment_ = false;
};

}  // namespace

Blocks read_blocks(std::string_view text) {
  const std::vector<std::string> lines = split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), '\n');
  Blocks read;
  Reader reader;
  for (const std::string& line : take_front_matter(lines, read.title)) reader.read(line);
  read.blocks = std::move(reader).blocks();
  return read;
}

}  // namespace martlet::retrieval
