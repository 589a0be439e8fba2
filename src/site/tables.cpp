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
    whole = std::max(whole, point - (number->text.starts_with('-') ? 1 : 0));
    scale = std::max(scale, number->text.size() - std::min(point + 1, number->text.size()));
  }
  if (column.type == Type::real) return "DOUBLE";
  return is_wide ? cat("DECIMAL(", std::max(whole + scale, usual_digits), ',', scale, ')') : "BIGINT";
}

// An ENUM keeps its order, but not the members that only other callers hold.
std::string stored_type(const mart::Mart& mart, const mart::Column& column, const TableCopy& copy, std::size_t at) {
  if (const auto members = copy.members.find(at); members != copy.members.end()) {
    std::vector<std::string> quoted;
    for (const std::string& member : members->second) quoted.push_back(dialects::duckdb.quote_text(member));
    return cat("ENUM(", join(quoted, ", "), ')');
  }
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

Result<ResultSet> rows_through(tools::Session& session, const mart::Table& table, const std::string& sql) {
  auto outcome = session.query(sql, {.meaning_checks = false, .max_rows = every_row});
  if (outcome.error) return fail(outcome.error->kind, cat("cannot copy ", table.name, ": ", outcome.error->message));
  if (outcome.verdict.refusal)
    return bad_input(cat("cannot copy ", table.name, ": ", outcome.verdict.refusal->message));
  return std::move(outcome.result);
}

Status take_members(tools::Session& session, const mart::Table& table, TableCopy& copy) {
  const mart::Mart& mart = session.mart();
  const auto* stored = std::get_if<std::size_t>(&table.origin);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const mart::Column& column = table.columns[i];
    const bool is_enum =
        stored != nullptr ? mart.schema.tables[*stored].columns[i].has_enum : column.type_name.starts_with("ENUM(");
    if (!copy.shown[i] || !is_enum || column.type != Type::text) continue;
    const std::string name = sql::identifier(column.name, mart.dialect);
    const std::string sql = cat("SELECT DISTINCT ", name, " FROM ", sql::identifier(table.name, mart.dialect),
                                " WHERE ", name, " IS NOT NULL ORDER BY 1");
    for (const Row& row : TRY(rows_through(session, table, sql)).rows) copy.members[i].push_back(to_text(row[0]));
  }
  return {};
}

// SQLite lets a column of any type hold text.
std::unexpected<Error> not_written(const db::NewTable& table, const std::vector<Row>& rows, const Error& error) {
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto* text = std::get_if<std::string>(&row[i]);
      const Type type = type_named(table.columns[i].type);
      if (text == nullptr || type == Type::text || type == Type::other) continue;
      if (is_time(type) ? Date::parse(*text) || Timestamp::parse(*text) : parse_double(*text).has_value()) continue;
      return bad_input(cat("cannot copy ", table.name, '.', table.columns[i].name, ": ", excerpt(*text), " is not a ",
                           is_time(type) ? "date" : "number"));
    }
  }
  return fail(error.kind, cat("cannot copy ", table.name, ": ", error.message));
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
    const bool readable = copies[id].readable = access == bind::Access::visible || access == bind::Access::masked;
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      copies[id].shown.push_back(readable && session.policy().column_access({id, i}) == bind::Access::visible);
    if (!readable) continue;
    const std::string sql =
        cat(select_list(mart, table, copies[id].shown), " FROM ", sql::identifier(table.name, mart.dialect));
    take_rows(TRY(rows_through(session, table, sql)), copies[id]);
    TRY(take_members(session, table, copies[id]));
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
    const Status written = writer->create(made).and_then([&] { return writer->insert(made, copies[id].rows); });
    if (!written) return not_written(made, copies[id].rows, written.error());
  }
  return writer->execute("CHECKPOINT site");
}

}  // namespace martlet::site
