// A store in a SQLite file.
#include "db/sqlite/handle.h"
#include "store/connection.h"

#include <fcntl.h>

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <map>

#include "base/date.h"
#include "base/text.h"
#include "platform/files.h"
#include "store/data.h"
#include "store/store.h"

namespace martlet::store {
namespace {

constexpr int application_id = 0x4d52544c;  // "MRTL"

// The log holds every caller's questions, so the file is its owner's alone. SQLite gives its side files the same mode.
Status create_private(const std::string& path) {
  TRY(make_folders(folder_of(path)));
  const int file = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
  if (file >= 0 || errno == EEXIST) return {};
  return bad_input(cat("cannot create the store: ", std::strerror(errno), "; name another place with --store"), {path});
}

void json_text(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const auto text = [&](int place) { return reinterpret_cast<const char*>(sqlite3_value_text(arguments[place])); };
  const std::string member = Json::parse(text(0)).value_or(Json())[text(1)].text();
  sqlite3_result_text64(call, member.data(), member.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

class FileConnection final : public Connection {
 public:
  Status open(const std::string& path) {
    const Status ready = prepare_file(path);
    if (ready) return {};
    const bool foreign = sqlite3_errcode(handle_.get()) == SQLITE_NOTADB;
    return bad_input(foreign ? "this file is not a Martlet store" : ready.error().message, {path});
  }

  [[nodiscard]] std::string numbers_in(int parameter) const override {
    return cat("SELECT value FROM json_each(?", parameter, ')');
  }

 private:
  Result<std::vector<Fields>> execute(std::string_view sql, const Fields& parameters) override;
  Status begin() override {
    return execute("BEGIN IMMEDIATE", {}).transform([](const auto&) {});
  }
  Status end(bool commit) override { return handle_.execute(commit ? "COMMIT" : "ROLLBACK"); }
  Status prepare_file(const std::string& path);
  Result<std::vector<Fields>> rows_of(std::string_view sql, const Fields& parameters);

  db::SqliteHandle handle_;
  std::map<std::string, db::SqliteStatement, std::less<>> statements_;
};

Status FileConnection::prepare_file(const std::string& path) {
  // An absolute path cannot be taken for ":memory:" or a URI.
  TRY(handle_.open(absolute_path(path), SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX));
  sqlite3_busy_timeout(handle_.get(), busy_ms);
  sqlite3_create_function(handle_.get(), "json_text", 2, SQLITE_UTF8, nullptr, json_text, nullptr, nullptr);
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
    return later_format(head[1]);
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

Result<std::vector<Fields>> FileConnection::rows_of(std::string_view sql, const Fields& parameters) {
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

Result<std::vector<Fields>> FileConnection::execute(std::string_view sql, const Fields& parameters) {
  // SQLite would go on writing to a file that nobody can open any more.
  int moved = 0;
  sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (moved != 0) return fail(ErrorKind::database, "the store's file was moved or deleted while it was open");
  auto rows = rows_of(sql, parameters);
  if (!rows) return fail(ErrorKind::database, "the store failed: " + rows.error().message);
  return rows;
}

}  // namespace

Result<std::unique_ptr<Connection>> open_file(const std::string& path, bool create) {
  if (is_folder(path)) return bad_input("this is a folder, and a store is a file", {path});
  if (!path_exists(path)) {
    if (!create) return bad_input("there is no store here; `martlet serve` or `martlet token add` makes one", {path});
    TRY(create_private(path));
  }
  auto connection = std::make_unique<FileConnection>();
  TRY(connection->open(path));
  return connection;
}

}  // namespace martlet::store
