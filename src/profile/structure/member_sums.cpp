#include "profile/structure/member_sums.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace martlet::profile {
namespace {

constexpr std::size_t most_members_combined = 16;  // every subset of them is tried

using Slices = std::vector<std::vector<double>>;  // each has an amount for every member

Slices complete_slices(const DraftTable& table, const Columns& grain, std::size_t member, const DraftColumn& amount) {
  const ColumnSample& members = table.columns[member].sample;
  std::map<std::vector<std::uint16_t>, std::map<std::uint16_t, double>> cells;
  for (std::size_t row = 0; row < members.rows; ++row) {
    std::vector<std::uint16_t> slice;
    for (const std::size_t column : grain) {
      if (column != member) slice.push_back(table.columns[column].sample.codes[row]);
    }
    const auto value = amount.sample.point(row);
    if (value && members.codes[row] != 0) cells[slice][members.codes[row]] += *value;
  }
  Slices slices;
  for (const auto& [slice, amounts] : cells) {
    if (amounts.size() < members.distinct) continue;
    slices.emplace_back();
    for (const auto& [code, value] : amounts) slices.back().push_back(value);
  }
  return slices;
}

// Small counts agree by chance, and so do fixed shares of one figure, such as 20%, 30% and 50%.
bool is_sum_of(const Slices& slices, std::size_t whole, const Columns& parts, std::size_t members) {
  std::set<double> totals;
  std::set<double> shares;
  for (const std::vector<double>& slice : slices) {
    double sum = 0;
    for (const std::size_t part : parts) sum += slice[part];
    if (std::abs(sum - slice[whole]) > 1e-6 * std::abs(sum)) return false;
    if (sum <= 0) continue;
    totals.insert(sum);
    shares.insert(slice[parts.front()] / sum);
  }
  double bits = 0;
  for (const double total : totals) bits += std::log2(1 + total);
  return totals.size() >= 4 && bits > static_cast<double>(members) + 20 && *shares.rbegin() - *shares.begin() > 0.0005;
}

bool is_sum_of_some(const Slices& slices, std::size_t whole, const Columns& others) {
  Columns parts;
  for (unsigned chosen = 1; chosen < 1U << others.size(); ++chosen) {
    if (std::has_single_bit(chosen)) continue;
    parts.clear();
    for (std::size_t at = 0; at < others.size(); ++at) {
      if ((chosen >> at & 1U) != 0) parts.push_back(others[at]);
    }
    if (is_sum_of(slices, whole, parts, others.size())) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> members_that_are_sums(const DraftTable& table, const Columns& grain, std::size_t member,
                                               const DraftColumn& amount) {
  const ColumnSample& members = table.columns[member].sample;
  if (members.distinct > most_members_combined) return {};
  const Slices slices = complete_slices(table, grain, member, amount);
  std::vector<double> sizes(members.distinct);
  for (const std::vector<double>& slice : slices) std::ranges::transform(sizes, slice, sizes.begin(), std::plus());
  Columns smallest_first(members.distinct);
  std::iota(smallest_first.begin(), smallest_first.end(), 0);
  std::ranges::stable_sort(smallest_first, {}, [&](std::size_t at) { return sizes[at]; });
  Columns plain;
  std::vector<std::string> sums;
  for (const std::size_t at : smallest_first) {
    if (sizes[at] <= 0) continue;
    if (is_sum_of_some(slices, at, plain)) {
      sums.push_back(members.values[at]);
    } else {
      plain.push_back(at);
    }
  }
  return sums;
}

}  // namespace martlet::profile
