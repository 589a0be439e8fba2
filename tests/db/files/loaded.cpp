#include "db/files/loaded.h"

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

db::DuckdbConnection& duckdb() {
  static db::DuckdbConnection connection = must(db::DuckdbConnection::open({}));
  return connection;
}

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

std::vector<Row> query(const Loaded& loaded, const std::string& sql) {
  run_in_duckdb(cat("USE memory; DETACH DATABASE IF EXISTS loaded; ATTACH ", quote_text(must(loaded.snapshot).path),
                    " AS loaded (READ_ONLY); USE loaded"));
  return must(duckdb().query(sql)).rows;
}

}  // namespace

void run_in_duckdb(const std::string& sql) { must(duckdb().execute(sql)); }

Loaded::Loaded(const std::string& location, const db::FileSettings& settings) {
  snapshot = db::files::snapshot_of({location, settings},
                                    {.notify = [&](std::string_view line) { notes += cat(line, '\n'); }});
}

std::string Loaded::rows(const std::string& sql) const { return text_of(query(*this, sql)); }

std::string Loaded::tables() const {
  std::string out;
  for (const Row& table :
       query(*this,
             "SELECT table_name, string_agg(column_name || ' ' || data_type, ', ' ORDER BY column_index) "
             "FROM duckdb_columns() WHERE database_name = 'loaded' AND schema_name = 'main' "
             "GROUP BY 1 ORDER BY 1")) {
    const std::string name = to_text(table[0]);
    out += cat(name, '(', to_text(table[1]), ")\n", text_of(must(duckdb().query("FROM " + quote_name(name))).rows));
  }
  return out;
}

}  // namespace martlet::test
