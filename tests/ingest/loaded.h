// Loads data files and shows what became of them.
#pragma once

#include <string>
#include <vector>

#include "ingest/snapshot/snapshot.h"

namespace martlet::test {

struct Loaded {
  Result<ingest::Snapshot> snapshot;
  std::string notes;  // a line each

  explicit Loaded(const std::string& location, const db::FileSettings& settings = {});
  // The rows of a query, a line each, with " | " between values and text in quotes. Fails the test if loading failed.
  [[nodiscard]] std::string rows(const std::string& sql) const;
  // Each table as `name(column TYPE, …)` and its rows.
  [[nodiscard]] std::string tables() const;
  [[nodiscard]] std::string error() const { return snapshot ? "no error" : snapshot.error().describe(); }
};

// Runs a statement in a DuckDB of the tests' own, to write a file say.
void run_in_duckdb(const std::string& sql);

}  // namespace martlet::test
