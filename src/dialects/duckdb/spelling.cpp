// Text, numbers, aggregates and times as DuckDB writes them.
#include "dialects/standard/spelling.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"

namespace martlet::dialects {
namespace {

using namespace sql;

std::string row_hash(const Texts& columns, std::string_view salt) {
  return cat("hash(xor(hash(", join(columns, ", "), "), hash(", salt, "))) % 100");
}

std::string dividend(const Sql& value) { return value.at(Precedence::product); }

// A point between two decimals would be cut to their scale.
Sql percentile(const Sql& value, double fraction, std::string_view filter) {
  const std::string wide = value.type == Type::integer ? value.text : standard::as_double(value).text;
  return standard::real(standard::filtered(
      fraction == 0.5 ? cat("median(", wide, ')') : cat("quantile_cont(", wide, ", ", fraction, ')'), filter));
}

std::string weekday_name(const Sql& time) { return cat("dayname(", standard::against_dates(time).text, ')'); }

Sql seconds_between(const Sql& from, const Sql& to) { return standard::epochs_apart("epoch(", from, to); }

}  // namespace

constexpr Spelling duckdb_spelling{
    .type_name = standard::type_name,
    .concatenated = standard::concatenated,
    .length = "length",
    .like_in_any_case = standard::ilike,
    .same_or_both_null = standard::same_or_both_null,
    .as_one_value = standard::as_one_value,
    .ordering = standard::ordering,
    .listed_rows = standard::listed_rows,
    .failure = standard::failure,
    .row_hash = row_hash,
    .dividend = dividend,
    .rounded = standard::rounded,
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
    .time_part = standard::time_part,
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
