// SQLite's C objects with owners, for the reader and the writer.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet::db {

struct SqliteRelease {
  void operator()(sqlite3* database) const { sqlite3_close_v2(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using SqliteStatement = std::unique_ptr<sqlite3_stmt, SqliteRelease>;

class SqliteHandle {
 public:
  Status open(const std::string& name, int flags) {
    sqlite3* database = nullptr;
    const int code = sqlite3_open_v2(name.c_str(), &database, flags, nullptr);
    database_.reset(database);
    return checked(code);
  }

  Status execute(std::string_view sql) {
    return checked(sqlite3_exec(get(), std::string(sql).c_str(), nullptr, nullptr, nullptr));
  }

  // Takes the first statement off the text. It is null if there are only comments.
  Result<SqliteStatement> take_statement(std::string_view& sql) {
    sqlite3_stmt* statement = nullptr;
    const char* tail = nullptr;
    TRY(checked(sqlite3_prepare_v2(get(), sql.data(), static_cast<int>(sql.size()), &statement, &tail)));
    sql.remove_prefix(tail - sql.data());
    return SqliteStatement(statement);
  }

  // Whether there is a row.
  Result<bool> step(const SqliteStatement& statement) {
    const int code = sqlite3_step(statement.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) TRY(checked(code));
    return code == SQLITE_ROW;
  }

  [[nodiscard]] sqlite3* get() const { return database_.get(); }

 private:
  [[nodiscard]] Status checked(int code) const {
    if (code == SQLITE_OK) return {};
    const bool limit = code == SQLITE_NOMEM || code == SQLITE_TOOBIG;
    return fail(limit ? ErrorKind::limit : ErrorKind::database, sqlite3_errmsg(get()));
  }

  std::unique_ptr<sqlite3, SqliteRelease> database_;
};

}  // namespace martlet::db
