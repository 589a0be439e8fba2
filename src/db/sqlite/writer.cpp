// Loads SQLite through a prepared statement.
#include "db/drivers/writer.h"
#include "base/text.h"
#include "db/sqlite/handle.h"
#include "dialects/sqlite/dialect.h"

namespace martlet::db {
namespace {

class SqliteWriter final : public Writer {
 public:
  explicit SqliteWriter(SqliteHandle handle) : Writer(dialects::sqlite), handle_(std::move(handle)) {}
  Status execute(std::string_view sql) override { return handle_.execute(sql); }

 private:
  Status append(const NewTable& table, std::span<const Row> rows) override {
    TRY(execute("SAVEPOINT batch"));
    const Status done = insert_each(table, rows);
    TRY(execute(done ? "RELEASE batch" : "ROLLBACK TO batch; RELEASE batch"));
    return done;
  }

  Status insert_each(const NewTable& table, std::span<const Row> rows) {
    const std::vector<Type> types = types_of(table);
    const std::string sql = cat("INSERT INTO ", dialects::sqlite.quote_name(table.name), " VALUES (",
                                join(std::vector<std::string>(types.size(), "?"), ", "), ")");
    std::string_view text = sql;
    const SqliteStatement statement = TRY(handle_.take_statement(text));
    for (const Row& row : rows) {
      for (int i = 0; i < std::ssize(row); ++i) bind(statement.get(), i + 1, types[i], row[i]);
      std::ignore = TRY(handle_.step(statement));
      sqlite3_reset(statement.get());
    }
    return {};
  }

  static void bind(sqlite3_stmt* statement, int place, Type type, const Value& value) {
    std::visit(Overloaded{[&](Null) { sqlite3_bind_null(statement, place); },
                          [&](bool truth) { sqlite3_bind_int(statement, place, truth ? 1 : 0); },
                          [&](std::int64_t number) { sqlite3_bind_int64(statement, place, number); },
                          [&](double number) { sqlite3_bind_double(statement, place, number); },
                          [&](const auto&) {
                            const std::string text = text_for(type, value, "");
                            sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_TRANSIENT,
                                                SQLITE_UTF8);
                          }},
               value);
  }

  SqliteHandle handle_;
};

}  // namespace

Result<std::unique_ptr<Writer>> sqlite_writer(const std::string& path) {
  SqliteHandle handle;
  TRY(handle.open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE));
  // The first keeps loading quick. The second gives a database with no tables its header.
  TRY(handle.execute("PRAGMA synchronous = OFF; PRAGMA user_version = 0"));
  return std::make_unique<SqliteWriter>(std::move(handle));
}

}  // namespace martlet::db
