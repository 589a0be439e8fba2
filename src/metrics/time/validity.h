// Rows that are in force from a start to an end, and joins that match a value with a range.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/lower/conditions.h"

namespace martlet::metrics {

struct Figure;
struct Plan;

// Whether periods on a time column pick the rows in force, unless a question or a metric chose that column.
bool starts_validity(std::optional<mart::ColumnId> time, const mart::Mart& mart);
bool is_history(const mart::Table& table);  // it has a row for each version of a thing
// The filter for the rows in force during a period, or on its last day. It stops at today, unless the whole period is
// still to come.
Filter in_force_filter(Job& job, mart::ColumnId start, Period period, bool at_end = false);
std::string in_force_note(const mart::Table& table, std::string_view when);
const Filter::During* in_force_test(const Figure& figure);  // null if it has none
// Whether a figure of the rows in force is read on the last day of a period, as amounts are, or over all of it.
bool is_read_at_end(const Figure& figure, const mart::Mart& mart);
// Whether several versions of one thing may be among the rows that a figure counts.
bool counts_versions(const Figure& figure, const mart::Mart& mart);
// The filter, if any, that a period puts on a figure. `chosen` says that the question named its time column.
std::optional<Filter> time_filter(Job& job, const Plan& plan, const Figure& figure, std::optional<Period> period,
                                  bool chosen);

Condition in_force_condition(Rows& rows, const Filter::During& test);
Condition current_condition(Rows& rows, Node node);
// The first moment at which a row is no longer in force; null if there is none.
Sql validity_end(Rows& rows, Node node);
Sql compared_times(const Sql& left, std::string_view op, const Sql& right, Dialect dialect);

// One table of a join, in a FROM clause.
struct JoinEnd {
  Rows& rows;
  Node node = 0;
};
// What a range join, or a step up to a history, asks of two rows besides their equal columns.
std::vector<Sql> join_bounds(Step step, JoinEnd many, JoinEnd one);

// The label of the thing that a join up to a history leads to: that of its current version, or else of its last.
Rows::Reached latest_label(Rows& rows, Node from, mart::JoinId id);

}  // namespace martlet::metrics
