#include "ingest/infer/fill_down.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"

namespace martlet::ingest {
namespace {

using Kind = ColumnType::Kind;

// An optional column, such as an email address, is also unique and has gaps, so the name must speak for a group too.
constexpr auto group_words =
    std::to_array<std::string_view>({"region",  "category", "group",     "department", "dept",    "division", "country",
                                     "state",   "province", "continent", "team",       "section", "type",     "class",
                                     "segment", "sector",   "branch",    "store",      "year",    "quarter",  "month"});
constexpr auto document_words = std::to_array<std::string_view>(
    {"order", "invoice", "receipt", "bill", "po", "transaction", "entry", "journal", "voucher", "booking"});

bool is_dated(const ColumnPlan& column) {
  return column.type.kind == Kind::date || column.type.kind == Kind::timestamp || column.type.kind == Kind::timestamptz;
}

Result<bool> holds(db::DuckdbConnection& connection, const std::string& test, const std::string& rows) {
  return TRY(connection.query(cat("SELECT ", test, " FROM ", rows))).rows.front().front() == Value(true);
}

// The first row has a value, no value comes twice, and the gaps are many. Dates must be in order.
Result<bool> opens_groups(db::DuckdbConnection& connection, const std::string& table, const ColumnPlan& column) {
  const std::string name = dialects::duckdb.quote_name(column.name);
  if (!TRY(holds(connection, cat("count(", name, ") * 5 <= count(*) * 4"), table))) return false;
  return holds(connection,
               cat("count(DISTINCT own) = count(own) AND count(own) FILTER (place = 1) = 1 AND "
                   "count(above) FILTER (own IS NULL) >= greatest(2, count(own) / 4)",
                   is_dated(column) ? " AND (bool_and(own > earlier) OR bool_and(own < earlier))" : ""),
               cat("(SELECT ", name, " AS own, row_number() OVER w AS place, lag(", name, ") OVER w AS above, lag(",
                   name, " IGNORE NULLS) OVER w AS earlier FROM ", table, " WINDOW w AS (ORDER BY rowid))"));
}

}  // namespace

Result<std::vector<std::string>> fill_down(db::DuckdbConnection& connection, const TablePlan& plan) {
  std::vector<const ColumnPlan*> columns;
  for (std::size_t index = 0; index < plan.columns.size(); ++index) {
    if (!plan.omitted[index]) columns.push_back(&plan.columns[index]);
  }
  const ColumnPlan& first = *columns.front();
  const std::vector<std::string> words = name_words(first.name);
  const bool names_group = !words.empty() && std::ranges::contains(group_words, words.back());
  const bool names_document = !words.empty() && std::ranges::contains(document_words, words.front()) &&
                              (first.type.kind == Kind::text || first.type.kind == Kind::integer) &&
                              words.back() != "total" && words.back() != "amount";
  const std::string table = "main." + dialects::duckdb.quote_name(plan.name);
  const std::string lead = dialects::duckdb.quote_name(first.name);
  std::vector<std::string> filled;
  if (!(names_group || names_document || is_dated(first)) || !TRY(opens_groups(connection, table, first)))
    return filled;

  bool has_date = false;
  for (const ColumnPlan* column : columns) {
    if (column != &first && column->type.kind != Kind::text && !is_dated(*column)) continue;
    if (TRY(holds(connection,
                  cat("bool_and((", lead, " IS NULL) = (", dialects::duckdb.quote_name(column->name), " IS NULL))"),
                  table))) {
      filled.push_back(column->name);
      has_date = has_date || is_dated(*column);
    } else if (is_dated(*column) && !names_group) {
      return std::vector<std::string>();  // a row with a date of its own continues no other
    }
  }
  if (!names_group && !has_date && words.front() != "order") return std::vector<std::string>();
  std::vector<std::string> carried;
  std::vector<std::string> assignments;
  for (const std::string& name : filled) {
    assignments.push_back(cat(dialects::duckdb.quote_name(name), " = above.c", carried.size()));
    carried.push_back(cat("last_value(", dialects::duckdb.quote_name(name), " IGNORE NULLS) OVER (ORDER BY rowid) AS c",
                          carried.size()));
  }
  TRY(connection.execute(cat("UPDATE ", table, " AS own SET ", join(assignments, ", "),
                             " FROM (SELECT rowid AS place, ", join(carried, ", "), " FROM ", table,
                             ") above WHERE own.rowid = above.place")));
  return filled;
}

}  // namespace martlet::ingest
