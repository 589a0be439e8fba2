#include "english/dialogue/row_outline.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace martlet::english {
namespace {

std::string comparable_text(const Value& cell) {
  const auto number = to_double(cell);
  std::string text = number ? cat(static_cast<double>(static_cast<float>(*number))) : to_text(cell);
  if (text.size() == 10 && text.ends_with("-01-01")) text.resize(4);  // a year, by its number or its first day
  return text;
}

std::multiset<std::string> cells_in(const ResultSet& result, const std::vector<std::size_t>& columns) {
  std::multiset<std::string> rows;
  for (const Row& row : result.rows) {
    std::string all;
    for (const std::size_t column : columns) all += comparable_text(row[column]) + '\0';
    rows.insert(std::move(all));
  }
  return rows;
}

}  // namespace

RowOutline::RowOutline(const ResultSet& result) {
  std::vector<std::set<std::string>> values(result.columns.size());
  std::set<std::string> whole;
  for (const Row& row : result.rows) {
    std::string all;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string text = comparable_text(row[i]);
      all += text + '\0';
      values[i].insert(text);
      empty &= is_null(row[i]) || to_double(row[i]) == 0;
    }
    whole.insert(std::move(all));
  }
  columns.insert_range(values);
  rows = whole.size();
}

bool RowOutline::agrees_with(const RowOutline& other) const {
  return rows == other.rows &&
         (std::ranges::includes(columns, other.columns) || std::ranges::includes(other.columns, columns));
}

bool show_the_same_rows(const ResultSet& one, const ResultSet& other) {
  if (one.columns.size() > other.columns.size()) return show_the_same_rows(other, one);
  if (one.rows.size() != other.rows.size()) return false;
  std::vector<std::size_t> ours;
  std::vector<std::size_t> theirs;
  while (ours.size() < one.columns.size()) {
    ours.push_back(ours.size());
    const auto wanted = cells_in(one, ours);
    theirs.push_back(0);
    while (theirs.back() < other.columns.size() && cells_in(other, theirs) != wanted) ++theirs.back();
    if (theirs.back() == other.columns.size()) return false;
  }
  return true;
}

}  // namespace martlet::english
