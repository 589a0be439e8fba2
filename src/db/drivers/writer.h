// Fills a database, for the examples and for tests. Nothing on a caller's path uses it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/dialect.h"
#include "base/result.h"
#include "base/value.h"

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
  Status create(const NewTable& table);
  // Text serves for any type. A TIMESTAMPTZ with no offset is in UTC, which is also how SQLite is given one.
  Status insert(const NewTable& table, std::span<const Row> rows);

 private:
  virtual Status append(const NewTable& table, std::span<const Row> rows) = 0;
  Dialect dialect_;
};

// For a file that does not exist yet, named *.duckdb or *.sqlite; for postgresql://…; or for trino://…, whose schema
// is made if it is missing.
Result<std::unique_ptr<Writer>> open_writer(const std::string& location);

}  // namespace martlet::db
