// The ways from one table to another along declared joins.
#pragma once

#include <optional>
#include <vector>

#include "query/bound_question.h"

namespace martlet::query {

struct Step {
  mart::JoinId join = 0;
  bool down = false;     // from the one side to the many, which repeats rows
  bool current = false;  // up an as-of join, to the current version in place of the one in force then

  [[nodiscard]] mart::TableId destination(const mart::Mart& mart) const {
    return down ? mart.joins[join].from : mart.joins[join].to;
  }
  bool operator==(const Step&) const = default;
};
// Steps up, then down to one table that bridges the two ends, then up again. Any of the three may be empty.
// Where there is no such way, a route may cross several bridges.
using Route = std::vector<Step>;

Route upward(const mart::JoinPath& path);
bool repeats_rows(const Route& route);

// The best routes, all equally good: those that only go up, else those that start downward, and then the shortest.
std::vector<Route> routes(mart::TableId from, mart::TableId to, std::optional<mart::JoinId> via,
                          const mart::Mart& mart);
// For each of several routes, a join that tells it from the others.
std::vector<mart::JoinId> telling_joins(const std::vector<Route>& choices);

// The join whose whole many side is this column, which so stands for a row of another table.
std::optional<mart::JoinId> join_from(mart::ColumnId column, const mart::Mart& mart);
bool is_unique(mart::ColumnId column, const mart::Mart& mart);
bool holds_a_unit(mart::ColumnId column, const mart::Mart& mart);  // of some amount
// Whether two columns hold the same unit: they share a name, and one of them is the unit of some amount.
bool same_unit(mart::ColumnId one, mart::ColumnId other, const mart::Mart& mart);
// What rows of `table` have in place of another table's foreign key or unit column, if they have anything.
std::optional<Field> counterpart(const Field& field, mart::TableId table, const mart::Mart& mart);
// Two tables of events meet only at a parent, so to one of them the other's key or unit column means its own.
Field as_seen_from(mart::TableId table, const Field& field, const mart::Mart& mart);

}  // namespace martlet::query
