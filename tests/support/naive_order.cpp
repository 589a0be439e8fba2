#include "support/naive_order.h"

#include <algorithm>
#include <utility>

#include "support/naive_rows.h"

namespace martlet::test {

using namespace query;

int compare_rows(const Row& one, const Row& other) {
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (const int order = compare_values(one[i], other[i])) return order;
  }
  return 0;
}

int compare_orders(const NaiveRow& one, const NaiveRow& other, const BoundQuestion& query) {
  for (std::size_t i = 0; i < query.order.size(); ++i) {
    const bool reversed = query.order[i].descending && !is_null(one.order[i]) && !is_null(other.order[i]);
    if (const int order = compare_values(one.order[i], other.order[i])) return reversed ? -order : order;
  }
  return 0;
}

std::vector<NaiveRow> sorted_and_cut(std::vector<NaiveRow> rows, const BoundQuestion& query) {
  const bool keeps_ties = query.limit == 1 && !query.order.empty();
  if (keeps_ties) std::erase_if(rows, [](const NaiveRow& row) { return is_null(row.order.front()); });
  std::ranges::stable_sort(rows, [&](const NaiveRow& one, const NaiveRow& other) {
    if (const int order = compare_rows(one.partition, other.partition)) return order < 0;
    if (const int order = compare_orders(one, other, query)) return order < 0;
    return compare_rows(one.tie_breaks, other.tie_breaks) < 0;
  });
  std::vector<NaiveRow> kept;
  for (std::size_t i = 0, place = 0; i < rows.size(); ++i) {
    if (i == 0 || compare_rows(rows[i - 1].partition, rows[i].partition) != 0) {
      place = 1;
    } else if (!keeps_ties || compare_orders(rows[i - 1], rows[i], query) != 0) {
      ++place;
    }
    if (place > query.offset && place <= query.offset + query.limit.value_or(rows.size())) kept.push_back(rows[i]);
  }
  return kept;
}

std::vector<NaiveRow> combine_rows(std::vector<NaiveRow> left, BoundQuestion::Combination::Op op,
                                   const std::vector<NaiveRow>& right) {
  using enum BoundQuestion::Combination::Op;
  const auto same = [](const NaiveRow& one, const NaiveRow& other) { return compare_rows(one.keys, other.keys) == 0; };
  if (op == union_of) left.append_range(right);
  std::vector<NaiveRow> kept;
  for (const NaiveRow& row : left) {
    const auto is_it = [&](const NaiveRow& other) { return same(row, other); };
    if (std::ranges::none_of(kept, is_it) &&
        (op == union_of || std::ranges::any_of(right, is_it) == (op == intersection)))
      kept.push_back(row);
  }
  std::ranges::sort(kept, [](const NaiveRow& one, const NaiveRow& other) {
    const int order = compare_rows(one.shown, other.shown);
    return (order != 0 ? order : compare_rows(one.keys, other.keys)) < 0;
  });
  return kept;
}

}  // namespace martlet::test
