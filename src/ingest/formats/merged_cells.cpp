#include "ingest/formats/merged_cells.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace martlet::ingest {
namespace {

bool holds_figures(const ColumnPlan& column) {
  using enum ColumnType::Kind;
  constexpr auto labels =
      std::to_array<std::string_view>({"id", "no", "number", "code", "year", "quarter", "month", "week"});
  if (column.type.kind != integer) return column.type.kind == decimal || column.type.kind == real;
  const std::vector<std::string> words = name_words(column.name);
  return !column.name.ends_with('#') && (words.empty() || !std::ranges::contains(labels, words.back()));
}

}  // namespace

void MergedCells::fill(std::vector<Cell>& row, std::int64_t line) {
  for (; !ahead_.empty() && ahead_.front().first_line <= line; ahead_ = ahead_.subspan(1)) {
    const Merge& merge = ahead_.front();
    if (merge.first_line < line || merge.cell >= part_.columns.size()) continue;
    const std::size_t column = part_.columns[merge.cell];
    if (!holds_figures(plan_.columns[column]))
      open_[column] = {std::string(row[column].text), row[column].origin, merge.last_line};
  }
  for (const auto& [column, value] : open_) {
    if (line <= value.last_line) row[column] = {value.text, value.origin};
  }
}

}  // namespace martlet::ingest
