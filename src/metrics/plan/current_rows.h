// A table with validity ranges gives its current rows, unless the question says which rows it means.
#pragma once

#include <optional>
#include <vector>

#include "metrics/lower/conditions.h"

namespace martlet::metrics {

struct Figure;

class CurrentRows {
 public:
  CurrentRows(Rows& rows, const std::vector<Filter>& filters, const std::vector<Group>& groups);

  // A node's table, or the one whose ranges it takes its time from, short of the join `except`.
  void add(Node node, std::optional<mart::JoinId> except);
  void reads(const Field& field);
  void reads(const mart::Aggregation& metric);
  void measures(const Figure& figure);
  void lists(const BoundQuestion& listing);

  std::vector<Condition> conditions();

 private:
  void tests(const Filter& filter);
  void counts_events_on(mart::ColumnId time);
  void reads_ends(const mart::Expression& expression);

  struct Holder {
    Node below = 0;
    mart::JoinPath path;
  };

  Rows& rows_;
  const mart::Mart& mart_;
  std::vector<Holder> holders_;
  std::vector<mart::TableId> dated_;   // a period picks their rows in force
  std::vector<mart::TableId> lifted_;  // the question is about their past rows too
  std::vector<mart::TableId> begun_;   // it is about their rows as events, such as when they began
  bool takes_amounts_ = false;         // a row's amount replaces that of the row before it, so it is no event's
};

}  // namespace martlet::metrics
