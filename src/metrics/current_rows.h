// A table with validity ranges gives its current rows, unless the question says which rows it means.
#pragma once

#include <optional>
#include <vector>

#include "metrics/conditions.h"

namespace martlet::metrics {

class CurrentRows {
 public:
  CurrentRows(Rows& rows, const std::vector<Filter>& filters, const std::vector<Group>& groups);

  // A node's table, or the one whose ranges it takes its time from, short of the join `except`.
  void add(Node node, std::optional<mart::JoinId> except);
  void reads(const Field& field);
  void reads(const mart::Aggregation& metric);
  void lists(const BoundQuestion& listing);

  std::vector<Condition> conditions();

 private:
  void tests(const Filter& filter);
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
};

}  // namespace martlet::metrics
