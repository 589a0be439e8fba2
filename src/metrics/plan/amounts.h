// What kind of amount a figure is: which columns' values it takes in, whether it is a level, and whether it adds up.
#pragma once

#include <cstdint>
#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// The columns whose values flow into a figure, as against those that it only tests or counts.
std::vector<mart::ColumnId> amounts_in(const Figure& figure, const mart::Mart& mart);
std::vector<const mart::Expression::Reference*> amounts_of(const mart::Expression& whole, const sql::Expr& part);

// The date on which a figure is read. It refuses the uses of a stock that no date makes right.
mart::Stock stock_of(Job& job, const Plan& plan, const Figure& figure);
// Whether any figure is a level whose date differs between groups that agree on those of `within`.
bool holds_levels_across(Job& job, const Plan& plan, const std::vector<std::size_t>& within);

bool reads_levels_across(Job& job, const Plan& plan, const Calculation& calculation,
                         const std::vector<std::size_t>& within);
bool is_zero_without_rows(const Plan& plan, const Calculation& calculation);

// How a calculation's values in the groups that agree on `within` relate to its value over all of them.
enum class Adding : std::uint8_t {
  exactly,
  overlaps,  // it has such a value, but a row may count in several groups or in none that is shown
  never,     // an average, a ratio, a level across dates
};
Adding adding_of(Job& job, const Plan& plan, const Calculation& calculation, const std::vector<std::size_t>& within);

}  // namespace martlet::metrics
