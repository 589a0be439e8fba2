// A database that someone else holds: its schema as JSON, and a way to run a query. docs/libraries.md has both formats.
#pragma once

#include <functional>
#include <memory>

#include "base/json.h"
#include "db/database.h"

namespace martlet::db {

// From {"sql", "time_zone", "max_rows"} to {"columns", "rows"} or {"error"}.
using RunElsewhere = std::function<Json(const Json& request)>;

// Without `run`, every query fails.
Result<std::shared_ptr<Database>> described_database(const Json& description, RunElsewhere run);

// Stands before a database while a mart is read over it, and keeps all that the reading asks.
class Describer final : public Database {
 public:
  explicit Describer(Database& database) : database_(database) {}

  [[nodiscard]] Dialect dialect() const override { return database_.dialect(); }
  Result<Schema> schema() override { return database_.schema(); }
  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override;
  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    return database_.run(sql, options);
  }

  Result<Json> description();

 private:
  Database& database_;
  Json queries_ = Json::object();
};

}  // namespace martlet::db
