// SQL that all four dialects read alike. Every column is qualified, since SQLite reads an unknown "name" as text.
#include "profile/probe.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::profile {
namespace {

std::string each(std::string_view alias, const Slice& slice, std::string_view after, std::string_view separator) {
  std::vector<std::string> pieces;
  for (const std::string& column : slice.columns) pieces.push_back(cat(alias, '.', quote_name(column), after));
  return join(pieces, separator);
}

std::string listed(const Slice& slice) { return each("t", slice, "", ", "); }

std::string without_nulls(const Slice& slice) {
  return cat(slice.relation, " t WHERE ", each("t", slice, " IS NOT NULL", " AND "));
}

std::string repeated(std::string_view rows, const Slice& slice) {
  return cat("(SELECT 1 AS one FROM ", rows, " GROUP BY ", listed(slice), " HAVING count(*) > 1) repeated");
}

std::int64_t whole_number(const Value& value) { return parse_integer(to_text(value)).value_or(0); }

}  // namespace

std::string relation_of(const db::TableInfo& table) {
  std::string name =
      table.schema.empty() ? quote_name(table.name) : cat(quote_name(table.schema), '.', quote_name(table.name));
  // As a caller sees it: PostgreSQL's money takes almost no arithmetic.
  const auto is_money = [](const db::ColumnInfo& column) {
    return column.type_name == "money" && column.type == Type::decimal;
  };
  if (std::ranges::none_of(table.columns, is_money)) return name;
  std::vector<std::string> columns;
  for (const db::ColumnInfo& column : table.columns) {
    const std::string quoted = quote_name(column.name);
    columns.push_back(is_money(column) ? cat("CAST(", quoted, " AS numeric) AS ", quoted) : quoted);
  }
  return cat("(SELECT ", join(columns, ", "), " FROM ", name, ')');
}

std::string relation_of_query(std::string_view query) { return cat('(', query, ')'); }

std::string qualified(std::string_view column) { return cat("t.", quote_name(column)); }

std::string rows_where(std::string_view condition) { return cat("count(CASE WHEN ", condition, " THEN 1 END)"); }

std::string matching(std::string_view child, const Slice& from, std::string_view parent, const Slice& to) {
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < from.columns.size(); ++i) {
    pairs.push_back(cat(child, '.', quote_name(from.columns[i]), " = ", parent, '.', quote_name(to.columns[i])));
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
  return count(cat(slice.relation, " t WHERE ", each("t", slice, " IS NULL", " OR ")));
}

Result<Overlap> Probe::overlap(const Slice& from, const Slice& to) const {
  const ResultSet result = TRY(
      run(cat("SELECT count(*), count(p.", quote_name(to.columns.at(0)), ") FROM (SELECT DISTINCT ", listed(from),
              " FROM ", without_nulls(from), ") c LEFT JOIN ", to.relation, " p ON ", matching("c", from, "p", to))));
  const Row& row = result.rows.at(0);
  return Overlap{whole_number(row.at(0)), whole_number(row.at(0)) - whole_number(row.at(1))};
}

Result<std::vector<Frequency>> Probe::frequencies(const Slice& column, std::size_t most) const {
  const ResultSet result = TRY(run(cat("SELECT ", listed(column), ", count(*) FROM ", without_nulls(column),
                                       " GROUP BY ", listed(column), " LIMIT ", most)));
  std::vector<Frequency> found;
  for (const Row& row : result.rows) found.push_back({to_text(row.at(0)), whole_number(row.at(1))});
  std::ranges::sort(found, {}, &Frequency::value);
  return found;
}

std::string counted(std::int64_t count, std::string_view noun) {
  std::string digits = cat(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return cat(digits, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace martlet::profile
