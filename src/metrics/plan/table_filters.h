// Which tables' `filter`s a set of rows must pass, and whether they must be current. A table that is joined only to
// group or filter by never counts, so that a total is the same however it is broken down.
#pragma once

#include <optional>
#include <vector>

#include "metrics/lower/conditions.h"
#include "metrics/plan/current_rows.h"

namespace martlet::metrics {

class TableFilters {
 public:
  // Whatever part of a table's filter tests a column that these filters or groups name is left out.
  TableFilters(Rows& rows, const std::vector<Filter>& filters, const std::vector<Group>& groups);

  // The filter of a node's table and those of the tables that it hangs from, short of any that lie past the join
  // `except`.
  void add_with_parents(Node node, std::optional<mart::JoinId> except = std::nullopt);
  void add_for_all_rows();  // the same for the root, and for each table below it that has been joined
  // Those of the tables that a metric's `sql`, `where` and `time` reach. Its `where` also lifts filters.
  void add_reached(const mart::Aggregation& metric);
  void add_reached(const Location& aggregated);  // the same for a field that is aggregated
  // Lifts a filter that fixes this column to one value, which would leave nothing to learn from reading it.
  void reads(mart::ColumnId column) { read_.push_back(column); }

  // These two decide whether the rows must be current.
  void lists(const BoundQuestion& listing) { current_.lists(listing); }
  void measures(const Figure& figure) { current_.measures(figure); }

  std::vector<Condition> conditions();

 private:
  struct Entry {
    Node node = 0;
    bool may_lack = false;  // a row that has no such parent still counts
  };

  void lift(const Filter& filter);
  void lift(const Field& field);
  void lift(const mart::Expression& expression);
  void note_lifted(const mart::Table& table) const;
  void add_along(Node node, const mart::JoinPath& path, bool may_lack, bool last_only = false);
  [[nodiscard]] bool is_lifted(const mart::Expression& filter, const sql::Expr& part) const;

  Rows& rows_;
  const mart::Mart& mart_;
  std::vector<Entry> entries_;
  std::vector<mart::ColumnId> lifted_;
  std::vector<mart::ColumnId> tested_;  // those of them that filters name
  std::vector<mart::ColumnId> read_;
  std::vector<mart::ColumnId> picked_;  // those whose values are asked for by name
  CurrentRows current_;
};

// A table with no time of its own hangs from the one whose time it takes, as a line does from its order, and from
// those whose keys are part of its own.
std::vector<mart::JoinPath> hangs_from(mart::TableId id, const mart::Mart& mart);

}  // namespace martlet::metrics
