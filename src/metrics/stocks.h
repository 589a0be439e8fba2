// A stock is a level, such as a balance: it is read on one date of a period, and never added up across dates.
#pragma once

#include <optional>
#include <vector>

#include "metrics/conditions.h"

namespace martlet::metrics {

// Whether a field of the table's rows is decided by their date alone.
bool follows_time(const Field& field, mart::TableId table, const mart::Mart& mart);
// Whether each group holds one date at most. Every group must have its field.
bool on_one_date(mart::TableId table, const std::vector<Filter>& filters, const std::vector<Group>& groups,
                 const mart::Mart& mart);
// The kind of stock that filters test on the rows' own table, if any.
mart::Stock stock_tested(const Rows& rows, const std::vector<Filter>& filters);

// Keeps the rows of the last or first date that the table has in the period, or in each time group; the latest, if
// there is neither. `lifting` are the groups that lift table filters. Nothing where there is no date to pick.
std::vector<Condition> stock_condition(Rows& rows, mart::Stock stock, const std::vector<Filter>& filters,
                                       const std::vector<Group>& groups, const std::vector<Group>& lifting);

}  // namespace martlet::metrics
