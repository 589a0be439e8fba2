#include "ingest/infer/date_parts.h"

#include <algorithm>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"

namespace martlet::ingest {
namespace {

using Kind = ColumnType::Kind;

// As SQL. Empty if the table has no column of any of these names.
std::string column_named(const TablePlan& plan, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_if(plan.columns, [&](const ColumnPlan& column) {
    return std::ranges::contains(names, join(name_words(column.name), " "));
  });
  return found == plan.columns.end() ? "" : dialects::duckdb.quote_name(found->name);
}

struct Period {
  std::string name;
  std::string parts;      // the columns beside the year
  std::string first_day;  // null where the parts make no date
};

// The finest first.
std::vector<Period> periods_of(const TablePlan& plan, const std::string& year) {
  const std::string day = column_named(plan, {"day", "day of month"});
  const std::string month = column_named(plan, {"month", "mo", "month number", "month no", "month name"});
  const std::string week = column_named(plan, {"week", "wk", "week number", "week no", "iso week"});
  const std::string quarter = column_named(plan, {"quarter", "qtr"});
  const auto parsed = [&](const std::string& month_sql, const std::string& day_sql) {
    return cat("try_strptime(", year, " || ' ' || ", month_sql, " || ' ' || ", day_sql,
               ", ['%Y %m %d', '%Y %b %d', '%Y %B %d'])::DATE");
  };
  const auto number = [](const std::string& column, std::string_view letter, int most) {
    const std::string value = cat("try_cast(ltrim(upper(", column, "::VARCHAR), '", letter, "') AS INTEGER)");
    return cat("CASE WHEN ", value, " BETWEEN 1 AND ", most, " THEN ", value, " END");
  };
  std::vector<Period> periods;
  if (!month.empty() && !day.empty()) periods.push_back({"date", cat(month, ", ", day), parsed(month, day)});
  // Beside a month, weeks may be numbered within it.
  if (!week.empty() && month.empty()) {
    // ISO weeks, but one that straddles two years stays in the year that the row gives.
    const std::string monday =
        cat("date_trunc('week', ", parsed("1", "4"), ")::DATE + 7 * (", number(week, "W", 53), " - 1)");
    periods.push_back({"week_start", week,
                       cat("CASE WHEN ", monday, " < ", parsed("1", "1"), " THEN ", parsed("1", "1"), " WHEN ", monday,
                           " > ", parsed("12", "31"), " THEN ", parsed("12", "31"), " ELSE ", monday, " END")});
  }
  if (!month.empty()) periods.push_back({"month_start", month, parsed(month, "1")});
  if (!quarter.empty())
    periods.push_back({"quarter_start", quarter, parsed(cat("(3 * ", number(quarter, "Q", 4), " - 2)"), "1")});
  return periods;
}

}  // namespace

Result<std::string> add_date_from_parts(db::DuckdbConnection& connection, const TablePlan& plan) {
  const auto is_dated = [](const ColumnPlan& column) {
    return column.type.kind == Kind::date || column.type.kind == Kind::timestamp ||
           column.type.kind == Kind::timestamptz;
  };
  const std::string year = column_named(plan, {"year", "yr", "calendar year"});
  if (year.empty() || plan.unpivot || std::ranges::any_of(plan.columns, is_dated)) return "";
  const std::string table = "main." + dialects::duckdb.quote_name(plan.name);
  for (const Period& period : periods_of(plan, year)) {
    if (!column_named(plan, {replace_all(period.name, "_", " ")}).empty()) continue;
    const ResultSet fits = TRY(connection.query(cat(
        "SELECT bool_and((", period.first_day, ") IS NOT NULL AND try_cast(", year,
        " AS INTEGER) BETWEEN 1000 AND 2200) FROM (SELECT DISTINCT ", year, ", ", period.parts, " FROM ", table, ')')));
    if (fits.rows.front().front() != Value(true)) continue;
    TRY(connection.execute(cat("CREATE OR REPLACE TABLE ", dialects::duckdb.quote_name(plan.name), " AS SELECT *, ",
                               period.first_day, " AS ", dialects::duckdb.quote_name(period.name), " FROM ", table)));
    return period.name;
  }
  return "";
}

}  // namespace martlet::ingest
