// Its tables are read one by one and joined here: MariaDB would open every table again for each row of a join.
#include "db/mysql/catalog.h"

#include <map>
#include <set>

#include "base/text.h"
#include "db/schema_rows.h"
#include "dialects/mysql/dialect.h"

namespace martlet::db {
namespace {

using dialects::mysql;
using TableName = std::pair<std::string, std::string>;

TableName table_of(const Row& row) { return {to_text(row[0]), to_text(row[1])}; }

class CatalogReader {
 public:
  CatalogReader(MysqlClient& client, const Watch& watch) : client_(client), watch_(watch) {
    schemas_ = mysql.quote_text(client.address().database);
    for (const std::string& other : client.address().other_schemas) schemas_ += ", " + mysql.quote_text(other);
  }

  Result<Schema> read() {
    TRY(read_tables());
    TRY(read_columns());
    TRY(read_keys());
    Schema schema{.default_schema = to_text(TRY(client_.run("SELECT database()", {}, watch_)).rows.at(0).at(0)),
                  .tables = tables_from(mysql, columns_, keys_, facts_)};
    const ResultSet own =
        TRY(client_.run("SELECT lower(routine_name) FROM information_schema.routines WHERE routine_schema = database() "
                        "AND routine_type = 'FUNCTION'",
                        {}, watch_));
    for (const Row& row : own.rows) schema.own_functions.push_back(to_text(row[0]));
    return schema;
  }

 private:
  Result<std::vector<Row>> rows(std::string_view columns, std::string_view table, std::string_view rest = "") {
    return TRY(client_.run(cat("SELECT table_schema, table_name, ", columns, " FROM information_schema.", table,
                               " WHERE table_schema IN (", schemas_, ") ", rest),
                           {}, watch_))
        .rows;
  }

  void add_fact(const Row& about, std::string_view fact, Value text = {}) {
    facts_.push_back({about[0], about[1], std::string(fact), std::move(text), Value()});
  }

  // A user without SHOW VIEW gets an empty definition.
  Status read_tables() {
    for (Row& row :
         TRY(rows("table_type, table_comment, table_rows, engine", "tables", "AND table_type <> 'SEQUENCE'"))) {
      const std::string engine = lower(to_text(row[5]));
      if (engine == "federated" || engine == "connect" || engine == "spider" || engine == "mrg_myisam")
        add_fact(row, "external");
      tables_[table_of(row)] = std::move(row);
    }
    for (const Row& row : TRY(rows("view_definition", "views"))) add_fact(row, "view", row[2]);
    return {};
  }

  Status read_columns() {
    std::map<TableName, std::vector<std::string>> generated;
    for (const Row& row :
         TRY(rows("column_name, column_type, is_nullable, column_comment, collation_name, generation_expression, extra",
                  "columns", "ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), ordinal_position"))) {
      const auto table = tables_.find(table_of(row));
      if (table == tables_.end()) continue;
      const Row& about = table->second;
      const bool is_view = to_text(about[2]).contains("VIEW");
      // Its members are every tenant's values.
      std::string type = to_text(row[3]);
      if (type.starts_with("enum(") || type.starts_with("set(")) {
        type.resize(type.find('('));
        add_fact(row, "has_enum", row[2]);
      }
      columns_.push_back({row[0], row[1], is_view, is_view ? Value() : about[3], row[2], type, Value(),
                          to_text(row[4]) == "NO", row[5], true, parse_integer(to_text(about[4])).value_or(0)});
      if (to_text(row[8]).contains("INVISIBLE")) add_fact(row, "invisible", row[2]);
      const std::string collation = is_null(row[6]) ? "" : to_text(row[6]);
      // CHAR drops trailing spaces under any collation.
      const bool exact =
          (collation.ends_with("_nopad_bin") || collation.ends_with("_0900_bin")) && !type.starts_with("char");
      if (!collation.empty() && !exact) add_fact(row, "collated", row[2]);
      if (!is_null(row[7]) && !to_text(row[7]).empty()) {
        // MySQL escapes the quotes of the expression's own strings.
        const std::string expression =
            client_.is_mariadb() ? to_text(row[7]) : replace_all(to_text(row[7]), "\\'", "'");
        generated[table->first].push_back(cat(mysql.quote_name(to_text(row[2])), " AS (", expression, ')'));
      }
    }
    for (const auto& [name, columns] : generated)
      add_fact(tables_[name], "generates",
               cat("CREATE TABLE ", mysql.quote_name(name.second), " (", join(columns, ", "), ')'));
    return {};
  }

  Status read_keys() {
    const std::vector<Row> parts =
        TRY(rows("index_name, non_unique, column_name, seq_in_index, index_type", "statistics",
                 "ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), index_name, seq_in_index"));
    std::set<TableName> by_expression;
    std::vector<Row> starts;
    for (const Row& row : parts) {
      const std::string index = to_text(row[2]);
      // An index of an expression has no column, and so its key is left out.
      if (to_text(row[3]) == "0")
        keys_.push_back({row[0], row[1], "key " + index, std::string(index == "PRIMARY" ? "p" : "u"), row[4]});
      if (to_text(row[5]) == "1" && to_text(row[6]) == "BTREE")
        starts.push_back({row[0], row[1], "index " + index, std::string("i"), row[4]});
      is_null(row[4]) ? void(by_expression.insert(table_of(row))) : add_fact(row, "orders_rows", row[4]);
    }
    keys_.append_range(starts);
    for (const Row& row : TRY(rows("1", "partitions", "AND partition_ordinal_position = 1")))
      by_expression.insert(table_of(row));
    for (const Row& column : columns_) {
      if (by_expression.contains(table_of(column))) add_fact(column, "orders_rows", column[4]);
    }
    keys_.append_range(TRY(rows(
        "constraint_name, 'f', column_name, referenced_table_schema, referenced_table_name, referenced_column_name",
        "key_column_usage",
        "AND referenced_table_name IS NOT NULL ORDER BY CAST(table_schema AS BINARY), CAST(table_name AS BINARY), "
        "constraint_name, ordinal_position")));
    return {};
  }

  MysqlClient& client_;
  const Watch& watch_;
  std::string schemas_;
  std::map<TableName, Row> tables_;
  std::vector<Row> columns_;
  std::vector<Row> keys_;
  std::vector<Row> facts_;
};

}  // namespace

Result<Schema> read_mysql_schema(MysqlClient& client, const Watch& watch) {
  return CatalogReader(client, watch).read();
}

}  // namespace martlet::db
