#include "site/tables.h"

#include <algorithm>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "dialects/duckdb/dialect.h"
#include "policy/row_sql.h"
#include "sql/printer.h"
#include "sql/vocabulary.h"

namespace martlet::site {
namespace {

constexpr std::size_t every_row = 1'000'000'000;

// Exact numbers stay exact, whatever the column was declared as.
std::string number_type(const mart::Column& column, const TableCopy& copy, std::size_t at) {
  constexpr std::size_t usual_digits = 18;
  std::size_t whole = 0, scale = 0;
  bool is_wide = column.type == Type::decimal;
  for (const Row& row : copy.rows) {
    if (std::holds_alternative<double>(row[at])) return "DOUBLE";
    const auto number = to_decimal(row[at]);
    if (!number) continue;
    is_wide = is_wide || std::holds_alternative<Decimal>(row[at]);
    const std::size_t point = std::min(number->text.find('.'), number->text.size());
    whole = std::max(whole, point);
    scale = std::max(scale, number->text.size() - std::min(point + 1, number->text.size()));
  }
  if (column.type == Type::real) return "DOUBLE";
  return is_wide ? cat("DECIMAL(", std::max(whole + scale, usual_digits), ',', scale, ')') : "BIGINT";
}

// Never an ENUM, whose members may be other callers' values.
std::string stored_type(const mart::Mart& mart, const mart::Column& column, const TableCopy& copy, std::size_t at) {
  if (mart.dialect == dialects::duckdb && sql::is_among(lower(column.type_name), "time interval"))
    return column.type_name;
  switch (column.type) {
    case Type::boolean: return "BOOLEAN";
    case Type::integer:
    case Type::decimal:
    case Type::real: return number_type(column, copy, at);
    case Type::date: return "DATE";
    case Type::timestamp: return "TIMESTAMP";
    case Type::timestamptz: return "TIMESTAMPTZ";
    default: return "VARCHAR";
  }
}

// The first item is there for a table that shows no column.
std::string select_list(const mart::Mart& mart, const mart::Table& table, const std::vector<bool>& shown) {
  std::string list = "SELECT 1";
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (shown[i]) list += ", " + sql::identifier(table.columns[i].name, mart.dialect);
  }
  return list;
}

void take_rows(ResultSet result, TableCopy& copy) {
  for (Row& given : result.rows) {
    Row& row = copy.rows.emplace_back(copy.shown.size());
    for (std::size_t from = 1, to = 0; to < row.size(); ++to) {
      if (copy.shown[to]) row[to] = std::move(given[from++]);
    }
    given = {};
  }
}

}  // namespace

bool TableCopy::holds(std::size_t column, std::string_view text) const {
  return std::ranges::any_of(rows,
                             [&](const Row& row) { return !is_null(row[column]) && to_text(row[column]) == text; });
}

Result<std::vector<TableCopy>> copy_for(tools::Session& session) {
  const mart::Mart& mart = session.mart();
  std::vector<TableCopy> copies(mart.tables.size());
  for (mart::TableId id = 0; id < copies.size(); ++id) {
    const mart::Table& table = mart.tables[id];
    const bind::Access access = session.policy().table_access(id);
    const bool readable = access == bind::Access::visible || access == bind::Access::masked;
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      copies[id].shown.push_back(readable && session.policy().column_access({id, i}) == bind::Access::visible);
    if (!readable) continue;
    auto outcome = session.query(
        cat(select_list(mart, table, copies[id].shown), " FROM ", sql::identifier(table.name, mart.dialect)),
        {.meaning_checks = false, .max_rows = every_row});
    if (outcome.error) return fail(outcome.error->kind, cat("cannot copy ", table.name, ": ", outcome.error->message));
    if (outcome.verdict.refusal)
      return bad_input(cat("cannot copy ", table.name, ": ", outcome.verdict.refusal->message));
    take_rows(std::move(outcome.result), copies[id]);
  }
  return copies;
}

Result<std::vector<TableCopy>> copy_whole(tools::Workspace& workspace) {
  const mart::Mart& mart = workspace.mart();
  std::vector<TableCopy> copies(mart.tables.size());
  for (mart::TableId id = 0; id < copies.size(); ++id) {
    copies[id].shown.assign(mart.tables[id].columns.size(), true);
    const std::string sql =
        cat(select_list(mart, mart.tables[id], copies[id].shown), " FROM ", TRY(policy::unscoped_from(mart, id)));
    take_rows(TRY(workspace.unguarded_database().run(sql, {.max_bytes = mart.limits.result_mb << 20})), copies[id]);
  }
  return copies;
}

Status write_tables(const std::string& path, const mart::Mart& mart, std::vector<TableCopy> copies,
                    const std::vector<std::vector<bool>>& kept) {
  const auto writer = TRY(db::duckdb_writer(path + ".unused"));
  // DuckDB-Wasm is some releases behind.
  TRY(writer->execute(
      cat("ATTACH ", dialects::duckdb.quote_text(path), " AS site (STORAGE_VERSION 'v1.3.0', BLOCK_SIZE 16384)")));
  TRY(writer->execute("USE site"));
  for (mart::TableId id = 0; id < copies.size(); ++id) {
    const mart::Table& table = mart.tables[id];
    if (table.entity_of) continue;
    db::NewTable made{table.name};
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (kept[id][i])
        made.columns.push_back({table.columns[i].name, stored_type(mart, table.columns[i], copies[id], i)});
    }
    if (made.columns.empty()) made.columns.push_back({"none", "BOOLEAN"});
    for (Row& row : copies[id].rows) {
      Row cells;
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (kept[id][i]) cells.push_back(std::move(row[i]));
      }
      cells.resize(made.columns.size());
      row = std::move(cells);
    }
    TRY(writer->create(made));
    TRY(writer->insert(made, copies[id].rows));
  }
  return writer->execute("CHECKPOINT site");
}

}  // namespace martlet::site
