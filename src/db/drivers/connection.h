// What each engine implements, and the pool that makes a Database of it.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "db/database.h"

namespace martlet::db {

// As Database, but for one thread at a time. It connects when first used, and again after losing its connection.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual Result<Schema> schema() = 0;
  virtual Result<std::vector<ColumnInfo>> describe(std::string_view sql) = 0;
  virtual Result<ResultSet> run(std::string_view sql, const RunOptions& options) = 0;
};

using MakeConnection = std::function<std::unique_ptr<Connection>()>;

// More queries at once than there are processors only take turns, and empty each other's caches.
struct Pace {
  int quick_at_once = std::numeric_limits<int>::max();
  double slow_ms = 25;      // a query that has run this long is not counted, and one that has waited this long starts
  double idle_seconds = 0;  // unless 0, a connection that has been unused for this long is closed
};

// Lends out at most `size` connections, in order of arrival, and hands them nothing but text that opens as a query.
// Time spent waiting for one does not count against a deadline, so a slow query cannot fail those behind it.
std::unique_ptr<Database> make_pool(Dialect dialect, int size, MakeConnection make, Pace pace = {});

}  // namespace martlet::db
