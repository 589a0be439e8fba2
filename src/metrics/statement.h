// The outermost SELECT: a listing of rows, or a summary of groups.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "metrics/job.h"

namespace martlet::metrics {

struct Statement {
  Select select;
  std::vector<ResultColumn> columns;
};

Statement listing_of(Job& job, const BoundQuestion& query);
Statement summary_of(Job& job, const BoundQuestion& query);

// The ORDER BY of a result: each expression once, under its column's name if the result has it.
class Sorting {
 public:
  explicit Sorting(const Job& job) : job_(job) {}
  void add(const Sql& value, bool descending = false);
  [[nodiscard]] std::vector<std::string> clause(const std::vector<Select::Item>& items = {}) const;
  void apply_to(Statement& statement) const;

 private:
  const Job& job_;
  std::vector<std::pair<Sql, bool>> terms_;
};

}  // namespace martlet::metrics
