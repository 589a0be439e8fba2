#include "db/files/layout.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"
#include "db/files/evidence.h"

namespace martlet::db::files {
namespace {

constexpr std::size_t sample_rows = 200;
constexpr std::size_t most_title_rows = 30;

using Rows = std::span<const SavedRecord>;

std::string_view text_at(const Record& row, std::size_t column) {
  return column < row.cells.size() ? unpadded(row.cells[column].text) : std::string_view();
}

bool is_year(std::string_view text) {
  const auto number = parse_integer(text);
  return number && *number >= 1800 && *number <= 2200;
}

Result<std::vector<SavedRecord>> read_sample(RecordReader& reader, std::int64_t from_line) {
  std::vector<SavedRecord> rows;
  Record record;
  while (rows.size() < sample_rows && TRY(reader.next(record))) {
    if (record.line >= from_line && !first_filled(record).empty()) rows.emplace_back(record);
  }
  return rows;
}

// The commonest of the rows' measures, and of those the largest.
template <class Measure>
std::size_t commonest(Rows rows, Measure measure) {
  std::map<std::size_t, int> counts;
  for (const SavedRecord& row : rows) ++counts[measure(*row)];
  std::pair<int, std::size_t> best;
  for (const auto& [value, count] : counts) best = std::max(best, {count, value});
  return best.second;
}

class HeaderFinder {
 public:
  HeaderFinder(Rows rows, const ReadOptions& options) : rows_(rows), options_(options) {}

  // The header's index, or that of the first row of values if there is no header.
  [[nodiscard]] std::size_t first_of_table() const {
    const std::size_t limit = std::min(rows_.size(), most_title_rows + 1);
    std::size_t index = 0;
    while (index < limit && is_sparse(index)) ++index;
    if (index == limit) return 0;
    if (names_groups(index)) return index + 1;
    if (index == 0 || !is_values(index)) return index;
    // Values cannot be the header, so the row above is one, unless it stands apart as a title.
    return before_blank(index - 1) && filled_cells(*rows_[index - 1]) == 1 ? index : index - 1;
  }

  // Whether the row has the types of those below it. Years may head columns of other numbers.
  [[nodiscard]] bool is_values(std::size_t index) const {
    bool matches = false;
    for (std::size_t column = 0; column < rows_[index]->cells.size(); ++column) {
      const std::string_view text = text_at(*rows_[index], column);
      const Facts below = readings_below(index, column);
      if (text.empty() || below == 0 || may_mean_null(text, options_)) continue;
      if ((readings_of({text}, options_) & below) == 0) return false;
      matches = matches || !is_year(text) || is_year(text_at(*rows_[index + 1], column));
    }
    return matches;
  }

  // Short words over columns of numbers or dates, and nothing but brackets over the others: "", "kg", "(EUR)".
  [[nodiscard]] bool is_units(std::size_t index) const {
    constexpr std::size_t longest_unit = 16;
    if (index + 1 >= rows_.size() || rows_[index]->cells.size() < 2) return false;
    bool heads_values = false;
    for (std::size_t column = 0; column < rows_[index]->cells.size(); ++column) {
      const std::string_view text = text_at(*rows_[index], column);
      if (text.empty() || may_mean_null(text, options_)) continue;
      const bool over_values = readings_below(index, column) != 0;
      const bool bracketed = text.starts_with('(') || text.starts_with('[');
      if (text.size() > longest_unit || std::ranges::any_of(text, is_digit) || readings_of({text}, options_) != 0)
        return false;
      if (!over_values && !bracketed) return false;
      heads_values = heads_values || over_values;
    }
    return heads_values;
  }

 private:
  [[nodiscard]] bool before_blank(std::size_t index) const {
    return index + 1 < rows_.size() && rows_[index + 1]->line > rows_[index]->line + 1;
  }

  // The end of the unbroken run of rows from `index` that hold no more than a label and its value.
  [[nodiscard]] std::size_t last_detail(std::size_t index) const {
    const auto is_detail = [&](std::size_t at) { return at < rows_.size() && filled_cells(*rows_[at]) <= 2; };
    while (is_detail(index) && is_detail(index + 1) && !before_blank(index)) ++index;
    return index;
  }

