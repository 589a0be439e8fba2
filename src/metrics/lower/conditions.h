// Which rows count: filters, periods, a metric's `where`, table filters and the date on which a stock is read.
#pragma once

#include <optional>
#include <vector>

#include "metrics/lower/rows.h"

namespace martlet::metrics {

struct Condition {
  Sql sql;
  std::vector<Node> needs;  // tables without which it is never true

  bool operator==(const Condition& other) const { return sql == other.sql; }
};

Condition all_together(const std::vector<Condition>& parts);
Condition any_one_of(const std::vector<Condition>& parts);
// Makes conditions hold for all the rows: gives their SQL, and tightens the joins that they need.
std::vector<Sql> impose(Rows& rows, const std::vector<Condition>& conditions);

// A filter across a one-to-many join tests the joined row if `rows` holds it already, and is otherwise an EXISTS.
std::vector<Condition> filter_conditions(Rows& rows, const std::vector<Filter>& filters);
// The parts of one of the mart's conditions on a node's table.
std::vector<Condition> written_conditions(Rows& rows, Node node, const mart::Expression& where);
// The period as a filter on a time column; an obstacle if there is none. On the start of a validity range it picks the
// rows in force, unless the question has `chosen` that column.
std::optional<Filter> period_filter(Job& job, mart::TableId table, std::optional<mart::ColumnId> time,
                                    const Period& period, bool chosen = false);
// Whether reading a field would take a one-to-many join that the rows do not hold yet.
bool would_repeat(Rows& rows, const Field& field);
// Whether a filter tests something that a row has many of, other than by a Has.
bool crosses_to_many(const Rows& rows, const Filter& filter);

}  // namespace martlet::metrics
