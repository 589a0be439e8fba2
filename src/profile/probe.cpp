// SQL that every dialect reads alike. Every column is qualified, since SQLite reads an unknown "name" as text.
#include "profile/probe.h"

#include <algorithm>

#include "base/text.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

std::int64_t whole_number(const Value& value) { return parse_integer(to_text(value)).value_or(0); }

}  // namespace

std::string relation_of(const db::TableInfo& table, Dialect dialect) {
  std::string name =
      cat(table.schema.empty() ? "" : dialect.quote_name(table.schema) + '.', dialect.quote_name(table.name));
  // As a caller sees it.
  bool casts = false;
  std::vector<std::string> columns;
  for (const db::ColumnInfo& column : table.columns) {
    const std::string quoted = dialect.quote_name(column.name);
    const std::string_view type = dialect->semantics.usable_type(column.type_name);
    columns.push_back(type.empty() ? quoted : cat("CAST(", quoted, " AS ", type, ") AS ", quoted));
    casts = casts || !type.empty();
  }
  return casts ? cat("(SELECT ", join(columns, ", "), " FROM ", name, ')') : name;
}

std::string relation_of_query(std::string_view query) { return cat('(', query, ')'); }

std::string Probe::qualified(std::string_view column) const { return cat("t.", dialect().quote_name(column)); }

std::string Probe::each(const Slice& slice, std::string_view after, std::string_view separator) const {
  std::vector<std::string> pieces;
  for (const std::string& column : slice.columns) pieces.push_back(cat(qualified(column), after));
  return join(pieces, separator);
}

std::string Probe::without_nulls(const Slice& slice) const {
  return cat(slice.relation, " t WHERE ", each(slice, " IS NOT NULL", " AND "));
}

std::string Probe::repeated(std::string_view rows, const Slice& slice) const {
  return cat("(SELECT 1 AS one FROM ", rows, " GROUP BY ", each(slice), " HAVING count(*) > 1) repeated");
}

std::string rows_where(std::string_view condition) { return cat("count(CASE WHEN ", condition, " THEN 1 END)"); }

std::string Probe::matching(std::string_view child, const Slice& from, std::string_view parent, const Slice& to) const {
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < from.columns.size(); ++i) {
    pairs.push_back(cat(child, '.', dialect().quote_name(from.columns[i]), " = ", parent, '.',
                        dialect().quote_name(to.columns[i])));
  }
  return join(pairs, " AND ");
}

Result<ResultSet> Probe::run(std::string_view sql, db::RunOptions options) const {
  options.cancel = cancel_;
  return database_->run(sql, options);
}

Result<std::int64_t> Probe::count(std::string_view source) const {
  return whole_number(TRY(run(cat("SELECT count(*) FROM ", source))).rows.at(0).at(0));
}

Result<std::vector<std::int64_t>> Probe::totals(const std::vector<std::string>& aggregates,
                                                std::string_view source) const {
  const ResultSet result = TRY(run(cat("SELECT ", join(aggregates, ", "), " FROM ", source)));
  std::vector<std::int64_t> numbers;
  for (const Value& value : result.rows.at(0)) numbers.push_back(whole_number(value));
  return numbers;
}

Result<std::int64_t> Probe::repeats(const Slice& slice) const { return count(repeated(without_nulls(slice), slice)); }

Result<std::string> Probe::key_fault(const Slice& key) const {
  if (const std::int64_t null_rows = key.columns.size() == 1 ? TRY(nulls(key)) : 0; null_rows > 0) {
    return counted(null_rows, "row") + " with a null";
  }
  const std::int64_t values = TRY(count(repeated(key.relation + " t", key)));
  return values > 0 ? counted(values, "value") + " in more than one row" : "";
}

Result<std::int64_t> Probe::nulls(const Slice& slice) const {
  return count(cat(slice.relation, " t WHERE ", each(slice, " IS NULL", " OR ")));
}

Result<Overlap> Probe::overlap(const Slice& from, const Slice& to) const {
  const ResultSet result = TRY(run(cat("SELECT count(*), count(p.", dialect().quote_name(to.columns.at(0)),
                                       ") FROM (SELECT DISTINCT ", each(from), " FROM ", without_nulls(from),
                                       ") c LEFT JOIN ", to.relation, " p ON ", matching("c", from, "p", to))));
  const Row& row = result.rows.at(0);
  return Overlap{whole_number(row.at(0)), whole_number(row.at(0)) - whole_number(row.at(1))};
}

Result<std::vector<Frequency>> Probe::frequencies(const Slice& column, std::size_t most) const {
  const ResultSet result = TRY(run(cat("SELECT ", each(column), ", count(*) FROM ", without_nulls(column), " GROUP BY ",
                                       each(column), " LIMIT ", most)));
  std::vector<Frequency> found;
  for (const Row& row : result.rows) found.push_back({to_text(row.at(0)), whole_number(row.at(1))});
  std::ranges::sort(found, {}, &Frequency::value);
  return found;
}

}  // namespace martlet::profile
