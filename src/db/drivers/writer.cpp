// Each engine is loaded in its own quickest way: CSV through COPY, a prepared statement, or rows as JSON.
#include "db/drivers/writer.h"

#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/duckdb/connection.h"
#include "db/postgres/client.h"
#include "db/sqlite/handle.h"
#include "db/trino/client.h"
#include "db/url.h"

namespace martlet::db {
namespace {

constexpr std::size_t rows_per_batch = 100'000;
constexpr std::size_t trino_statement_bytes = 500'000;  // half of what a server takes by default

std::string type_in(Dialect dialect, const std::string& type) {
  if (dialect == Dialect::postgres && iequals(type, "DOUBLE")) return "DOUBLE PRECISION";
  if (dialect != Dialect::trino) return type;
  if (iequals(type, "TIMESTAMP")) return "TIMESTAMP(6)";
  return type_named(type, Dialect::duckdb) == Type::timestamptz ? "TIMESTAMP(6) WITH TIME ZONE" : type;
}

std::vector<Type> types_of(const NewTable& table) {
  std::vector<Type> types;
  for (const NewColumn& column : table.columns) types.push_back(type_named(column.type, Dialect::duckdb));
  return types;
}

// As the engine reads a value of that type from text.
std::string text_for(Dialect dialect, Type type, const Value& value) {
  if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real)) {
    return std::isnan(*real) ? "NaN" : *real > 0 ? "Infinity" : "-Infinity";
  }
  std::string text = to_text(value);
  const bool zoned = type == Type::timestamptz;
  const auto stamp = zoned || type == Type::timestamp ? Timestamp::parse(text) : std::nullopt;
  if (!stamp) return text;
  text = replace_all(Timestamp{zoned ? stamp->utc_micros() : stamp->micros}.text(), "T", " ");
  return zoned && dialect != Dialect::sqlite ? text + "+00:00" : text;
}

// Every value is quoted, so that only a null is empty.
std::string csv_of(Dialect dialect, const NewTable& table, std::span<const Row> rows) {
  const std::vector<Type> types = types_of(table);
  std::string csv;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!is_null(row[i])) csv += quote_name(text_for(dialect, types[i], row[i]));
      csv += i + 1 < row.size() ? ',' : '\n';
    }
  }
  return csv;
}

class DuckdbWriter final : public Writer {
 public:
  explicit DuckdbWriter(DuckdbConnection connection) : Writer(Dialect::duckdb), connection_(std::move(connection)) {}
  Status execute(std::string_view sql) override { return connection_.execute(sql); }

 private:
  Status append(const NewTable& table, std::span<const Row> rows) override {
    const TemporaryFolder folder = TRY(TemporaryFolder::make());
    const std::string path = folder.path() + "/rows.csv";
    TRY(write_file(path, csv_of(dialect(), table, rows)));
    return execute(
        cat("COPY ", quote_name(table.name), " FROM ", quote_text(path),
            R"( (AUTO_DETECT false, HEADER false, NEW_LINE '\n', QUOTE '"', ESCAPE '"', ALLOW_QUOTED_NULLS false))"));
  }

  DuckdbConnection connection_;
};

class SqliteWriter final : public Writer {
 public:
  explicit SqliteWriter(SqliteHandle handle) : Writer(Dialect::sqlite), handle_(std::move(handle)) {}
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
    const std::string sql = cat("INSERT INTO ", quote_name(table.name), " VALUES (",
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
                            const std::string text = text_for(Dialect::sqlite, type, value);
                            sqlite3_bind_text64(statement, place, text.data(), text.size(), SQLITE_TRANSIENT,
                                                SQLITE_UTF8);
                          }},
               value);
  }

  SqliteHandle handle_;
};

class PostgresWriter final : public Writer {
 public:
  explicit PostgresWriter(PostgresClient client) : Writer(Dialect::postgres), client_(std::move(client)) {}

  Status execute(std::string_view sql) override {
    TRY(client_.execute(std::string(sql), Watch()));
    return {};
  }

 private:
  Status append(const NewTable& table, std::span<const Row> rows) override {
    constexpr std::size_t piece = 1U << 20;
    TRY(execute(cat("COPY ", quote_name(table.name), " FROM STDIN (FORMAT csv)")));
    const std::string csv = csv_of(dialect(), table, rows);
    for (std::size_t at = 0; at < csv.size(); at += piece) {  // a failure shows at the end
      PQputCopyData(client_.get(), csv.data() + at, static_cast<int>(std::min(piece, csv.size() - at)));
    }
    TRY(client_.finish(PQputCopyEnd(client_.get(), nullptr), Watch()));
    return {};
  }

