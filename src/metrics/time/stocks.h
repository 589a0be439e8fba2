// A stock is a level, such as a balance: it is read on one date of a period, and never added up across dates.
#pragma once

#include <optional>
#include <vector>

#include "metrics/lower/conditions.h"
#include "metrics/plan/plan.h"

namespace martlet::metrics {

// Whether a field of the table's rows is decided by their date alone.
bool follows_time(const Field& field, mart::TableId table, const mart::Mart& mart);
// Whether each group holds one date at most. Every group must have its field.
bool on_one_date(mart::TableId table, const std::vector<Filter>& filters, const std::vector<Group>& groups,
                 const mart::Mart& mart);
// The kind of stock that filters test on the rows' own table, if any.
mart::Stock stock_tested(const Rows& rows, const std::vector<Filter>& filters);

// What decides the date of a level, besides its table and period.
struct Level {
  std::vector<std::size_t> things;    // the columns that name a thing, if each is read on a date of its own
  std::optional<std::size_t> column;  // a date on which this is null is passed over
  bool runs = false;                  // it is a running total
  bool of_metric = false;             // a metric's own, whose start with no period is the first date of all
  bool operator==(const Level&) const = default;
};
Level level_of(const Figure& figure, const mart::Mart& mart);
// Whether a figure is a level that is recorded only now and then, so that no row means no reading, and not zero.
bool has_gaps(const Figure& figure, const mart::Mart& mart);

// Keeps the rows of the last or first date that the table has in the period, or in each time group; the latest, if
// there is neither. `lifting` are the groups that lift table filters. Nothing where there is no date to pick.
std::vector<Condition> stock_condition(Rows& rows, mart::Stock stock, const std::vector<Filter>& filters,
                                       const std::vector<Group>& groups, const std::vector<Group>& lifting,
                                       const Level& level = {});

// In a series, a thing's running total holds until its next row. This is the plan's time group, if a figure needs that.
std::optional<std::size_t> carried_along(const Plan& plan, const Figure& figure, const mart::Mart& mart);
// Joins each row to the steps of that group at whose end it is its thing's latest, and gives the step.
Sql join_last_readings(Rows& rows, const Plan& plan, const Figure& figure, std::size_t along);
std::vector<Filter> since_ever(const Figure& figure);  // its filters, with no start to its period

}  // namespace martlet::metrics
