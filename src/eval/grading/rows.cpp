#include "eval/grading/rows.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "eval/grading/pairing.h"

namespace martlet::eval {
namespace {

using Columns = std::vector<std::size_t>;
using Difference = Comparison::Difference;

// Columns that hold the same values multiply the orders to try; past this many tries, none is taken to fit.
constexpr int most_column_tries = 5000;

template <class Index>
std::vector<Index> up_to(std::size_t count) {
  std::vector<Index> indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

Side side_of(const Grid& grid, Columns columns) {
  return {grid, std::move(columns), up_to<std::uint32_t>(grid.height()), std::vector<bool>(grid.height())};
}

// Gives each row's first occurrence.
std::vector<std::uint32_t> drop_repeats(Side& side) {
  auto firsts = first_occurrences(side);
  std::erase_if(side.rows, [&](std::uint32_t row) { return firsts[row] != row; });
  return firsts;
}

void mark_repeats(Side& side, const std::vector<std::uint32_t>& firsts) {
  for (std::size_t row = 0; row < firsts.size(); ++row) side.found[row] = side.found[firsts[row]];
}

Difference difference_of(Side& gold, Side& answer, const RowRules& rules) {
  const auto in_step = [&](std::uint32_t gold_row, std::uint32_t answer_row) {
    return rows_match(gold, gold_row, answer, answer_row, rules.tolerance);
  };
  if (std::ranges::equal(gold.rows, answer.rows, in_step)) {
    gold.found.flip();
    answer.found.flip();
    return Difference::none;
  }
  pair_rows(gold, answer, rules.tolerance);
  const auto found = [&](std::uint32_t row) -> bool { return gold.found[row]; };
  if (gold.rows.size() != answer.rows.size() || !std::ranges::all_of(gold.rows, found)) return Difference::rows;
  return rules.ordered ? Difference::order : Difference::none;
}

// The gold's first columns, with these of the answer.
Comparison compare_columns(const Grid& gold_grid, const Grid& answer_grid, const Columns& columns,
                           const RowRules& rules) {
  Side gold = side_of(gold_grid, up_to<std::size_t>(columns.size())), answer = side_of(answer_grid, columns);
  const auto gold_firsts = rules.distinct ? drop_repeats(gold) : std::vector<std::uint32_t>();
  const auto answer_firsts = rules.distinct ? drop_repeats(answer) : std::vector<std::uint32_t>();
  const Difference difference = difference_of(gold, answer, rules);
  mark_repeats(gold, gold_firsts);
  mark_repeats(answer, answer_firsts);
  return {difference, std::move(gold.found), std::move(answer.found)};
}

// Gives each gold column in turn a column of the answer, for as long as the rows still match.
struct ColumnSearch {
  const Grid& gold;
  const Grid& answer;
  const RowRules& rules;
  Columns chosen;
  int tries = 0;

  std::optional<Comparison> extend() {
    for (std::size_t column = 0; column < answer.width() && tries < most_column_tries; ++column) {
      if (std::ranges::contains(chosen, column)) continue;
      ++tries;
      chosen.push_back(column);
      if (Comparison so_far = compare_columns(gold, answer, chosen, rules); so_far.same()) {
        if (chosen.size() == gold.width()) return so_far;
        if (auto whole = extend()) return whole;
      }
      chosen.pop_back();
    }
    return std::nullopt;
  }
};

}  // namespace

std::size_t Comparison::matched_rows() const { return std::ranges::count(gold_found, true); }

Comparison compare_rows(const std::vector<Row>& gold_rows, const std::vector<Row>& answer_rows, const RowRules& rules) {
  const auto unpaired = [&](Difference difference) {
    return Comparison{difference, std::vector<bool>(gold_rows.size()), std::vector<bool>(answer_rows.size())};
  };
  if (gold_rows.empty() || answer_rows.empty()) {
    return unpaired(gold_rows.size() == answer_rows.size() ? Difference::none : Difference::rows);
  }
  const Grid gold(gold_rows), answer(answer_rows);
  const bool may_be_wider = rules.columns == RowRules::Columns::extra_allowed;
  if (may_be_wider ? answer.width() < gold.width() : answer.width() != gold.width()) {
    return unpaired(Difference::columns);
  }
  Comparison in_place = compare_columns(gold, answer, up_to<std::size_t>(gold.width()), rules);
  if (in_place.same() || rules.columns == RowRules::Columns::by_position) return in_place;
  return ColumnSearch{gold, answer, rules}.extend().value_or(std::move(in_place));
}

}  // namespace martlet::eval