  PostgresClient client_;
};

class TrinoWriter final : public Writer {
 public:
  explicit TrinoWriter(TrinoAddress address) : Writer(Dialect::trino), client_(std::move(address)) {}

  Status execute(std::string_view sql) override {
    TRY(client_.run(sql, {}, Watch()));
    return {};
  }

 private:
  // Trino plans each cell of a VALUES list as an expression. Rows in one JSON literal cost it far less.
  Status append(const NewTable& table, std::span<const Row> rows) override {
    const std::vector<Type> types = types_of(table);
    std::vector<std::string> casts;
    for (const NewColumn& column : table.columns) {
      casts.push_back(cat("CAST(cells[", casts.size() + 1, "] AS ", type_in(dialect(), column.type), ")"));
    }
    for (auto row = rows.begin(); row != rows.end();) {
      std::string list;
      for (; row != rows.end() && list.size() < trino_statement_bytes; ++row) {
        list += cat(list.empty() ? "" : ",", json_of(*row, types));
      }
      TRY(execute(cat("INSERT INTO ", quote_name(table.name), " SELECT ", join(casts, ", "),
                      " FROM UNNEST(CAST(json_parse(", quote_text(cat('[', list, ']')),
                      ") AS array(array(varchar)))) t(cells)")));
    }
    return {};
  }

  static std::string json_of(const Row& row, const std::vector<Type>& types) {
    Json cells = Json::array();
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells.push(is_null(row[i]) ? Json() : Json(text_for(Dialect::trino, types[i], row[i])));
    }
    return cells.dump();
  }

  TrinoClient client_;
};

Result<std::unique_ptr<Writer>> open_file(const std::string& path) {
  const auto dialect = engine_by_name(path);
  if (!dialect) return bad_input(cat("a new database is named *.duckdb or *.sqlite, not ", in_quotes(path)));
  if (path_exists(path)) return bad_input(cat(path, " exists already"));
  TRY(make_folders(folder_of(path)));
  if (dialect == Dialect::duckdb) return std::make_unique<DuckdbWriter>(TRY(DuckdbConnection::open({path})));
  SqliteHandle handle;
  TRY(handle.open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE));
  // The first keeps loading quick. The second gives a database with no tables its header.
  TRY(handle.execute("PRAGMA synchronous = OFF; PRAGMA user_version = 0"));
  return std::make_unique<SqliteWriter>(std::move(handle));
}

}  // namespace

Status Writer::create(const NewTable& table) {
  std::vector<std::string> parts, key;
  for (const NewColumn& column : table.columns)
    parts.push_back(cat(quote_name(column.name), ' ', type_in(dialect_, column.type)));
  for (const std::string& name : table.primary_key) key.push_back(quote_name(name));
  if (!key.empty() && dialect_ != Dialect::trino) parts.push_back(cat("PRIMARY KEY (", join(key, ", "), ")"));
  return execute(cat("CREATE TABLE ", quote_name(table.name), " (", join(parts, ", "), ")"));
}

Status Writer::insert(const NewTable& table, std::span<const Row> rows) {
  for (const Row& row : rows) {
    if (row.size() == table.columns.size()) continue;
    return bad_input(
        cat("a row of ", row.size(), " values does not fit the ", table.columns.size(), " columns of ", table.name));
  }
  for (std::size_t at = 0; at < rows.size(); at += rows_per_batch) {
    TRY(append(table, rows.subspan(at, std::min(rows_per_batch, rows.size() - at))));
  }
  return {};
}

Result<std::unique_ptr<Writer>> open_writer(const std::string& location) {
  const auto url = Url::cut(location);
  if (!url) return open_file(location);
  if (TRY(url->engine()) == Dialect::postgres) {
    TRY(check_postgres_location(location));
    PostgresClient client;
    TRY(client.connect(location));
    TRY(client.execute("SET standard_conforming_strings = on; SET TimeZone = UTC", Watch()));
    return std::make_unique<PostgresWriter>(std::move(client));
  }
  const TrinoAddress address = TRY(TrinoAddress::parse(location));
  auto writer = std::make_unique<TrinoWriter>(address);
  if (!address.schema.empty()) TRY(writer->execute("CREATE SCHEMA IF NOT EXISTS " + quote_name(address.schema)));
  return writer;
}

}  // namespace martlet::db
