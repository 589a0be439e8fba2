// Text, numbers, aggregates and times as Trino writes them.
#include "dialects/standard/spelling.h"
#include "base/text.h"
#include "dialects/trino/dialect.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string_view type_name(Type type) { return type == Type::text ? "VARCHAR" : standard::type_name(type); }

std::string row_hash(const Texts& columns, std::string_view salt) {
  return cat("abs(from_big_endian_64(xxhash64(to_utf8(", standard::text_to_hash(columns, salt), "))) % 100)");
}

// A quotient or an average of decimals would be rounded to their scale.
std::string dividend(const Sql& value) { return standard::as_double(value).at(Precedence::product); }

std::string toward_zero(std::string_view value) { return cat("truncate(", value, ')'); }

// Its own percentiles are approximate. array_sort puts nulls last.
Sql percentile(const Sql& value, double fraction, std::string_view filter) {
  const std::string all = standard::filtered(cat("array_agg(", standard::as_double(value).text, ')'), filter);
  return standard::interpolated(standard::filtered(cat("count(", value.text, ')'), filter), fraction,
                                [&](std::string_view place) {
                                  return cat("element_at(array_sort(", all, "), CAST(", place, " AS BIGINT) + 1)");
                                });
}

// It would take whole numbers as single precision.
Sql correlation(const Sql& left, const Sql& right, std::string_view filter) {
  return standard::correlation_of(left, right, filter, standard::as_double);
}

Sql timestamp_literal(const Timestamp& time) {
  return constant("TIMESTAMP " + standard::wall_clock_literal(time), Type::timestamp);
}

// A zoned value keeps its own zone unless it is told otherwise.
Sql on_local_clock(const Sql& time) {
  if (time.type != Type::timestamptz) return standard::against_dates(time);
  return {cat("CAST(at_timezone(", time.text, ", current_timezone()) AS TIMESTAMP(6))"), Precedence::atom,
          Type::timestamp, time.nullable};
}

std::string time_part(std::string_view part, const Sql& time) {
  return standard::extracted(part, on_local_clock(time));
}

std::string first_day(const Sql& time, const CalendarStep& step) {
  return standard::first_day_of(on_local_clock(time), step);
}

std::string weekday_name(const Sql& time) { return cat("date_format(", on_local_clock(time).text, ", '%W')"); }

Sql days_apart(const Sql& earlier, const Sql& later) {
  return {cat("date_diff('day', ", earlier.text, ", ", later.text, ')'), Precedence::atom, Type::integer};
}

Sql seconds_between(const Sql& from, const Sql& to) {
  const auto moment = [&](const Sql& time) {
    return standard::are_instants(from, to) ? time.text : standard::as_timestamp(on_local_clock(time));
  };
  return standard::real(cat("date_diff('millisecond', ", moment(from), ", ", moment(to), ") / 1e3"),
                        Precedence::product);
}

std::string date_series(const DateSeries& series) {
  const auto& [first, last, step, cte, column] = series;
  const std::string opening = cat("SELECT CAST(step AS DATE) AS ", column, "\nFROM ");
  const std::string closing = cat(", ", standard::interval(step), ")) AS steps(step)");
  if (!first.text.contains("SELECT") && !last.text.contains("SELECT"))
    return cat(opening, "UNNEST(sequence(", first.text, ", ", last.text, closing);
  // Inside UNNEST, the query's CTEs are out of sight.
  return cat(opening, "(SELECT ", first.text, " AS earliest, ", last.text,
             " AS latest) AS bounds\nCROSS JOIN UNNEST(sequence(bounds.earliest, bounds.latest", closing);
}

}  // namespace

constexpr Spelling trino_spelling{
    .type_name = type_name,
    .concatenated = standard::concatenated,
    .length = "length",
    .like_in_any_case = standard::like_in_any_case,
    .same_or_both_null = standard::same_or_both_null,
    .as_one_value = standard::as_one_value,
    .ordering = standard::ordering,
    .listed_rows = standard::listed_rows,
    .failure = standard::failure,
    .row_hash = row_hash,
    .dividend = dividend,
    .rounded = standard::rounded,
    .toward_zero = toward_zero,
    .filtered = standard::filtered,
    .averaged = standard::as_double,
    .percentile = percentile,
    .standard_deviation = standard::standard_deviation,
    .correlation = correlation,
    .today = "current_date",
    .timestamp_literal = timestamp_literal,
    .against_dates = standard::against_dates,
    .against_times = standard::unchanged,
    .on_local_clock = on_local_clock,
    .day_of = standard::day_of,
    .time_part = time_part,
    .first_day = first_day,
    .weekday_name = weekday_name,
    .moved = standard::moved,
    .second_after = standard::second_after,
    .days_apart = days_apart,
    .seconds_between = seconds_between,
    .date_series = date_series,
    .recursive_series = false,
};

}  // namespace martlet::dialects
