// DuckDB in this process, through ADBC. It is not confined, so it is for Martlet's own statements: callers' queries go
// through db::open. Extensions are never installed or downloaded.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "db/database.h"

namespace martlet::db {

struct DuckdbOptions {
  std::string path;  // empty for a database in memory
  bool read_only = false;
  std::vector<std::pair<std::string, std::string>> settings;  // as SET would take them: {"threads", "2"}
};

// For one thread at a time. Destroying it checkpoints and closes the file.
class DuckdbConnection {
 public:
  static Result<DuckdbConnection> open(const DuckdbOptions& options);
  DuckdbConnection(DuckdbConnection&& other) noexcept;
  DuckdbConnection& operator=(DuckdbConnection&& other) noexcept;
  ~DuckdbConnection();

  // One statement or several. Here and below, an error's message is DuckDB's own, whole.
  Status execute(std::string_view sql);
  // Heeds the options' rows, bytes and zone. Deadlines and cancelling are the caller's, through interrupt().
  Result<ResultSet> query(std::string_view sql, const RunOptions& options = {});
  Result<std::vector<ColumnInfo>> describe(std::string_view sql);
  Result<Schema> schema();
  // Stops the running query. Unlike the rest, it may be called from another thread.
  void interrupt();

 private:
  struct Handles;
  explicit DuckdbConnection(std::unique_ptr<Handles> handles);
  std::unique_ptr<Handles> handles_;
};

// $MARTLET_DUCKDB, else libduckdb.so in ../lib beside the program, else the one that it was built with.
std::string duckdb_library();

}  // namespace martlet::db
