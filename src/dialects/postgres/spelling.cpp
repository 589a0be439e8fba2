// Text, numbers, aggregates and times as PostgreSQL writes them.
#include "dialects/standard/spelling.h"
#include "base/text.h"
#include "dialects/postgres/dialect.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string_view type_name(Type type) { return type == Type::real ? "DOUBLE PRECISION" : standard::type_name(type); }

// For IS NOT DISTINCT FROM it would try every pair of rows. Arrays it hashes, and their nulls are equal.
Sql same_or_both_null(const Sql& left, const Sql& right) {
  return compared({cat("ARRAY[", left.text, ']')}, "=", {cat("ARRAY[", right.text, ']')});
}

std::string ordering(const Sql& value, std::string_view key, bool descending, bool nulls_first) {
  return standard::ordered(value, key, descending, nulls_first, descending);
}

std::string row_hash(const Texts& columns, std::string_view salt) {
  return cat("abs(hashtext(", standard::text_to_hash(columns, salt), ") % 100)");
}

// Only exact numbers are rounded away from zero.
Sql rounded(const Sql& value, int places) {
  return standard::rounded({cat("CAST(", value.text, " AS NUMERIC)"), Precedence::atom, value.type, value.nullable},
                           places);
}

Sql percentile(const Sql& value, double fraction, std::string_view filter) {
  return standard::real(
      standard::filtered(cat("percentile_cont(", fraction, ") WITHIN GROUP (ORDER BY ", value.text, ')'), filter));
}

std::string time_part(std::string_view part, const Sql& time) {
  return cat("CAST(", standard::time_part(part, time), " AS INTEGER)");
}

std::string weekday_name(const Sql& time) { return cat("to_char(", standard::against_dates(time).text, ", 'FMDay')"); }

Sql seconds_between(const Sql& from, const Sql& to) { return standard::epochs_apart("extract(epoch FROM ", from, to); }

}  // namespace

constexpr Spelling postgres_spelling{
    .type_name = type_name,
    .concatenated = standard::concatenated,
    .length = "length",
    .like_in_any_case = standard::ilike,
    .same_or_both_null = same_or_both_null,
    .as_one_value = standard::as_one_value,
    .ordering = ordering,
    .listed_rows = standard::listed_rows,
    .failure = standard::failure,
    .row_hash = row_hash,
    .dividend = standard::dividend,
    .rounded = rounded,
    .toward_zero = standard::toward_zero,
    .filtered = standard::filtered,
    .averaged = standard::unchanged,
    .percentile = percentile,
    .standard_deviation = standard::standard_deviation,
    .correlation = standard::correlation,
    .today = "current_date",
    .timestamp_literal = standard::timestamp_literal,
    .against_dates = standard::against_dates,
    .against_times = standard::unchanged,
    .on_local_clock = standard::against_dates,
    .day_of = standard::day_of,
    .time_part = time_part,
    .first_day = standard::first_day,
    .weekday_name = weekday_name,
    .moved = standard::moved,
    .second_after = standard::second_after,
    .days_apart = standard::days_apart,
    .seconds_between = seconds_between,
    .date_series = standard::date_series,
    .recursive_series = false,
};

}  // namespace martlet::dialects