  [[nodiscard]] std::size_t fullest_below(std::size_t index) const {
    std::size_t most = 0;
    for (const SavedRecord& row : rows_.subspan(index + 1)) most = std::max(most, filled_cells(*row));
    return most;
  }

  // A title, a comment or a line such as "Exported: today".
  [[nodiscard]] bool is_sparse(std::size_t index) const {
    const Record& row = *rows_[index];
    const std::size_t filled = filled_cells(row);
    const std::string_view first = first_filled(row);
    if (index + 1 == rows_.size()) return false;
    if (first.starts_with("```") || (first.ends_with(':') && filled <= 2)) return true;
    if (names_types_below(index) && !is_names(index + 1) && filled > 1) return false;
    const bool is_index_header = row.cells.size() == 2 && text_at(row, 0).empty();
    const std::size_t width =
        commonest(rows_.subspan(index + 1), [](const Record& below) { return below.cells.size(); });
    const bool stands_apart =
        before_blank(last_detail(index)) || first.starts_with('#') || row.cells.size() + 1 < width;
    const std::size_t fullest = fullest_below(index);
    if (fullest == 1) return filled == 1 && before_blank(index) && names_types_below(index + 1);
    return !is_index_header && (filled * 2 <= fullest || (filled < fullest && stands_apart));
  }

  // A row such as "Customer,,Order," over the real names.
  [[nodiscard]] bool names_groups(std::size_t index) const {
    if (index + 2 >= rows_.size() || filled_cells(*rows_[index]) >= filled_cells(*rows_[index + 1])) return false;
    return is_names(index) && is_names(index + 1) && names_types_below(index + 1);
  }

  [[nodiscard]] bool is_names(std::size_t index) const {
    return std::ranges::none_of(rows_[index]->cells,
                                [&](const Cell& cell) { return readings_of(cell, options_) != 0; });
  }

  [[nodiscard]] bool names_types_below(std::size_t index) const {
    for (std::size_t column = 0; column < rows_[index]->cells.size(); ++column) {
      const std::string_view text = text_at(*rows_[index], column);
      if (text.empty() || may_mean_null(text, options_) || readings_of({text}, options_) != 0) continue;
      if (readings_below(index, column) != 0) return true;
    }
    return false;
  }

  // The readings that the next few values of a column share.
  [[nodiscard]] Facts readings_below(std::size_t index, std::size_t column) const {
    constexpr std::size_t enough_rows = 20;
    Evidence evidence(options_);
    // The last row may be one of totals.
    const std::size_t end = std::min(rows_.size() - (index + 2 < rows_.size() ? 1 : 0), index + 1 + enough_rows);
    for (std::size_t below = index + 1; below < end; ++below) evidence.add({text_at(*rows_[below], column)}, {}, 0);
    return evidence.shared_facts() & fact::typed;
  }

