// The four formats of a result.
#include "cli/render/table.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace martlet::cli {
namespace {

using Line = std::vector<std::string>;

// A longer cell is printed whole, but does not push out every other row.
constexpr std::size_t max_padded_width = 80;

std::vector<std::string> format_names() { return {"table", "csv", "json", "md"}; }

// The header, then the rows.
std::vector<Line> cells_of(const ResultSet& result, std::string (*cell)(const Value&)) {
  std::vector<Line> lines(1);
  for (const std::string& column : result.columns) lines.back().push_back(cell(column));
  for (const Row& row : result.rows) {
    lines.emplace_back();
    for (const Value& value : row) lines.back().push_back(cell(value));
  }
  return lines;
}

std::string plain_cell(const Value& value) { return one_line(to_text(value)); }

bool is_word_character(char c) { return is_ascii_letter(c) || is_digit(c); }

std::string markdown_cell(const Value& value) {
  const std::string text = plain_cell(value);
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool in_word = i > 0 && is_word_character(text[i - 1]) && is_word_character(text[i + 1]);
    if (std::string_view("\\`*[]<>|&~$").contains(text[i]) || (text[i] == '_' && !in_word)) out += '\\';
    out += text[i];
  }
  return out;
}

// CSV can hold line breaks and tabs, but it is printed to terminals too.
std::string without_other_controls(std::string_view text) {
  std::string out;
  for (auto at = text.find_first_of("\t\r\n"); at != std::string_view::npos; at = text.find_first_of("\t\r\n")) {
    out += one_line(text.substr(0, at)) + text[at];
    text.remove_prefix(at + 1);
  }
  return out + one_line(text);
}

bool reads_as_formula(std::string_view text) {
  if (text.starts_with('-') && Decimal::parse(text)) return false;
  const std::string_view start = trim(text);
  return text.starts_with('\t') || text.starts_with('\r') ||
         (!start.empty() && std::string_view("=+-@").contains(start.front()));
}

std::string csv_cell(const Value& value) {
  if (is_null(value)) return "";
  std::string text = without_other_controls(to_text(value));
  if (reads_as_formula(text)) text.insert(0, "'");
  // Semicolons and tabs too, since some spreadsheets split at them and would start a new cell.
  const bool bare = !text.empty() && text.find_first_of(",;\"\t\r\n") == std::string::npos && trim(text) == text;
  return bare ? text : cat('"', replace_all(text, "\"", "\"\""), '"');
}

struct Layout {
  std::size_t width = 0;
  bool right = false;
};

std::vector<Layout> layout_of(const ResultSet& result, const std::vector<Line>& lines, std::size_t least) {
  std::vector<Layout> layouts(result.columns.size(), {.width = least});
  for (std::size_t i = 0; i < layouts.size(); ++i) {
    for (const Line& line : lines) {
      layouts[i].width = std::max(layouts[i].width, std::min(display_width(line[i]), max_padded_width));
    }
    const auto is_text = [&](const Row& row) { return !is_null(row[i]) && !to_double(row[i]); };
    const auto has_value = [&](const Row& row) { return !is_null(row[i]); };
    layouts[i].right = std::ranges::any_of(result.rows, has_value) && std::ranges::none_of(result.rows, is_text);
  }
  return layouts;
}

std::string aligned(Line line, const std::vector<Layout>& layouts, std::string_view separator) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::size_t gap = layouts[i].width - std::min(layouts[i].width, display_width(line[i]));
    line[i].insert(layouts[i].right ? 0 : line[i].size(), gap, ' ');
  }
  return join(line, separator);
}

std::string grid(const ResultSet& result, bool markdown) {
  auto lines = cells_of(result, markdown ? markdown_cell : plain_cell);
  const auto layouts = layout_of(result, lines, markdown ? 3 : 1);
  Line rule;
  for (const Layout& layout : layouts) {
    rule.emplace_back(layout.width, '-');
    if (markdown && layout.right) rule.back().back() = ':';
  }
  lines.insert(lines.begin() + 1, std::move(rule));
  std::string out;
  for (Line& line : lines) {
    const std::string text = aligned(std::move(line), layouts, markdown ? " | " : "  ");
    out += markdown ? cat("| ", text, " |\n") : text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
  }
  return out;
}

std::string csv(const ResultSet& result) {
  std::string out;
  for (const Line& line : cells_of(result, csv_cell)) out += join(line, ",") + '\n';
  return out;
}

std::string json(const ResultSet& result) {
  return Json::object({{"columns", result.columns}, {"rows", Json::of(result.rows)}, {"truncated", result.truncated}})
             .dump() +
         '\n';
}

}  // namespace

Option format_option() {
  return {.names = "--format", .value = "FORMAT", .help = "How to print the rows", .choices = format_names()};
}

TableFormat format_of(const Arguments& arguments) {
  const auto names = format_names();
  return static_cast<TableFormat>(std::ranges::find(names, arguments.text("--format").value_or("table")) -
                                  names.begin());
}

std::string render(const ResultSet& result, TableFormat format) {
  switch (format) {
    case TableFormat::table: return grid(result, false);
    case TableFormat::csv: return csv(result);
    case TableFormat::json: return json(result);
    case TableFormat::md: return grid(result, true);
  }
  std::unreachable();
}

std::string cut_notice(const ResultSet& result) {
  if (!result.truncated) return "";
  return result.rows.size() == 1 ? "the result was cut: only the first row is shown"
                                 : cat("the result was cut: only the first ", result.rows.size(), " rows are shown");
}

}  // namespace martlet::cli
