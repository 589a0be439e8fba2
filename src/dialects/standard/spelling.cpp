#include "dialects/standard/spelling.h"

#include "base/text.h"

namespace martlet::dialects::standard {
namespace {

using sql::Precedence;

Sql cast(const Sql& value, Type type) {
  if (value.type == type) return value;
  return {cat("CAST(", value.text, " AS ", type_name(type), ')'), Precedence::atom, type, value.nullable};
}

// The engines' weeks begin on Monday and their years in January, so a time is moved into step, cut, and moved back.
std::string cut(std::string_view unit, const Sql& time, Duration late) {
  if (late == Duration{}) return cat("date_trunc('", unit, "', ", time.text, ')');
  return cat("date_trunc('", unit, "', ", cast(time, Type::date).at(Precedence::sum), " - ", interval(late), ") + ",
             interval(late));
}

}  // namespace

std::string_view type_name(Type type) {
  switch (type) {
    case Type::boolean: return "BOOLEAN";
    case Type::integer: return "BIGINT";
    case Type::decimal: return "NUMERIC";
    case Type::real: return "DOUBLE";
    case Type::date: return "DATE";
    case Type::timestamp: return "TIMESTAMP";
    case Type::timestamptz: return "TIMESTAMP WITH TIME ZONE";
    case Type::text:
    case Type::unknown:
    case Type::other: break;
  }
  return "TEXT";
}

Sql concatenated(const Texts& parts) { return {join(parts, " || "), Precedence::comparison, Type::text}; }

Sql ilike(const Sql& text, const Sql& pattern) { return compared(text, "ILIKE", pattern); }

Sql like_in_any_case(const Sql& text, const Sql& pattern) {
  const auto lowered = [](const Sql& one) {
    return Sql{cat("lower(", one.text, ')'), Precedence::atom, one.type, one.nullable};
  };
  return compared(lowered(text), "LIKE", lowered(pattern));
}

Sql same_or_both_null(const Sql& left, const Sql& right) { return compared(left, "IS NOT DISTINCT FROM", right); }

Sql as_one_value(const Texts& parts) { return {cat("ROW(", join(parts, ", "), ')')}; }

std::string ordered(const Sql& value, std::string_view key, bool descending, bool nulls_first,
                    bool nulls_first_anyway) {
  const bool must_say = value.nullable && nulls_first != nulls_first_anyway;
  return cat(key, descending ? " DESC" : "", !must_say ? "" : nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

std::string ordering(const Sql& value, std::string_view key, bool descending, bool nulls_first) {
  return ordered(value, key, descending, nulls_first, false);
}

std::string values_list(const std::vector<Texts>& rows) {
  Texts tuples;
  for (const Texts& row : rows) tuples.push_back(cat('(', join(row, ", "), ')'));
  return cat("(VALUES ", join(tuples, ", "), ')');
}

std::string listed_rows(const Texts& names, const std::vector<Texts>& rows) {
  return cat("SELECT ", join(names, ", "), "\nFROM ", values_list(rows), " AS listed(", join(names, ", "), ')');
}

// There is no portable way to raise an error, but an engine quotes the text that it cannot read.
std::string failure(std::string_view message) { return cat("CAST(", message, " AS INTEGER)"); }

std::string text_to_hash(Texts columns, std::string_view salt) {
  for (std::string& column : columns) column = cat("coalesce(CAST(", column, " AS VARCHAR), '')");
  columns.push_back(enclosed(salt, '\''));
  return join(columns, " || '/' || ");
}

Sql as_double(const Sql& value) { return cast(value, Type::real); }

std::string dividend(const Sql& value) { return "1.0 * " + value.at(Precedence::product); }

Sql rounded(const Sql& value, int places) {
  return {cat("round(", value.text, ", ", places, ')'), Precedence::atom, value.type, value.nullable};
}

std::string toward_zero(std::string_view value) { return cat("trunc(", value, ')'); }

Sql real(std::string text, Precedence precedence) { return {std::move(text), precedence, Type::real}; }

std::string filtered(std::string_view call, std::string_view filter) {
  return filter.empty() ? std::string(call) : cat(call, " FILTER (WHERE ", filter, ')');
}

Sql unchanged(const Sql& value) { return value; }

Sql standard_deviation(const Sql& value, std::string_view filter) {
  return real(filtered(cat("stddev_samp(", value.text, ')'), filter));
}

// Where one side never varies there is none, but DuckDB would give NaN.
Sql correlation_of(const Sql& left, const Sql& right, std::string_view filter, Sql (*convert)(const Sql&)) {
  const auto varies = [&](const Sql& side) {
    return cat(filtered(cat("max(", side.text, ')'), filter), " > ", filtered(cat("min(", side.text, ')'), filter));
  };
  return real(cat("CASE WHEN ", varies(left), " AND ", varies(right), " THEN ",
                  filtered(cat("corr(", convert(left).text, ", ", convert(right).text, ')'), filter), " END"));
}

Sql correlation(const Sql& left, const Sql& right, std::string_view filter) {
  return correlation_of(left, right, filter, unchanged);
}

std::string wall_clock_literal(const Timestamp& time) { return enclosed(replace_all(time.text(), "T", " "), '\''); }

Sql timestamp_literal(const Timestamp& time) {
  return sql::constant(cat(time.offset_seconds ? "TIMESTAMPTZ " : "TIMESTAMP ", wall_clock_literal(time)),
                       Type::timestamp);
}

Sql against_dates(const Sql& time) { return time.type == Type::text ? cast(time, Type::timestamp) : time; }

std::string day_of(std::string_view time) { return cat("CAST(", time, " AS DATE)"); }

std::string interval(Duration step) {
  return step.months != 0 ? cat("INTERVAL '", step.months, "' MONTH") : cat("INTERVAL '", step.days, "' DAY");
}

std::string extracted(std::string_view part, const Sql& local) {
  return cat("extract(", part, " FROM ", local.text, ')');
}

std::string first_day_of(const Sql& local, const sql::CalendarStep& step) {
  const int months = step.length.months;
  if (step.length.days == 7) return day_of(cut("week", local, {.days = step.week_start}));
  if (months == 0) return cast(local, Type::date).at(Precedence::atom);
  if (months == 6) {
    const std::string year = cut("year", local, {});
    return day_of(cat("CASE WHEN ", extracted("month", local), " <= 6 THEN ", year, " ELSE ", year, " + ",
                      interval({.months = 6}), " END"));
  }
  const std::string_view unit = months == 1 ? "month" : months == 3 ? "quarter" : "year";
  return day_of(cut(unit, local, {.months = (step.first_month - 1) % months}));
}

std::string as_timestamp(const Sql& local) { return cast(local, Type::timestamp).text; }

std::string time_part(std::string_view part, const Sql& time) { return extracted(part, against_dates(time)); }

std::string first_day(const Sql& time, const sql::CalendarStep& step) {
  return first_day_of(against_dates(time), step);
}

std::string moved(const Sql& date, char sign, Duration length) {
  return day_of(cat(date.text, ' ', sign, ' ', interval(length)));
}

Sql second_after(const Sql& time) {
  return {cat(time.text, " + INTERVAL '1' SECOND"), Precedence::sum, time.type, time.nullable};
}

Sql days_apart(const Sql& earlier, const Sql& later) {
  return {cat(later.at(Precedence::atom), " - ", earlier.at(Precedence::atom)), Precedence::sum, Type::integer};
}

bool are_instants(const Sql& from, const Sql& to) {
  return from.type == Type::timestamptz && to.type == Type::timestamptz;
}

Sql epochs_apart(std::string_view opening, const Sql& from, const Sql& to) {
  const auto moment = [&](const Sql& time) { return are_instants(from, to) ? time.text : as_timestamp(time); };
  return {cat(opening, moment(to), ") - ", opening, moment(from), ')'), Precedence::sum};
}

std::string date_series(const sql::DateSeries& series) {
  return cat("SELECT CAST(step AS DATE) AS ", series.column, "\nFROM generate_series(", series.first.text, ", ",
             series.last.text, ", ", interval(series.step), ") AS steps(step)");
}

std::string recursive_series(const sql::DateSeries& series, std::string_view next, std::string_view from_nothing) {
  const auto& [first, last, step, cte, column] = series;
  return cat("SELECT ", first.text, " AS ", column,
             first.nullable || last.nullable ? cat(from_nothing, " WHERE ", first.text, " <= ", last.text) : "",
             "\nUNION ALL\nSELECT ", next, " FROM ", cte, " WHERE ", column, " < ", last.text);
}

}  // namespace martlet::dialects::standard
