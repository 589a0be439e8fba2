#include "store/connection.h"

#include <fcntl.h>
#include <openssl/rand.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "base/date.h"
#include "base/files.h"
#include "base/text.h"
#include "store/data.h"
#include "store/store.h"
#include "tools/caller.h"

namespace martlet::store {
namespace {

constexpr int application_id = 0x4d52544c;  // "MRTL"
constexpr int busy_ms = 5000;

// The log holds every caller's questions, so the file is its owner's alone. SQLite gives its side files the same mode.
Status create_private(const std::string& path) {
  TRY(make_folders(folder_of(path)));
  const int file = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
  if (file >= 0 || errno == EEXIST) return {};
  return bad_input(cat("cannot create the store: ", std::strerror(errno), "; name another place with --store"), {path});
}

}  // namespace

Result<std::unique_ptr<Connection>> Connection::open(const std::string& path, bool create) {
  if (is_folder(path)) return bad_input("this is a folder, and a store is a file", {path});
  if (!path_exists(path)) {
    if (!create) return bad_input("there is no store here; `martlet serve` or `martlet token add` makes one", {path});
    TRY(create_private(path));
  }
  auto connection = std::make_unique<Connection>();
  connection->path_ = path;
  if (const Status ready = connection->prepare_file(); !ready) {
    const bool foreign = sqlite3_errcode(connection->handle_.get()) == SQLITE_NOTADB;
    return bad_input(foreign ? "this file is not a Martlet store" : ready.error().message, {path});
  }
  return connection;
}

Status Connection::prepare_file() {
  // An absolute path cannot be taken for ":memory:" or a URI.
  TRY(handle_.open(absolute_path(path_), SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX));
  sqlite3_busy_timeout(handle_.get(), busy_ms);
  // 0 for an empty file.
  const auto format = [&]() -> Result<std::int64_t> {
    const Fields head =
        TRY(rows_of("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                    "FROM pragma_application_id, pragma_user_version",
                    {}))[0];
    if (head == Fields{"0", "0", "0"}) return 0;
    if (head[0] != cat(application_id)) return bad_input("this file is not a Martlet store");
    const std::int64_t found = parse_integer(head[1]).value_or(0);
    if (found >= 1 && found <= format_version) return found;
    return bad_input(cat("this store has format ", head[1], ", and this Martlet reads up to ", format_version));
  };
  if (TRY(format()) < format_version) {
    TRY(atomically([&]() -> Status {
      const std::array<std::string_view, format_version> steps{data::schema_sql(), data::to_format_2_sql()};
      for (const std::string_view step : std::span(steps).subspan(TRY(format())))
        TRY(handle_.execute(std::string(step)));
      return handle_.execute(
          cat("PRAGMA application_id = ", application_id, "; PRAGMA user_version = ", format_version));
    }));
  }
  // A commit is in the system's hands when it returns, without a wait for the disk. SQLite does not wait for a lock
  // while it changes the journal's mode, so servers that start together try again.
  const double deadline = monotonic_ms() + busy_ms;
  Status logged;
  while (!(logged = handle_.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")) &&
         sqlite3_errcode(handle_.get()) == SQLITE_BUSY && monotonic_ms() < deadline) {
    sqlite3_sleep(5);
  }
  return logged;
}

Result<std::vector<Fields>> Connection::rows_of(std::string_view sql, const Fields& parameters) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    std::string_view rest = sql;
    found = statements_.emplace(sql, TRY(handle_.take_statement(rest))).first;
  }
  sqlite3_stmt* statement = found->second.get();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> reset(statement, sqlite3_reset);
  for (int place = 0; const std::string& value : parameters) {
    sqlite3_bind_text64(statement, ++place, value.data(), value.size(), nullptr, SQLITE_UTF8);
  }
  std::vector<Fields> rows;
  while (TRY(handle_.step(found->second))) {
    Fields& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const unsigned char* text = sqlite3_column_text(statement, column);
      row.emplace_back(text, text + sqlite3_column_bytes(statement, column));
    }
  }
  return rows;
}

// While another process holds the file, each thread would otherwise wait out all the threads before it.
Result<std::unique_lock<std::recursive_timed_mutex>> Connection::take_turn() {
  std::unique_lock lock(mutex_, std::chrono::milliseconds(busy_ms));
  if (!lock) return fail(ErrorKind::database, "the store is busy");
  return lock;
}

Result<std::vector<Fields>> Connection::run(std::string_view sql, const Fields& parameters) {
  const auto turn = TRY(take_turn());
  // SQLite would go on writing to a file that nobody can open any more.
  int moved = 0;
  sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (moved != 0) return fail(ErrorKind::database, "the store's file was moved or deleted while it was open");
  auto rows = rows_of(sql, parameters);
  if (!rows) return fail(ErrorKind::database, "the store failed: " + rows.error().message);
  return rows;
}

Status Connection::atomically(const std::function<Status()>& work) {
  const auto turn = TRY(take_turn());
  TRY(run("BEGIN IMMEDIATE"));
  Status done = work().and_then([&] { return handle_.execute("COMMIT"); });
  if (!done) sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  return done;
}

std::string time_after(double seconds) {
  return time_of(now_in("UTC").micros + static_cast<std::int64_t>(seconds * micros_per_second));
}

std::string time_of(std::int64_t utc_micros) {
  const std::int64_t fraction = utc_micros % micros_per_second;
  return cat(Timestamp{.micros = utc_micros - fraction}.text(), '.', cat(1000 + (fraction / 1000)).substr(1), 'Z');
}

std::string stored(const policy::Caller& caller) { return tools::with_caller(Json::object(), caller).dump(); }

Result<policy::Caller> stored_caller(const std::string& text) { return tools::caller_in(TRY(Json::parse(text)), {}); }

Result<std::string> random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
    return fail(ErrorKind::database, "the system gave no random bytes");
  }
  return hex(std::string(random.begin(), random.end()));
}

}  // namespace martlet::store
