// The questions that `init` and `validate` put to the data. Both use these, so what one confirms the other passes.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "db/database.h"
#include "language/inflection.h"

namespace martlet::profile {

using language::counted;

std::string relation_of(const db::TableInfo& table, Dialect dialect);
std::string relation_of_query(std::string_view query);

std::string rows_where(std::string_view condition);  // an aggregate that counts them

// Columns of a relation, which is whatever may follow FROM.
struct Slice {
  std::string relation;
  std::vector<std::string> columns;
};

struct Overlap {
  std::int64_t values = 0;   // different ones on the many side, nulls aside
  std::int64_t orphans = 0;  // those of them that the one side lacks
};

struct Frequency {
  std::string value;
  std::int64_t rows = 0;
};

class Probe {
 public:
  Probe(db::Database& database, const std::atomic<bool>* cancel) : database_(&database), cancel_(cancel) {}

  [[nodiscard]] db::Database& database() const { return *database_; }
  [[nodiscard]] Dialect dialect() const { return database_->dialect(); }
  [[nodiscard]] std::string qualified(std::string_view column) const;  // t."column"
  // `child.a = parent.x AND child.b = parent.y`, for two aliases.
  [[nodiscard]] std::string matching(std::string_view child, const Slice& from, std::string_view parent,
                                     const Slice& to) const;

  [[nodiscard]] Result<ResultSet> run(std::string_view sql, db::RunOptions options = {}) const;
  // The rows of `source`: a relation with its alias, and any joins and WHERE.
  [[nodiscard]] Result<std::int64_t> count(std::string_view source) const;

  // One row of aggregates over `source`, as whole numbers; 0 for null.
  [[nodiscard]] Result<std::vector<std::int64_t>> totals(const std::vector<std::string>& aggregates,
                                                         std::string_view source) const;

  // How many values are in more than one row. Nulls join to nothing, so they are not counted.
  [[nodiscard]] Result<std::int64_t> repeats(const Slice& slice) const;
  // Why the columns are no key; empty if they are one. A part of a composite key may be null, which is then a value
  // like another, as in a table of totals by an optional category.
  [[nodiscard]] Result<std::string> key_fault(const Slice& key) const;
  // How many rows have a null in any of the columns.
  [[nodiscard]] Result<std::int64_t> nulls(const Slice& slice) const;
  [[nodiscard]] Result<Overlap> overlap(const Slice& from, const Slice& to) const;
  // Up to `most` of a column's values that are not null, in the order of their bytes.
  [[nodiscard]] Result<std::vector<Frequency>> frequencies(const Slice& column, std::size_t most) const;

 private:
  [[nodiscard]] std::string each(const Slice& slice, std::string_view after = "",
                                 std::string_view separator = ", ") const;
  [[nodiscard]] std::string without_nulls(const Slice& slice) const;
  [[nodiscard]] std::string repeated(std::string_view rows, const Slice& slice) const;

  db::Database* database_;
  const std::atomic<bool>* cancel_;
};

}  // namespace martlet::profile
