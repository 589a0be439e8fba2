// What can be told of a DuckDB or SQLite file from outside, with no engine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "db/worker/wire.h"
#include "sql/dialect.h"

namespace martlet::db {

std::optional<Dialect> engine_by_content(const std::string& path);
std::optional<Dialect> engine_by_name(const std::string& path);
// Why a file that is named like a database has no engine by its content.
std::unexpected<Error> not_a_database(const std::string& path);

enum class SqliteLog : std::uint8_t {
  rollback,       // not in WAL mode
  shared,         // a -wal and a -shm file: a writer may be at work
  without_index,  // a -wal file alone, as a copy has
  checkpointed,   // WAL mode, but everything is in the main file
};
SqliteLog sqlite_log_of(const std::string& path);

// The files that an engine may read: the database, the logs beside it, and what its views read.
std::vector<std::string> files_of(const WorkerSetup& setup);

// Which file a path leads to; and that with its size and time of change. Both are empty where there is none.
std::string identity_of(const std::string& path);
std::string stamp_of(const std::string& path);
bool is_locked_for_writing(const std::string& path);

struct FileState {
  std::string stamp;    // changes whenever an engine that has the files open could no longer read them rightly
  bool locked = false;  // whether the engine's own locks keep a writer from spoiling a query under way
};

// Looks at a database's files, before and after each query.
class FileWatch {
 public:
  explicit FileWatch(const WorkerSetup& setup);
  FileState state();

 private:
  [[nodiscard]] FileState read_state() const;

  Dialect dialect_;
  std::vector<std::string> files_;  // the database first
  std::string folder_;
  std::string quiet_stamp_;  // of the database and its folder, for as long as `quiet_state_` holds
  FileState quiet_state_;
};

}  // namespace martlet::db
