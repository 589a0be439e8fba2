#include "ingest/infer/header_finder.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"

namespace martlet::ingest {
namespace {

constexpr std::size_t most_title_rows = 30;

std::string_view text_at(const Record& row, std::size_t column) {
  return column < row.cells.size() ? unpadded(row.cells[column].text) : std::string_view();
}

bool is_year(std::string_view text) {
  const auto number = parse_integer(text);
  return number && *number >= 1800 && *number <= 2200;
}

// Its numbers are three years or more, in even steps.
bool counts_years(const Record& row) {
  std::vector<std::int64_t> years;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view text = text_at(row, column);
    if (!is_year(text) && parse_double(text)) return false;
    if (is_year(text)) years.push_back(*parse_integer(text));
  }
  if (years.size() < 3 || years[0] == years[1]) return false;
  return std::ranges::adjacent_find(years, [step = years[1] - years[0]](std::int64_t one, std::int64_t next) {
           return next - one != step;
         }) == years.end();
}

// Whether it has two years or more, and no other number.
bool lists_years(const Record& row) {
  int years = 0;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view text = text_at(row, column);
    if (!is_year(text) && parse_double(text)) return false;
    years += is_year(text) ? 1 : 0;
  }
  return years >= 2;
}

// Whether a cell of `one` is filled where that of `other` is blank.
bool fills_a_blank(const Record& one, const Record& other, bool with_a_year) {
  for (std::size_t column = 0; column < one.cells.size(); ++column) {
    const std::string_view text = text_at(one, column);
    if (text_at(other, column).empty() && (with_a_year ? is_year(text) : !text.empty())) return true;
  }
  return false;
}

// Survey tools put this under a question that has one answer.
bool is_placeholder(std::string_view text) { return iequals(text, "Response") || iequals(text, "Open-Ended Response"); }

// And some end the header with a row of their own ids, as JSON.
bool is_row_of_ids(const Record& row) {
  return std::ranges::all_of(row.cells, [](const Cell& cell) { return cell.text.starts_with("{\"ImportId\""); });
}

bool says_the_same(std::string_view one, std::string_view other) {
  return join(name_words(one), "") == join(name_words(other), "") && (!name_words(one).empty() || one == other);
}

}  // namespace

std::size_t usual_width(Rows rows) {
  std::map<std::size_t, int> counts;
  for (const SavedRecord& row : rows) ++counts[row->cells.size()];
  std::pair<int, std::size_t> best;
  for (const auto& [width, count] : counts) best = std::max(best, {count, width});
  return best.second;
}

std::vector<std::string> header_names(Rows header) {
  if (header.size() > 1 && is_row_of_ids(*header.back())) header = header.first(header.size() - 1);
  std::size_t width = 0;
  for (const SavedRecord& row : header) width = std::max(width, row->cells.size());
  std::vector<std::string> names(width);
  std::vector<std::string_view> headings(header.size());  // each row's, so far
  for (std::size_t column = 0; column < width; ++column) {
    bool has_own = false;
    for (std::size_t row = 0; row < header.size(); ++row) {
      const std::string_view text = text_at(*header[row], column);
      if (!text.empty() || has_own || row + 1 == header.size()) headings[row] = text;
      has_own = has_own || !text.empty();
    }
    std::string& name = names[column];
    for (const std::string_view part : has_own ? headings : std::vector<std::string_view>()) {
      if (name.empty()) {
        name = part;
      } else if (!part.empty() && !is_placeholder(part) && !says_the_same(name, part)) {
        name += cat(' ', part);
      }
    }
  }
  return names;
}

std::size_t HeaderFinder::first_of_table() const {
  const std::size_t limit = std::min(rows_.size(), most_title_rows + 1);
  std::size_t index = 0;
  while (index < limit && is_sparse(index)) ++index;
  if (index == limit) return 0;
  if (names_groups(index)) return index + 1;
  if (index == 0 || !is_values(index)) return index;
  // Values cannot be the header, so the row above is one, unless it stands apart as a title.
  return before_blank(index - 1) && filled_cells(*rows_[index - 1]) == 1 ? index : index - 1;
}

