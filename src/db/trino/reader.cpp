// Reads the schema and runs queries.
#include "db/trino/driver.h"

#include "base/text.h"
#include "db/schema_rows.h"
#include "db/trino/client.h"
#include "dialects/trino/dialect.h"

namespace martlet::db {
namespace {

constexpr double begin_seconds = 60;
constexpr double rollback_seconds = 2;

// A catalog can be vast and slow to list, so a location that names schemas is held to them.
std::string schema_condition(std::string_view column, const TrinoAddress& address) {
  std::vector<std::string> names;
  if (!address.schema.empty()) names.push_back(dialects::trino.quote_text(address.schema));
  for (const std::string& schema : address.other_schemas) names.push_back(dialects::trino.quote_text(schema));
  return names.empty() ? cat(column, " <> 'information_schema'") : cat(column, " IN (", join(names, ", "), ")");
}

// Trino has no keys.
std::string columns_query(const TrinoAddress& address) {
  return cat("SELECT c.table_schema, c.table_name, t.table_type <> 'BASE TABLE', about.comment,",
             " column_name, data_type, NULL, is_nullable = 'NO', c.comment FROM information_schema.columns c",
             " JOIN information_schema.tables t ON t.table_schema = c.table_schema AND t.table_name = c.table_name",
             " LEFT JOIN (SELECT * FROM system.metadata.table_comments WHERE catalog_name = ",
             dialects::trino.quote_text(address.catalog), " AND ", schema_condition("schema_name", address), ") about",
             " ON about.schema_name = c.table_schema AND about.table_name = c.table_name", " WHERE ",
             schema_condition("c.table_schema", address), " ORDER BY 1, 2, ordinal_position");
}

// information_schema calls a materialized view a base table.
std::string facts_query(const TrinoAddress& address) {
  return cat("SELECT table_schema, table_name, 'view', view_definition, NULL FROM information_schema.views WHERE ",
             schema_condition("table_schema", address),
             " UNION ALL SELECT schema_name, name, 'materialized', definition, NULL",
             " FROM system.metadata.materialized_views WHERE catalog_name = ",
             dialects::trino.quote_text(address.catalog), " AND ", schema_condition("schema_name", address));
}

class TrinoReader final : public Connection {
 public:
  explicit TrinoReader(TrinoAddress address) : client_(std::move(address)) {}

  Result<Schema> schema() override {
    const TrinoAddress& address = client_.address();
    const ResultSet columns = TRY(run(columns_query(address), {}));
    const ResultSet facts = TRY(run(facts_query(address), {}));
    return Schema{address.catalog, address.schema, tables_from(dialects::trino, columns.rows, {}, facts.rows)};
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    const TrinoResult empty = TRY(read_only(cat("SELECT * FROM (", sql, "\n) LIMIT 0"), {}));
    std::vector<ColumnInfo> columns;
    for (const std::string& name : empty.table.columns) {
      columns.push_back(column_of(name, empty.types[columns.size()], dialects::trino));
    }
    return columns;
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    return TRY(read_only(sql, options)).table;
  }

 private:
  // A gateway may send a statement to another cluster than the one that holds the transaction. There the query runs by
  // itself: the pool lets through nothing but a query.
  Result<TrinoResult> read_only(std::string_view sql, const RunOptions& options) {
    if (!client_.lost_a_transaction()) {
      auto result = in_transaction(sql, options);
      if (result || !client_.lost_a_transaction()) return result;
    }
    client_.forget_transaction();
    return client_.run(sql, options, Watch(options));
  }

  Result<TrinoResult> in_transaction(std::string_view sql, const RunOptions& options) {
    client_.forget_transaction();
    TRY(client_.run("START TRANSACTION READ ONLY", {}, Watch({.seconds = begin_seconds, .cancel = options.cancel})));
    if (!client_.in_transaction()) return fail(ErrorKind::database, "the server did not start a read-only transaction");
    auto result = client_.run(sql, options, Watch(options));
    // Should this fail, the server drops the transaction once it has lain idle.
    std::ignore = client_.run("ROLLBACK", {}, Watch({.seconds = rollback_seconds}));
    return result;
  }

  TrinoClient client_;
};

Result<MakeConnection> trino_readers(const std::string& location, const Notify& /*notify*/) {
  TrinoAddress address = TRY(TrinoAddress::parse(location));
  return [address = std::move(address)] { return std::make_unique<TrinoReader>(address); };
}

}  // namespace

constexpr ServerDriver trino_driver{dialects::trino, "trino", trino_readers, trino_writer, ""};

}  // namespace martlet::db