  Rows rows_;
  const ReadOptions& options_;
};

// Some programs end each row with a delimiter, but not the header; others, the header alone.
std::size_t width_of(const Layout& layout, Rows body) {
  if (body.empty()) return layout.header.size();
  const std::size_t usual = commonest(body, [](const Record& row) { return row.cells.size(); });
  if (layout.header.empty()) return usual;
  const auto is_blank_from = [](const auto& items, std::size_t start, auto text) {
    return std::all_of(items.begin() + start, items.end(), [&](const auto& item) { return text(item).empty(); });
  };
  if (usual <= layout.header.size()) {
    return is_blank_from(layout.header, usual, std::identity()) ? usual : layout.header.size();
  }
  const bool extra_is_blank = std::ranges::all_of(body, [&](const SavedRecord& row) {
    if (row->cells.size() < layout.header.size()) return true;
    return row->cells.size() == usual &&
           is_blank_from(row->cells, layout.header.size(), [](const Cell& cell) { return unpadded(cell.text); });
  });
  return extra_is_blank ? usual : layout.header.size();
}

void take_header(Layout& layout, Rows& rows) {
  for (const Cell& cell : rows.front()->cells) layout.header.emplace_back(unpadded(cell.text));
  layout.header_line = rows.front()->line;
  layout.first_line = layout.header_line + 1;
  rows = rows.subspan(1);
}

// Leaves `rows` at the first row of values.
Layout guess_header(Rows& rows, const std::string& file, const ReadOptions& options, const Remark& remark) {
  const HeaderFinder finder(rows, options);
  const std::size_t index = finder.first_of_table();
  const std::int64_t first_line = rows.front()->line;
  if (index > 0) {
    remark(place_at(file, first_line),
           cat("skipped ", counted(static_cast<std::int64_t>(index), "row"), " above the table, from ",
               shown(first_filled(*rows.front())), "; if the header is here, ", how_to_set("header", cat(first_line))));
  }
  rows = rows.subspan(index);
  Layout layout{.first_line = rows.front()->line};
  if (finder.is_values(index)) {
    remark(place_at(file, layout.first_line),
           cat("this row holds values, so the columns are named column_1 and so on; if it is the header, ",
               how_to_set("header", cat(layout.first_line))));
    return layout;
  }
  take_header(layout, rows);
  if (finder.is_units(index + 1)) {
    remark(place_at(file, rows.front()->line),
           cat("skipped a row of units, such as ", shown(first_filled(*rows.front())), "; to keep it, ",
               how_to_set("header", cat(layout.header_line))));
    layout.first_line = rows.front()->line + 1;
    rows = rows.subspan(1);
  }
  return layout;
}

}  // namespace

Result<std::optional<Layout>> find_layout(RecordReader& reader, const std::string& file, const ReadOptions& options,
                                          const Remark& remark) {
  if (reader.traits().keys) {
    Record record;
    return TRY(reader.next(record)) ? std::optional(Layout()) : std::nullopt;
  }
  const std::int64_t header_line = options.header_line.value_or(0);
  const std::vector<SavedRecord> sample = TRY(read_sample(reader, header_line));
  if (header_line > 0 && (sample.empty() || sample.front()->line != header_line)) {
    return bad_input("the setting header names this line, but no row starts on it", place_at(file, header_line));
  }
  if (sample.empty()) return std::nullopt;
  Rows rows = sample;
  Layout layout = options.header_line ? Layout() : guess_header(rows, file, options, remark);
  if (header_line > 0) take_header(layout, rows);
  if (reader.traits().delimiter == '\0') return layout;
  layout.width = width_of(layout, rows);
  const auto fitting = std::ranges::count(rows, layout.width, [](const SavedRecord& row) { return row->cells.size(); });
  layout.regular = fitting * 5 >= std::ssize(rows) * 4;
  return layout;
}

BodyReader::BodyReader(RecordReader& reader, const Layout& layout)
    : reader_(reader),
      layout_(layout),
      keyed_(reader.traits().keys.has_value()),
      omits_blank_rows_(reader.traits().delimiter == '\0') {}

Result<bool> BodyReader::next(Record& record) {
  follows_blank_ = false;
  while (TRY(reader_.next(record))) {
    if (omits_blank_rows_) follows_blank_ = record.line > std::exchange(last_line_, record.line) + 1;
    if (record.line > layout_.last_line) break;
    if (record.line < layout_.first_line || std::ranges::binary_search(layout_.subtotal_lines, record.line)) continue;
    if (keyed_) return true;
    if (first_filled(record).empty()) {
      follows_blank_ = true;
      blanks_.add(record.line);
    } else if (repeats_header(record)) {
      headers_.add(record.line);
    } else {
      return true;
    }
  }
  return false;
}

// In a single column, a value may well be the column's name.
bool BodyReader::repeats_header(const Record& record) const {
  const auto text = [](const Cell& cell) { return unpadded(cell.text); };
  return layout_.header.size() > 1 && std::ranges::equal(record.cells, layout_.header, {}, text);
}

bool BodyReader::report(const std::string& file, const Remark& remark) const {
  if (blanks_.count > 0) remark(place_at(file, blanks_.first_line), "skipped " + counted(blanks_.count, "empty row"));
  if (headers_.count > 0) {
    remark(place_at(file, headers_.first_line), cat("skipped ", counted(headers_.count, "repeat"), " of the header"));
  }
  const auto& subtotals = layout_.subtotal_lines;
  if (!subtotals.empty()) {
    remark(place_at(file, subtotals.front()), cat("skipped ", counted(std::ssize(subtotals), "row"),
                                                  " of subtotals; if that is data, ", how_to_set("totals", "keep")));
  }
  return blanks_.count + headers_.count > 0 || !subtotals.empty();
}

}  // namespace martlet::db::files
