// Text, numbers, aggregates and times as MySQL writes them.
#include "dialects/standard/spelling.h"
#include "base/text.h"
#include "dialects/mysql/dialect.h"
#include "sql/parser.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string_view type_name(Type type) {
  switch (type) {
    case Type::boolean:
    case Type::integer: return "SIGNED";
    case Type::decimal: return "DECIMAL(65, 30)";
    case Type::real: return "DOUBLE";
    case Type::date: return "DATE";
    case Type::timestamp:
    case Type::timestamptz: return "DATETIME(6)";
    case Type::text:
    case Type::unknown:
    case Type::other: break;
  }
  return "CHAR";
}

Sql concatenated(const Texts& parts) { return {cat("concat(", join(parts, ", "), ')'), Precedence::atom, Type::text}; }

Sql same_or_both_null(const Sql& left, const Sql& right) { return compared(left, "<=>", right); }

Sql as_one_value(const Texts& parts) { return {cat("concat_ws(',', quote(", join(parts, "), quote("), "))")}; }

// There is no NULLS LAST, and a null is less than any value.
std::string ordering(const Sql& value, std::string_view key, bool descending, bool nulls_first) {
  std::string plain = cat(key, descending ? " DESC" : "");
  if (!value.nullable || nulls_first != descending) return plain;
  return cat(value.at(Precedence::sum), nulls_first ? " IS NOT NULL, " : " IS NULL, ", plain);
}

// The two servers write VALUES differently.
std::string listed_rows(const Texts& names, const std::vector<Texts>& rows) {
  Texts selects;
  for (Texts row : rows) {
    for (std::size_t i = 0; selects.empty() && i < row.size(); ++i) row[i] += " AS " + names[i];
    selects.push_back("SELECT " + join(row, ", "));
  }
  return join(selects, "\nUNION ALL ");
}

// No error quotes a value on both servers. The cast leaves a warning that does, and exp() then overflows.
std::string failure(std::string_view message) {
  return cat("exp(1000 + CAST(concat('", mysql_failure_mark, "', ", message, ") AS SIGNED))");
}

std::string row_hash(const Texts& columns, std::string_view salt) {
  return cat("crc32(sha2(concat_ws('/', ", join(columns, ", "), ", ", salt, "), 256)) % 100");
}

// A quotient or an average of exact numbers would be rounded to four more places than they have.
std::string dividend(const Sql& value) { return standard::as_double(value).at(Precedence::product); }

// A double's halves would go to the even neighbour.
Sql rounded(const Sql& value, int places) {
  if (value.type == Type::integer || value.type == Type::decimal) return standard::rounded(value, places);
  return standard::rounded({mysql.cast(value.text, Type::decimal), Precedence::atom, value.type, value.nullable},
                           places);
}

std::string toward_zero(std::string_view value) { return cat("truncate(", value, ", 0)"); }

std::string only_where(std::string_view value, std::string_view filter) {
  return filter.empty() ? std::string(value) : cat("CASE WHEN ", filter, " THEN ", value, " END");
}

// There is no FILTER, so the first argument is made null on the other rows.
std::string filtered(std::string_view call, std::string_view filter) {
  if (filter.empty()) return std::string(call);
  const auto tree = parse_expression(call, mysql, {.printed = true});
  const Call* parsed = tree ? tree->expression->as<Call>() : nullptr;
  if (parsed == nullptr || parsed->arguments.empty()) return standard::filtered(call, filter);  // which is refused
  const Expr& first = *parsed->arguments.front().value;
  return cat(call.substr(0, first.span.begin),
             only_where(first.as<Star>() != nullptr ? "1" : tree->source(first.span), filter),
             call.substr(first.span.end));
}

// There is no such aggregate, so the values are listed in order. The driver fails a list that the server cut short.
Sql percentile(const Sql& value, double fraction, std::string_view filter) {
  const std::string kept = only_where(standard::as_double(value).text, filter);
  return standard::interpolated(cat("count(", kept, ')'), fraction, [&](std::string_view place) {
    return cat("CAST(substring_index(substring_index(group_concat(", kept, " ORDER BY ", kept, "), ',', ", place,
               " + 1), ',', -1) AS DOUBLE)");
  });
}

