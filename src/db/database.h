// A read-only database. It knows nothing of marts or callers: whoever holds one can read all of it, so a caller's
// session reaches it only with a guard::ApprovedQuery.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/value.h"
#include "db/schema.h"
#include "sql/dialect.h"

namespace martlet::db {

struct RunOptions {
  std::size_t max_rows = SIZE_MAX;            // further rows are not fetched, and the result says `truncated`
  std::size_t max_bytes = 256U << 20;         // a larger result is an ErrorKind::limit
  double seconds = 0;                         // 0 for no deadline
  std::string time_zone = "UTC";              // the session's zone; zoned timestamps come back with its offset
  const std::atomic<bool>* cancel = nullptr;  // set it, from any thread or a signal handler, to stop the query
};

// Every method may be called from several threads at once. Nothing is started or connected until a method needs it,
// and a query that fails, however badly, leaves the object fit for the next.
class Database {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  virtual ~Database() = default;

  [[nodiscard]] virtual Dialect dialect() const = 0;
  virtual Result<Schema> schema() = 0;
  // The names and types of a query's columns, without running it.
  virtual Result<std::vector<ColumnInfo>> describe(std::string_view sql) = 0;
  // Runs one statement. An error's message is the engine's cause alone: no echo of the SQL, no candidate names,
  // no file paths and no password.
  virtual Result<ResultSet> run(std::string_view sql, const RunOptions& options) = 0;
};

}  // namespace martlet::db
