// Rows pass through memory a batch at a time, so an example of any size can be loaded.
#include "examples/server.h"

#include <algorithm>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "loading/database.h"

namespace martlet::examples {
namespace {

constexpr std::size_t rows_per_batch = 100'000;

}  // namespace

Result<Server> Server::connect(const std::string& location) {
  Server server;
  server.writer_ = TRY(db::open_writer(location));
  const db::Schema schema = TRY(TRY(loading::open_database({.location = location}))->schema());
  if (schema.default_schema.empty()) return bad_input(cat(db::without_secrets(location), " names no schema to load"));
  for (const db::TableInfo& table : schema.tables) {
    if (table.schema == schema.default_schema) server.tables_.push_back(table.name);
  }
  return server;
}

Status Server::load(db::DuckdbConnection& data, bool replace, const db::Notify& notify) {
  const db::Schema schema = TRY(data.schema());
  std::vector<std::string> in_the_way;
  for (const db::TableInfo& table : schema.tables) {
    if (std::ranges::contains(tables_, table.name)) in_the_way.push_back(table.name);
  }
  if (!replace && !in_the_way.empty()) {
    return bad_input(cat("the database already has ", list_of(in_the_way, "and"), "; --force drops and replaces them"));
  }

  const bool transactional = writer_->has_transactional_tables();
  if (transactional) TRY(writer_->execute("BEGIN"));
  for (const std::string& name : in_the_way) TRY(writer_->execute("DROP TABLE " + writer_->dialect().quote_name(name)));
  for (const db::TableInfo& table : schema.tables) {
    if (notify) notify("loading " + table.name);
    TRY(copy(data, table));
  }
  return transactional ? writer_->execute("COMMIT") : Status{};
}

Status Server::copy(db::DuckdbConnection& data, const db::TableInfo& table) {
  db::NewTable target{.name = table.name, .primary_key = table.primary_key};
  for (const db::ColumnInfo& column : table.columns) target.columns.push_back({column.name, column.type_name});
  TRY(writer_->create(target));
  const std::string name = dialects::duckdb.quote_name(table.name);
  for (std::size_t done = 0;; done += rows_per_batch) {
    const ResultSet batch = TRY(data.query(cat("FROM ", name, " LIMIT ", rows_per_batch, " OFFSET ", done)));
    TRY(writer_->insert(target, batch.rows));
    if (batch.rows.size() < rows_per_batch) break;
  }
  return writer_->gather_statistics(target);
}

}  // namespace martlet::examples
