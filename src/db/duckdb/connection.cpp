#include "db/duckdb/connection.h"

#include <arrow-adbc/adbc.h>
#include <arrow-adbc/adbc_driver_manager.h>

#include <cstdlib>
#include <span>

#include "base/text.h"
#include "db/duckdb/arrow.h"
#include "db/limits.h"
#include "db/schema_rows.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"
#include "platform/installed.h"

namespace martlet::db {
namespace {

constexpr const char* entry_point = "duckdb_adbc_init";

constexpr std::string_view columns_query = R"(
  SELECT c.schema_name, c.table_name, t.is_view, t.comment, column_name, data_type, NULL, NOT is_nullable, c.comment
  FROM duckdb_columns() c
  JOIN (SELECT table_oid, false AS is_view, comment FROM duckdb_tables()
        UNION ALL SELECT view_oid, true, comment FROM duckdb_views()) t USING (table_oid)
  WHERE c.database_name = current_database() AND NOT c.internal AND column_name IS NOT NULL
  ORDER BY c.schema_name, c.table_name, column_index)";

// DuckDB has no foreign keys between schemas.
constexpr std::string_view keys_query = R"(
  SELECT schema_name, table_name, constraint_index, lower(constraint_type[1]), constraint_column_names[position],
         schema_name, referenced_table, referenced_column_names[position]
  FROM (SELECT *, generate_subscripts(constraint_column_names, 1) AS position FROM duckdb_constraints()
        WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY'))
  ORDER BY schema_name, table_name, constraint_index, position)";

// A collation shows only in the table's statement. An index changes no order, as rows are fetched by their ids.
constexpr std::string_view facts_query = R"(
  SELECT schema_name, view_name, 'view', sql, NULL FROM duckdb_views()
  WHERE database_name = current_database() AND NOT internal
  UNION ALL
  SELECT schema_name, table_name, 'generates', sql, NULL FROM duckdb_tables()
  WHERE database_name = current_database() AND contains(sql, ' GENERATED ALWAYS AS')
  UNION ALL
  SELECT schema_name, table_name, 'collated', column_name, NULL FROM duckdb_columns()
  WHERE data_type = 'VARCHAR' AND table_oid IN (SELECT table_oid FROM duckdb_tables() WHERE sql ILIKE '%collate%')
  UNION ALL
  SELECT schema_name, table_name, 'has_enum', column_name, NULL FROM duckdb_columns()
  WHERE database_name = current_database() AND contains(data_type, 'ENUM('))";

// An Arrow or ADBC struct that carries its own `release`.
template <class T>
struct Owned : T {
  Owned() : T{} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

// An ADBC struct that a function releases.
template <class T, AdbcStatusCode (*release)(T*, AdbcError*)>
struct Handle : T {
  Handle() : T{} {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    Owned<AdbcError> ignored;
    if (this->private_data != nullptr) release(this, &ignored);
  }
};
using Statement = Handle<AdbcStatement, AdbcStatementRelease>;

std::unexpected<Error> failure(const char* message) {
  return fail(ErrorKind::database, message != nullptr ? message : "DuckDB failed and gave no cause");
}

template <class Function, class... Arguments>
Status call(Function function, Arguments... arguments) {
  Owned<AdbcError> error;
  if (function(arguments..., &error) != ADBC_STATUS_OK) return failure(error.message);
  return {};
}

Status prepare(AdbcConnection& connection, Statement& statement, std::string_view sql) {
  TRY(call(AdbcStatementNew, &connection, &statement));
  return call(AdbcStatementSetSqlQuery, &statement, std::string(sql).c_str());
}

Result<ResultSet> collect(ArrowArrayStream& stream, const RunOptions& options) {
  Owned<ArrowSchema> schema;
  if (stream.get_schema(&stream, &schema) != 0) return failure(stream.get_last_error(&stream));
  Collector collector(options);
  std::vector<ArrowReader> readers;
  for (const ArrowSchema* column : std::span(schema.children, schema.n_children)) {
    collector.add_column(column->name);
    readers.push_back(TRY(arrow_reader(*column, options.time_zone)));
  }
  while (true) {
    Owned<ArrowArray> batch;
    if (stream.get_next(&stream, &batch) != 0) return failure(stream.get_last_error(&stream));
    if (batch.release == nullptr) return collector.finish();
    for (std::int64_t index = 0; index < batch.length; ++index) {
      if (!collector.has_room()) return collector.finish();
      Row row;
      row.reserve(readers.size());
      for (const ArrowReader& read : readers) row.push_back(read(*batch.children[row.size()], batch.offset + index));
      TRY(collector.add(std::move(row)));
    }
  }
}

}  // namespace

