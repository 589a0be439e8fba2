#include "ingest/loaded.h"

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "dialects/duckdb/dialect.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

std::string text_of(const std::vector<Row>& rows) {
  std::string out;
  for (const Row& row : rows) {
    std::vector<std::string> values;
    for (const Value& value : row) {
      values.push_back(std::holds_alternative<std::string>(value) ? Json::of(value).dump() : to_text(value));
    }
    out += join(values, " | ") + '\n';
  }
  return out;
}

db::DuckdbConnection connect(const Loaded& loaded) {
  return must(db::DuckdbConnection::open({.path = must(loaded.snapshot).path, .read_only = true}));
}

}  // namespace

void run_in_duckdb(const std::string& sql) { must(must(db::DuckdbConnection::open({})).execute(sql)); }

Loaded::Loaded(const std::string& location, const db::FileSettings& settings) {
  snapshot =
      ingest::snapshot_of({location, settings}, {.notify = [&](std::string_view line) { notes += cat(line, '\n'); }});
}

std::string Loaded::rows(const std::string& sql) const { return text_of(must(connect(*this).query(sql)).rows); }

std::string Loaded::tables() const {
  db::DuckdbConnection connection = connect(*this);
  std::string out;
  const ResultSet tables = must(
      connection.query("SELECT table_name, string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index) "
                       "FROM duckdb_columns() WHERE NOT internal AND schema_name = 'main' "
                       "GROUP BY 1 ORDER BY 1"));
  for (const Row& table : tables.rows) {
    const std::string name = to_text(table[0]);
    out += cat(name, '(', to_text(table[1]), ")\n",
               text_of(must(connection.query("FROM " + dialects::duckdb.quote_name(name))).rows));
  }
  return out;
}

}  // namespace martlet::test