bool HeaderFinder::is_values(std::size_t index) const {
  if (counts_years(*rows_[index]) && (index + 1 == rows_.size() || !counts_years(*rows_[index + 1]))) return false;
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

bool HeaderFinder::is_units(std::size_t index) const {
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

bool HeaderFinder::before_blank(std::size_t index) const {
  return index + 1 < rows_.size() && rows_[index + 1]->line > rows_[index]->line + 1;
}

// The end of the unbroken run of rows from `index` that hold no more than a label and its value.
std::size_t HeaderFinder::last_detail(std::size_t index) const {
  const auto is_detail = [&](std::size_t at) { return at < rows_.size() && filled_cells(*rows_[at]) <= 2; };
  while (is_detail(index) && is_detail(index + 1) && !before_blank(index)) ++index;
  return index;
}

std::size_t HeaderFinder::fullest_below(std::size_t index) const {
  std::size_t most = 0;
  for (const SavedRecord& row : rows_.subspan(index + 1)) most = std::max(most, filled_cells(*row));
  return most;
}

// A title, a comment or a line such as "Exported: today".
bool HeaderFinder::is_sparse(std::size_t index) const {
  const Record& row = *rows_[index];
  const std::size_t filled = filled_cells(row);
  const std::string_view first = first_filled(row);
  if (index + 1 == rows_.size()) return false;
  if (first.starts_with("```") || (first.ends_with(':') && filled <= 2)) return true;
  if (names_types_below(index) && !is_names(index + 1) && filled > 1) return false;
  const bool is_index_header = row.cells.size() == 2 && text_at(row, 0).empty();
  const std::size_t width = usual_width(rows_.subspan(index + 1));
  const bool stands_apart = before_blank(last_detail(index)) || first.starts_with('#') || row.cells.size() + 1 < width;
  const std::size_t fullest = fullest_below(index);
  if (fullest == 1) return filled == 1 && before_blank(index) && names_types_below(index + 1);
  return !is_index_header && (filled * 2 <= fullest || (filled < fullest && stands_apart));
}

// A row such as "Customer,,Order," over the real names.
bool HeaderFinder::names_groups(std::size_t index) const {
  if (index + 2 >= rows_.size() || filled_cells(*rows_[index]) >= filled_cells(*rows_[index + 1])) return false;
  return is_names(index) && is_names(index + 1) && names_types_below(index + 1);
}

bool HeaderFinder::is_names(std::size_t index) const {
  return std::ranges::none_of(rows_[index]->cells, [&](const Cell& cell) { return readings_of(cell, options_) != 0; });
}

bool HeaderFinder::names_types_below(std::size_t index) const {
  for (std::size_t column = 0; column < rows_[index]->cells.size(); ++column) {
    const std::string_view text = text_at(*rows_[index], column);
    if (text.empty() || may_mean_null(text, options_) || readings_of({text}, options_) != 0) continue;
    if (readings_below(index, column) != 0) return true;
  }
  return false;
}

// The readings that the next few values of a column share.
Facts HeaderFinder::readings_below(std::size_t index, std::size_t column) const {
  constexpr std::size_t enough_rows = 20;
  Evidence evidence(options_);
  // The last row may be one of totals.
  const std::size_t end = std::min(rows_.size() - (index + 2 < rows_.size() ? 1 : 0), index + 1 + enough_rows);
  for (std::size_t below = index + 1; below < end; ++below) evidence.add({text_at(*rows_[below], column)}, {}, 0);
  return evidence.shared_facts() & fact::typed;
}

// The table's header is words, over a column of numbers or dates unless a blank row and its width set it apart. A
// block that is as wide as the table is taken for one only if it is short, and a blank row follows it.
std::optional<std::size_t> HeaderFinder::header_below_details(std::size_t index) const {
  constexpr std::size_t longest_wide_block = 4;
  std::optional<std::size_t> found;
  std::size_t fullest = filled_cells(*rows_[index]);
  const auto text = [](const Cell& cell) { return unpadded(cell.text); };
  for (std::size_t at = index + 1; at + 1 < rows_.size() && at <= most_title_rows; ++at) {
    const Record& row = *rows_[at];
    const std::size_t filled = filled_cells(row);
    const bool is_wider = filled > std::exchange(fullest, std::max(fullest, filled));
    const bool stands_apart = before_blank(at - 1);
    const std::size_t block = at - index;
    const bool is_under_groups = counts_years(row) && !fills_a_blank(*rows_[at - 1], row, false);
    if ((!is_wider && !stands_apart) || (block == 1 && !stands_apart && !is_under_groups) ||
        (!is_names(at) && !counts_years(row)) || std::ranges::equal(row.cells, rows_[index]->cells, {}, text, text))
      continue;
    const bool heads_types = names_types_below(at) || counts_years(row);
    const bool is_full = filled >= fullest_below(at) && filled > 1;
    const std::size_t below = rows_.size() - at - 1;
    if (is_wider ? (heads_types || (stands_apart && is_full)) && (below >= 2 || stands_apart) && below * 4 >= block
                 : heads_types && is_full && !found && block > 1 && block <= longest_wide_block && below > block)
      found = at;
  }
  return found;
}

std::size_t HeaderFinder::header_rows_at(std::size_t index) const {
  if (index + 2 < rows_.size() && is_row_of_ids(*rows_[index + 2])) return 3;
  const bool has_years_below = index + 2 < rows_.size() && is_names(index) && lists_years(*rows_[index + 1]) &&
                               !lists_years(*rows_[index + 2]) && fills_a_blank(*rows_[index + 1], *rows_[index], true);
  return has_years_below || is_second_header(index + 1) ? 2 : 1;
}

// Words alone, none of which its column has again, where a row of data would have its id or its numbers.
bool HeaderFinder::is_second_header(std::size_t index) const {
  if (index + 2 >= rows_.size() || !is_names(index) || before_blank(index - 1)) return false;
  const Record& above = *rows_[index - 1];
  const Record& row = *rows_[index];
  const Rows below = rows_.subspan(index + 1);
  int words_over_types = 0;
  int words_under_blanks = 0;
  int placeholders = 0;
  bool lacks_a_value = false;
  std::set<std::string_view> words;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view text = text_at(row, column);
    const bool is_in_column =
        std::ranges::any_of(below, [&](const auto& other) { return text_at(*other, column) == text; });
    const bool over_types = readings_below(index, column) != 0;
    lacks_a_value = lacks_a_value || (text.empty() && over_types && !is_in_column);
    if (text.empty()) continue;
    if (may_mean_null(text, options_)) return false;
    // The choices of a question with several answers head columns that hold just that choice.
    const bool spanned =
        text_at(above, column).empty() || (column + 1 < row.cells.size() && text_at(above, column + 1).empty());
    if (is_in_column && !spanned) return false;
    words.insert(text);
    words_over_types += over_types ? 1 : 0;
    words_under_blanks += column > 0 && text_at(above, column).empty() ? 1 : 0;
    placeholders += is_placeholder(text) ? 1 : 0;
  }
  const std::string_view first = text_at(row, 0);
  if (!first.empty() && readings_below(index, 0) == 0 && !says_the_same(first, text_at(above, 0))) return false;
  if (placeholders > 0 || (words_under_blanks > 0 && (words_over_types > 0 || lacks_a_value))) return true;
  if (is_units(index)) return false;
  return words_over_types >= 2 || (lacks_a_value && first.empty() && words.size() == 1 && filled_cells(row) > 2);
}

bool HeaderFinder::needs_row_above(std::size_t index) const {
  if (!is_last_of_header(index) || is_values(index) || first_filled(*rows_[index - 1]).ends_with(':')) return false;
  const auto faults_in = [](const std::vector<std::string>& names) {
    std::set<std::string> different(names.begin(), names.end());
    different.erase("");
    return names.size() - different.size();
  };
  const Record& above = *rows_[index - 1];
  bool reaches_past_a_label = false;
  for (std::size_t column = 2; column < above.cells.size(); ++column)
    reaches_past_a_label |= !text_at(above, column).empty();
  return reaches_past_a_label && filled_cells(above) > 1 &&
         faults_in(header_names(rows_.subspan(index - 1, 2))) < faults_in(header_names(rows_.subspan(index, 1)));
}

bool HeaderFinder::is_last_of_header(std::size_t index) const {
  return index > 0 && !before_blank(index - 1) && header_rows_at(index) == 1 && !is_units(index + 1);
}

}  // namespace martlet::ingest
