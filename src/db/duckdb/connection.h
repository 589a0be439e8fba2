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

// $MARTLET_DUCKDB, else libduckdb.so in ../lib beside the program, else the one that it was built with.
std::string duckdb_library();
// Keeps the library in memory, for a process that is about to lose the right to read it.
Status load_duckdb(const std::string& library);

struct DuckdbOptions {
  std::string path;  // empty for a database in memory
  bool read_only = false;
  std::vector<std::pair<std::string, std::string>> settings;  // as SET would take them: {"threads", "2"}
  std::string library = duckdb_library();
};

// For one thread at a time. Destroying it checkpoints and closes the file.
class DuckdbConnection {
 public:
  static Result<DuckdbConnection> open(const DuckdbOptions& options);
  DuckdbConnection(DuckdbConnection&& other) noexcept;
  DuckdbConnection& operator=(DuckdbConnection&& other) noexcept;
  ~DuckdbConnection();

  // A second connection to the same database, which another thread may use. The file closes with the last of them.
  [[nodiscard]] Result<DuckdbConnection> another() const;

  // One statement or several. Here and below, an error's message is DuckDB's own, whole.
  Status execute(std::string_view sql);
  // Heeds the options' rows, bytes and zone. It has no deadline and cannot be cancelled.
  Result<ResultSet> query(std::string_view sql, const RunOptions& options = {});
  Result<std::vector<ColumnInfo>> describe(std::string_view sql);
  Result<Schema> schema();

 private:
  struct Handles;
  explicit DuckdbConnection(std::unique_ptr<Handles> handles);
  static Result<DuckdbConnection> connect(std::unique_ptr<Handles> handles);
  Status use_zone(const std::string& zone);

  std::unique_ptr<Handles> handles_;
};

}  // namespace martlet::db