Sql standard_deviation(const Sql& value, std::string_view filter) {
  return standard::real(cat("stddev_samp(", only_where(standard::as_double(value).text, filter), ')'));
}

// The variance of a sum, less those of its terms, is twice their covariance.
Sql correlation(const Sql& left, const Sql& right, std::string_view filter) {
  const auto variance = [&](std::string_view value) { return cat("var_pop(", only_where(value, filter), ')'); };
  const std::string x = standard::as_double(left).at(Precedence::product);
  const std::string y = standard::as_double(right).at(Precedence::product);
  return standard::real(cat('(', variance(cat(x, " + ", y)), " - ", variance(x), " - ", variance(y),
                            ") / nullif(2 * sqrt(", variance(x), " * ", variance(y), "), 0)"),
                        Precedence::product);
}

// MariaDB reads no offset in a literal.
Sql timestamp_literal(const Timestamp& time) {
  if (!time.offset_seconds) return constant("TIMESTAMP " + standard::wall_clock_literal(time), Type::timestamp);
  return constant(cat("from_unixtime(", time.utc_micros(), " * 0.000001)"), Type::timestamp);
}

Sql against_dates(const Sql& time) { return time.type == Type::text ? mysql.cast(time, Type::timestamp) : time; }

std::string time_part(std::string_view part, const Sql& time) {
  return part == "dow" ? cat("(weekday(", time.text, ") + 1)") : standard::extracted(part, against_dates(time));
}

std::string first_day(const Sql& time, const CalendarStep& step) {
  std::string day = mysql.cast(time, Type::date).at(Precedence::atom);
  const auto back = [](std::string_view from, std::string_view count, std::string_view unit) {
    return cat("date_sub(", from, ", INTERVAL ", count, ' ', unit, ')');
  };
  if (step.length.days == 7) return back(day, cat("(weekday(", day, ") + ", 7 - step.week_start, ") % 7"), "DAY");
  if (step.length.months == 0) return day;
  std::string month = back(day, cat("dayofmonth(", day, ") - 1"), "DAY");
  if (step.length.months == 1) return month;
  return back(month, cat("(month(", day, ") + ", 12 - step.first_month, ") % ", step.length.months), "MONTH");
}

std::string weekday_name(const Sql& time) { return cat("dayname(", time.text, ')'); }

Sql days_apart(const Sql& earlier, const Sql& later) {
  return {cat("datediff(", later.text, ", ", earlier.text, ')'), Precedence::atom, Type::integer};
}

Sql seconds_between(const Sql& from, const Sql& to) {
  if (standard::are_instants(from, to)) return standard::epochs_apart("unix_timestamp(", from, to);
  return standard::real(cat("timestampdiff(MICROSECOND, ", from.text, ", ", to.text, ") / 1e6"), Precedence::product);
}

std::string date_series(const DateSeries& series) {
  return standard::recursive_series(series, standard::moved({std::string(series.column)}, '+', series.step),
                                    " FROM DUAL");
}

}  // namespace

constexpr Spelling mysql_spelling{
    .type_name = type_name,
    .concatenated = concatenated,
    .length = "char_length",
    .like_in_any_case = standard::like_in_any_case,
    .same_or_both_null = same_or_both_null,
    .as_one_value = as_one_value,
    .ordering = ordering,
    .listed_rows = listed_rows,
    .failure = failure,
    .row_hash = row_hash,
    .dividend = dividend,
    .rounded = rounded,
    .toward_zero = toward_zero,
    .filtered = filtered,
    .averaged = standard::as_double,
    .percentile = percentile,
    .standard_deviation = standard_deviation,
    .correlation = correlation,
    .today = "current_date",
    .timestamp_literal = timestamp_literal,
    .against_dates = against_dates,
    .against_times = standard::unchanged,
    .on_local_clock = against_dates,
    .day_of = standard::day_of,
    .time_part = time_part,
    .first_day = first_day,
    .weekday_name = weekday_name,
    .moved = standard::moved,
    .second_after = standard::second_after,
    .days_apart = days_apart,
    .seconds_between = seconds_between,
    .date_series = date_series,
    .recursive_series = true,
};

}  // namespace martlet::dialects
