// Fills a database, for the examples and for tests. Nothing on a caller's path uses it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/value.h"
#include "sql/dialect.h"

namespace martlet::db {

struct NewColumn {
  std::string name;
  // BIGINT, INTEGER, DOUBLE, DECIMAL(p,s), VARCHAR, BOOLEAN, DATE, TIMESTAMP and TIMESTAMPTZ suit every engine.
  // Any other type is passed on as it is.
  std::string type;
};

struct NewTable {
  std::string name;  // in the location's default schema
  std::vector<NewColumn> columns;
  std::vector<std::string> primary_key;  // Trino has no keys, and ignores it
};

// For one thread at a time. Each call commits. A file is complete once its Writer is destroyed.
class Writer {
 public:
  explicit Writer(Dialect dialect) : dialect_(dialect) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  virtual Status execute(std::string_view sql) = 0;  // one statement, in the engine's own dialect
  // Whether tables that are dropped and made between BEGIN and COMMIT change together or not at all.
  [[nodiscard]] virtual bool has_transactional_tables() const { return false; }
  // After loading, so that the first queries do not get poor plans.
  virtual Status gather_statistics(const NewTable& /*table*/) { return {}; }
  Status create(const NewTable& table);
  // Text serves for any type. A TIMESTAMPTZ with no offset is in UTC, which is also how SQLite is given one.
  Status insert(const NewTable& table, std::span<const Row> rows);

 protected:
  static std::vector<Type> types_of(const NewTable& table);
  // As an engine reads a value of that type from text. A zoned time is given in UTC, with that suffix.
  static std::string text_for(Type type, const Value& value, std::string_view utc = "+00:00");
  static std::string csv_of(const NewTable& table, std::span<const Row> rows);

 private:
  [[nodiscard]] virtual std::string type_for(const NewColumn& column, const NewTable& /*table*/) const {
    return column.type;
  }
  [[nodiscard]] virtual bool has_keys() const { return true; }
  virtual Status append(const NewTable& table, std::span<const Row> rows) = 0;
  Dialect dialect_;
};

// For a file that does not exist yet, named *.duckdb or *.sqlite; or for a server's URL. Trino's schema is made
// if it is missing.
Result<std::unique_ptr<Writer>> open_writer(const std::string& location);
Result<std::unique_ptr<Writer>> duckdb_writer(const std::string& path);
Result<std::unique_ptr<Writer>> sqlite_writer(const std::string& path);

}  // namespace martlet::db
