// Text, numbers, aggregates and times as SQLite writes them.
#include "dialects/standard/spelling.h"
#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "language/calendar.h"

namespace martlet::dialects {
namespace {

using namespace sql;

Sql like_in_any_case(const Sql& text, const Sql& pattern) { return compared(text, "LIKE", pattern); }

Sql as_one_value(const Texts& parts) {
  return {cat("quote(", join(parts, ") || ',' || quote("), ')'), Precedence::comparison};
}

std::string ordering(const Sql& value, std::string_view key, bool descending, bool nulls_first) {
  return standard::ordered(value, key, descending, nulls_first, !descending);
}

std::string listed_rows(const Texts& names, const std::vector<Texts>& rows) {
  Texts items;
  for (const std::string& name : names) items.push_back(cat("column", items.size() + 1, " AS ", name));
  return cat("SELECT ", join(items, ", "), "\nFROM ", standard::values_list(rows));
}

std::string failure(std::string_view message) { return cat("json_extract('{}', ", message, ')'); }

// SQLite has no hash function, so a number stands for the row: its length and a few of its characters.
std::string number_for_text(const Texts& columns) {
  Texts texts;
  for (const std::string& column : columns) texts.push_back(cat("quote(", column, ')'));
  const std::string text = cat('(', join(texts, " || "), ')');
  std::string number = cat("length(", text, ')');
  for (const std::string& at : Texts{"2", "-1", "-2", "-3", cat("length(", text, ") / 2")}) {
    number = cat('(', number, ") * 131 + coalesce(unicode(substr(", text, ", ", at, ")), 0)");
  }
  return number;
}

std::string row_hash(const Texts& columns, std::string_view salt) {
  const std::string number =
      cat("(abs((", columns.empty() ? "rowid" : number_for_text(columns), ") % 1000003) + ", salt, ')');
  return cat(number, " * ", number, " % 1000003 * 7919 % 1000003 % 100");
}

// It rounds to no fewer than 0 places.
Sql rounded(const Sql& value, int places) {
  if (places >= 0) return standard::rounded(value, places);
  const std::string power = "1" + std::string(-places, '0');
  return {cat("round(", standard::dividend(value), " / ", power, ", 0) * ", power), Precedence::product, Type::real};
}

std::string over_rows(std::string_view function, std::string_view arguments, std::string_view filter) {
  return standard::filtered(cat(function, '(', arguments, ')'), filter);
}

Sql percentile(const Sql& value, double fraction, std::string_view filter) {
  return standard::real(fraction == 0.5 ? over_rows("median", value.text, filter)
                                        : over_rows("percentile_cont", cat(value.text, ", ", fraction), filter));
}

// There is no variance, so this is the mean of the products less the product of the means.
std::string covariance(const Sql& left, const Sql& right, std::string_view filter) {
  return cat('(', over_rows("avg", cat("1.0 * ", left.at(Precedence::atom), " * ", right.at(Precedence::atom)), filter),
             " - ", over_rows("avg", left.text, filter), " * ", over_rows("avg", right.text, filter), ')');
}

// Rounding would leave a little over, or under, where all the values are the same.
std::string variance(const Sql& value, std::string_view filter) {
  return cat("max(0, (", over_rows("max", value.text, filter), " > ", over_rows("min", value.text, filter), ") * ",
             covariance(value, value, filter), ')');
}

Sql standard_deviation(const Sql& value, std::string_view filter) {
  const std::string count = over_rows("count", value.text, filter);
  return standard::real(cat("sqrt(1.0 * ", variance(value, filter), " * ", count, " / nullif(", count, " - 1, 0))"));
}

Sql correlation(const Sql& left, const Sql& right, std::string_view filter) {
  return standard::real(cat("1.0 * ", covariance(left, right, filter), " / nullif(sqrt(", variance(left, filter), " * ",
                            variance(right, filter), "), 0)"),
                        Precedence::product);
}

// The first arguments of a date function.
std::string moment(const Sql& time) { return time.type == Type::timestamptz ? time.text + ", 'localtime'" : time.text; }

Sql against_times(const Sql& time) {
  if (!is_time(time.type)) return time;
  return {cat("datetime(", moment(time), ", 'subsec')"), Precedence::atom, Type::timestamp, time.nullable};
}

// Times are text, and every ISO spelling without an offset sorts rightly against a bare date.
Sql against_dates(const Sql& time) { return time.type == Type::timestamptz ? against_times(time) : time; }

Sql timestamp_literal(const Timestamp& time) {
  return against_times(
      constant(standard::wall_clock_literal(time), time.offset_seconds ? Type::timestamptz : Type::timestamp));
}

std::string day_of(std::string_view time) { return cat("date(", time, ')'); }

std::string time_part(std::string_view part, const Sql& time) {
  if (part == "quarter") return cat("CAST((", time_part("month", time), " + 2) / 3.0 AS INTEGER)");
  const char format = part == "year" ? 'Y' : part == "month" ? 'm' : part == "day" ? 'd' : part == "hour" ? 'H' : 'w';
  return cat("CAST(strftime('%", format, "', ", moment(time), ") AS INTEGER)");
}

std::string first_day(const Sql& time, const CalendarStep& step) {
  const auto date = [&](const auto&... modifiers) { return cat("date(", moment(time), modifiers..., ')'); };
  const int months = step.length.months;
  if (step.length.days == 7) return date(", '-6 days', 'weekday ", (step.week_start + 1) % 7, '\'');
  if (months == 0) return date();
  if (months == 1) return date(", 'start of month'");
  if (months == 12 && step.first_month == 1) return date(", 'start of year'");
  return date(", 'start of month', '-' || ((", time_part("month", time), " + ", 12 - step.first_month, ") % ", months,
              ") || ' months'");
}

std::string weekday_name(const Sql& time) {
  std::string cases;
  for (int day = 0; day < 7; ++day)
    cases += cat(" WHEN '", (day + 1) % 7, "' THEN '", language::weekday_name(day), '\'');
  return cat("CASE strftime('%w', ", moment(time), ')', cases, " END");
}

// Without 'floor', a year before 29 February would be 1 March.
std::string moved(const Sql& date, char sign, Duration length) {
  return length.months != 0 ? cat("date(", date.text, ", '", sign, length.months, " months', 'floor')")
                            : cat("date(", date.text, ", '", sign, length.days, " days')");
}

Sql second_after(const Sql& time) {
  return {cat("datetime(", time.text, ", '+1 second')"), Precedence::atom, time.type, time.nullable};
}

Sql days_apart(const Sql& earlier, const Sql& later) {
  return {cat("julianday(", later.text, ") - julianday(", earlier.text, ')'), Precedence::sum, Type::integer};
}

Sql seconds_between(const Sql& from, const Sql& to) {
  const auto epoch = [&](const Sql& time) {
    return cat("unixepoch(", standard::are_instants(from, to) ? time.text : against_dates(time).text, ", 'subsec')");
  };
  return {cat(epoch(to), " - ", epoch(from)), Precedence::sum};
}

std::string date_series(const DateSeries& series) {
  return standard::recursive_series(series, moved({std::string(series.column)}, '+', series.step), "");
}

}  // namespace

constexpr Spelling sqlite_spelling{
    .type_name = standard::type_name,
    .concatenated = standard::concatenated,
    .length = "length",
    .like_in_any_case = like_in_any_case,
    .same_or_both_null = standard::same_or_both_null,
    .as_one_value = as_one_value,
    .ordering = ordering,
    .listed_rows = listed_rows,
    .failure = failure,
    .row_hash = row_hash,
    .dividend = standard::dividend,
    .rounded = rounded,
    .toward_zero = standard::toward_zero,
    .filtered = standard::filtered,
    .averaged = standard::unchanged,
    .percentile = percentile,
    .standard_deviation = standard_deviation,
    .correlation = correlation,
    .today = "date('now', 'localtime')",
    .timestamp_literal = timestamp_literal,
    .against_dates = against_dates,
    .against_times = against_times,
    .on_local_clock = against_dates,
    .day_of = day_of,
    .time_part = time_part,
    .first_day = first_day,
    .weekday_name = weekday_name,
    .moved = moved,
    .second_after = second_after,
    .days_apart = days_apart,
    .seconds_between = seconds_between,
    .date_series = date_series,
    .recursive_series = true,
};

}  // namespace martlet::dialects
