// Copies an example's tables from DuckDB to PostgreSQL or Trino.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "db/drivers/writer.h"
#include "db/duckdb/connection.h"
#include "db/source.h"

namespace martlet::examples {

// For one load. It connects apart from loading, so that a wrong address fails before any data is made.
class Server {
 public:
  static Result<Server> connect(const std::string& location);  // a URL

  // Into the location's default schema. A table of the same name is dropped if `replace`, and is otherwise an error
  // before anything is written. PostgreSQL takes all of it or none.
  Status load(db::DuckdbConnection& data, bool replace, const db::Notify& notify);

 private:
  Server() = default;
  Status copy(db::DuckdbConnection& data, const db::TableInfo& table);

  std::unique_ptr<db::Writer> writer_;
  std::vector<std::string> tables_;  // that were there before
};

}  // namespace martlet::examples
