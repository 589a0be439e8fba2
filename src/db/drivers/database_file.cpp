#include "db/drivers/database_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

// The first bytes, with zeros for any that cannot be read.
std::string header_of(const std::string& path) {
  std::string header(20, '\0');
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return header;
  [[maybe_unused]] const ssize_t count = pread(file, header.data(), header.size(), 0);
  close(file);
  return header;
}

// Whether a further change would get another time. Some file systems count in steps of two seconds.
bool has_settled(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && file.st_ctim.tv_sec + 2 < std::time(nullptr);
}

}  // namespace

std::optional<Dialect> engine_by_content(const std::string& path) {
  using std::string_view_literals::operator""sv;
  const std::string header = header_of(path);
  if (header.starts_with("SQLite format 3\0"sv)) return dialects::sqlite;
  // A checksum, the magic word, and a version of eight bytes whose last no text file would have.
  if (header.substr(8, 4) == "DUCK" && header.ends_with("\0\0"sv) && header[12] != '\0') return dialects::duckdb;
  return std::nullopt;
}

std::optional<Dialect> engine_by_name(const std::string& path) {
  const std::string name = lower(path);
  if (name.ends_with(".duckdb") || name.ends_with(".ddb")) return dialects::duckdb;
  if (name.ends_with(".sqlite") || name.ends_with(".sqlite3") || name.ends_with(".db")) return dialects::sqlite;
  return std::nullopt;
}

std::unexpected<Error> not_a_database(const std::string& path) {
  struct stat file{};
  if (access(path.c_str(), R_OK) != 0 || stat(path.c_str(), &file) != 0) {
    return bad_input(cat("cannot read ", path, ": ", lower(std::strerror(errno))));
  }
  return bad_input(cat(path, file.st_size == 0 ? " is empty" : " is not a DuckDB or SQLite database"));
}

SqliteLog sqlite_log_of(const std::string& path) {
  constexpr std::size_t read_version = 19;
  if (!path_exists(path + "-wal")) {
    return header_of(path)[read_version] == 2 ? SqliteLog::checkpointed : SqliteLog::rollback;
  }
  return path_exists(path + "-shm") ? SqliteLog::shared : SqliteLog::without_index;
}

std::vector<std::string> files_of(const WorkerSetup& setup) {
  const std::string& path = setup.path;
  if (setup.dialect == dialects::sqlite) return {path, path + "-wal", path + "-shm", path + "-journal"};
  std::vector<std::string> files{path, path + ".wal", path + ".wal.checkpoint"};
  files.append_range(setup.read_in_place);
  return files;
}

std::string identity_of(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? cat(file.st_dev, ' ', file.st_ino, '\n') : "";
}

// A copy can keep the size and the time of modification, but never the time of change. That of SQLite's log says
// nothing, as a reader who is root sets its owner on opening it.
std::string stamp_of(const std::string& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return "";
  const timespec& time = path.ends_with("-wal") ? file.st_mtim : file.st_ctim;
  return cat(file.st_dev, ' ', file.st_ino, ' ', file.st_size, ' ', time.tv_sec, ' ', time.tv_nsec, '\n');
}

bool is_locked_for_writing(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct flock wanted{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  const bool locked = fcntl(file, F_GETLK, &wanted) == 0 && wanted.l_type == F_WRLCK;
  close(file);
  return locked;
}

FileWatch::FileWatch(const WorkerSetup& setup)
    : dialect_(setup.dialect), files_(files_of(setup)), folder_(folder_of(setup.path)) {}

// A database that has no other file cannot change without it or its folder changing, which is quicker to see.
FileState FileWatch::state() {
  std::string stamp = stamp_of(files_.front()) + stamp_of(folder_);
  if (stamp == quiet_stamp_ && !stamp.empty()) return quiet_state_;
  const bool is_quiet = has_settled(files_.front()) && has_settled(folder_) &&
                        std::ranges::none_of(std::span(files_).subspan(1), path_exists);
  quiet_stamp_ = is_quiet ? std::move(stamp) : "";
  return quiet_state_ = read_state();
}

FileState FileWatch::read_state() const {
  FileState state;
  const bool is_sqlite = dialect_ == dialects::sqlite;
  if (is_sqlite) {
    const SqliteLog log = sqlite_log_of(files_.front());
    state = {cat(std::to_underlying(log)), log == SqliteLog::rollback || log == SqliteLog::shared};
  }
  for (const std::string& path : files_) {
    // With its locks, SQLite's reader follows changes to the content by itself.
    state.stamp += cat(path, ' ', is_sqlite && state.locked ? identity_of(path) : stamp_of(path));
  }
  return state;
}

}  // namespace martlet::db
