// Standard SQL, for a dialect to name where its engine follows the standard.
#pragma once

#include "sql/rules/spelling.h"

namespace martlet::dialects::standard {

using sql::Sql;
using sql::Texts;

std::string_view type_name(Type type);
Sql concatenated(const Texts& parts);
Sql ilike(const Sql& text, const Sql& pattern);
Sql like_in_any_case(const Sql& text, const Sql& pattern);
Sql same_or_both_null(const Sql& left, const Sql& right);
Sql as_one_value(const Texts& parts);
// For an engine that by itself sorts nulls so.
std::string ordered(const Sql& value, std::string_view key, bool descending, bool nulls_first, bool nulls_first_anyway);
std::string ordering(const Sql& value, std::string_view key, bool descending,
                     bool nulls_first);  // where nulls come last
std::string values_list(const std::vector<Texts>& rows);
std::string listed_rows(const Texts& names, const std::vector<Texts>& rows);
std::string failure(std::string_view message);
std::string text_to_hash(Texts columns, std::string_view salt);

Sql as_double(const Sql& value);
std::string dividend(const Sql& value);
Sql rounded(const Sql& value, int places);
std::string toward_zero(std::string_view value);

Sql real(std::string text, sql::Precedence precedence = sql::Precedence::atom);
std::string filtered(std::string_view call, std::string_view filter);
Sql unchanged(const Sql& value);
// A percentile, from a way to write the value at a place that counts from 0.
Sql interpolated(std::string_view count, double fraction, const auto& value_at) {
  const std::string place = cat("(nullif(", count, ", 0) - 1) * ", as_double({cat(fraction)}).text);
  const std::string below = value_at(cat("floor(", place, ')'));
  return real(
      cat(below, " + (", value_at(cat("ceil(", place, ')')), " - ", below, ") * (", place, " - floor(", place, "))"),
      sql::Precedence::sum);
}
Sql standard_deviation(const Sql& value, std::string_view filter);
// `convert` is applied to corr()'s own arguments.
Sql correlation_of(const Sql& left, const Sql& right, std::string_view filter, Sql (*convert)(const Sql&));
Sql correlation(const Sql& left, const Sql& right, std::string_view filter);

std::string wall_clock_literal(const Timestamp& time);  // in quotes
Sql timestamp_literal(const Timestamp& time);
Sql against_dates(const Sql& time);
std::string day_of(std::string_view time);
std::string interval(Duration step);
// These three take a time that is on the session's clock.
std::string extracted(std::string_view part, const Sql& local);
std::string first_day_of(const Sql& local, const sql::CalendarStep& step);
std::string as_timestamp(const Sql& local);
std::string time_part(std::string_view part, const Sql& time);
std::string first_day(const Sql& time, const sql::CalendarStep& step);
std::string moved(const Sql& date, char sign, Duration length);
Sql second_after(const Sql& time);
Sql days_apart(const Sql& earlier, const Sql& later);
bool are_instants(const Sql& from, const Sql& to);
// The difference of `opening` time `)`.
Sql epochs_apart(std::string_view opening, const Sql& from, const Sql& to);
std::string date_series(const sql::DateSeries& series);
// `from_nothing` is what a SELECT with no table needs before its WHERE.
std::string recursive_series(const sql::DateSeries& series, std::string_view next, std::string_view from_nothing);

}  // namespace martlet::dialects::standard
