// Converts amounts to the mart's one currency, each at the rate in force on its row's date.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/lower/rows.h"

namespace martlet::metrics {

// Whether the mart has rates for the currencies that a column holds.
bool has_rates(mart::ColumnId unit, const mart::Mart& mart);
// The column that holds an amount's currency, if this compilation converts that amount.
std::optional<mart::ColumnId> converted_from(const Job& job, mart::ColumnId amount);
// Whether an expression reads the currency, or a table that is joined by it, and so converts its amounts itself.
bool converts_itself(const mart::Expression& expression, mart::ColumnId unit, const mart::Mart& mart);
// Whether a compilation that converts would get past one of these, for a caller who may read the rates.
bool rates_would_help(const std::vector<Obstacle>& obstacles, const policy::Policy& policy);
// Notes such an obstacle if a metric's `unit` promises the mart's currency, and its amounts are not being converted.
void require_own_currency(Job& job, const mart::Metric& metric);

// "In USD" may be taken to ask for a conversion, so a filter on the mart's own currency is pointed out.
void note_picked_currency(Job& job, const std::vector<Filter>& filters);
// The references in a part of an expression that this compilation converts: amounts, and not what is only tested.
std::vector<const sql::Expr*> converted_in(const Job& job, const mart::Expression& whole, const sql::Expr& part);
// A column of a node's row, converted if it is such an amount. Where there is no rate, the SQL fails.
Sql converted_column(Rows& rows, Node node, std::size_t index);

// What to tell a caller, if a database's error is that failure.
std::optional<std::string> missing_rate_in(std::string_view error);

}  // namespace martlet::metrics
