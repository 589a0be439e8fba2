// The order of a statement's rows, and which of them its limit and offset keep.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/lower/statement.h"

namespace martlet::metrics {

// An ORDER BY: each expression once, under its column's name if the result has it.
struct Sorting {
  struct Key {
    Sql value;
    bool descending = false;
  };
  std::vector<Key> keys;

  void add(const Sql& value, bool descending = false);
  void add(const Sorting& more);
  [[nodiscard]] std::vector<std::string> clause(Dialect dialect, const Select& select = {}) const;
  void apply_to(Statement& statement, const Job& job) const;
};

struct Ranking {
  std::vector<Sql> partition;  // the limit holds within each of these
  Sorting partitions;          // their order
  Sorting asked;               // rows that agree on all of this tie
  Sorting tie_breaks;
  bool unique = true;  // the tie breaks tell all the rows of a partition apart
};

// Whether `apply` may add a window function to the SELECT, which must then have no DISTINCT and no window of its own.
inline bool has_cut(const BoundQuestion& query) { return query.limit || query.offset != 0; }
void apply(Job& job, Ranking ranking, const BoundQuestion& query, Purpose purpose, Statement& statement);

// For text that names days of the week or months, a number that sorts it as the calendar does.
std::optional<Sql> calendar_order(const Field& field, const Sql& value, const mart::Mart& mart);

}  // namespace martlet::metrics