struct DuckdbConnection::Handles {
  using Database = Handle<AdbcDatabase, AdbcDatabaseRelease>;
  std::shared_ptr<Database> database;
  Handle<AdbcConnection, AdbcConnectionRelease> connection;
  std::string zone;
};

DuckdbConnection::DuckdbConnection(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}
DuckdbConnection::DuckdbConnection(DuckdbConnection&& other) noexcept = default;
DuckdbConnection& DuckdbConnection::operator=(DuckdbConnection&& other) noexcept = default;
DuckdbConnection::~DuckdbConnection() = default;

Result<DuckdbConnection> DuckdbConnection::open(const DuckdbOptions& options) {
  decltype(options.settings) settings{{"driver", options.library},
                                      {"entrypoint", entry_point},
                                      {"autoinstall_known_extensions", "false"},
                                      {"autoload_known_extensions", "false"},
                                      {"arrow_lossless_conversion", "true"}};
  if (!options.path.empty()) settings.emplace_back("path", options.path);
  if (options.read_only) settings.emplace_back("access_mode", "read_only");
  settings.append_range(options.settings);

  const auto database = std::make_shared<Handles::Database>();
  TRY(call(AdbcDatabaseNew, database.get()));
  for (const auto& [name, value] : settings) {
    TRY(call(AdbcDatabaseSetOption, database.get(), name.c_str(), value.c_str()));
  }
  TRY(call(AdbcDatabaseInit, database.get()));
  return connect(std::make_unique<Handles>(database));
}

Result<DuckdbConnection> DuckdbConnection::another() const {
  return connect(std::make_unique<Handles>(handles_->database));
}

Result<DuckdbConnection> DuckdbConnection::connect(std::unique_ptr<Handles> handles) {
  TRY(call(AdbcConnectionNew, &handles->connection));
  TRY(call(AdbcConnectionInit, &handles->connection, handles->database.get()));
  DuckdbConnection connection(std::move(handles));
  TRY(connection.use_zone("UTC"));
  return connection;
}

Status DuckdbConnection::execute(std::string_view sql) {
  Statement statement;
  TRY(prepare(handles_->connection, statement, sql));
  Owned<ArrowArrayStream> stream;
  TRY(call(AdbcStatementExecuteQuery, &statement, &stream, nullptr));
  // A streamed statement does its work, and meets its errors, only as it is read.
  while (true) {
    Owned<ArrowArray> batch;
    if (stream.get_next(&stream, &batch) != 0) return failure(stream.get_last_error(&stream));
    if (batch.release == nullptr) return {};
  }
}

Status DuckdbConnection::use_zone(const std::string& zone) {
  if (zone == handles_->zone) return {};
  TRY(execute(cat("SET TimeZone = ", dialects::duckdb.quote_text(zone))));
  handles_->zone = zone;
  return {};
}

Result<ResultSet> DuckdbConnection::query(std::string_view sql, const RunOptions& options) {
  TRY(use_zone(options.time_zone));
  Statement statement;
  TRY(prepare(handles_->connection, statement, sql));
  Owned<ArrowArrayStream> stream;
  TRY(call(AdbcStatementExecuteQuery, &statement, &stream, nullptr));
  return collect(stream, options);
}

Result<std::vector<ColumnInfo>> DuckdbConnection::describe(std::string_view sql) {
  std::vector<ColumnInfo> columns;
  for (const Row& row : TRY(query(cat("DESCRIBE ", sql))).rows) {
    columns.push_back(column_of(to_text(row[0]), to_text(row[1]), dialects::duckdb));
  }
  return columns;
}

Result<Schema> DuckdbConnection::schema() {
  const ResultSet columns = TRY(query(columns_query));
  const ResultSet keys = TRY(query(keys_query));
  const ResultSet facts = TRY(query(facts_query));
  Schema schema{.default_schema = "main", .tables = tables_from(dialects::duckdb, columns.rows, keys.rows, facts.rows)};
  const ResultSet macros =
      TRY(query("SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE NOT internal"));
  for (const Row& row : macros.rows) schema.own_functions.push_back(to_text(row[0]));
  return schema;
}

std::string duckdb_library() {
  if (const char* chosen = std::getenv("MARTLET_DUCKDB"); chosen != nullptr && *chosen != '\0') {
    return absolute_path(chosen);
  }
  return installed_path("lib/libduckdb.so");
}

Status load_duckdb(const std::string& library) {
  static AdbcDriver kept;
  if (call(AdbcLoadDriver, library.c_str(), entry_point, ADBC_VERSION_1_1_0, &kept)) return {};
  return fail(ErrorKind::database,
              cat("cannot load DuckDB from ", library, "; MARTLET_DUCKDB can name a libduckdb.so"));
}

}  // namespace martlet::db
