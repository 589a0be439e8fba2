// Literals, arithmetic and dates in each dialect.
#include "metrics/text/spelling.h"

#include <cmath>
#include <utility>

#include "base/text.h"
#include "metrics/time/grains.h"

namespace martlet::metrics {
namespace {

Sql constant(std::string text, Type type) { return {std::move(text), Binding::atom, type, false}; }

Sql cast(const Sql& value, std::string_view name, Type type) {
  return {cat("CAST(", value.text, " AS ", name, ')'), Binding::atom, type, value.nullable};
}

std::optional<Sql> number_literal(std::string digits, Type type, Dialect dialect) {
  if (type == Type::text) return constant(quote_text(digits), type);
  if (type == Type::boolean && (digits == "0" || digits == "1"))
    return constant(digits == "1" ? "TRUE" : "FALSE", type);
  if (type == Type::boolean || (is_time(type) && dialect != Dialect::sqlite)) return std::nullopt;
  return constant(std::move(digits), type);
}

Sql timestamp_literal(const Timestamp& time, Dialect dialect) {
  const std::string text = quote_text(replace_all(time.text(), "T", " "));
  if (dialect == Dialect::sqlite) {
    return against_times(constant(text, time.offset_seconds ? Type::timestamptz : Type::timestamp), dialect);
  }
  const bool own_type = time.offset_seconds && dialect != Dialect::trino;
  return constant(cat(own_type ? "TIMESTAMPTZ " : "TIMESTAMP ", text), Type::timestamp);
}

std::optional<Sql> text_literal(const std::string& text, Type type, Dialect dialect) {
  if (text.contains('\0')) return std::nullopt;
  if (is_number(type)) {
    return Decimal::parse(text).transform([&](const Decimal& number) { return constant(number.text, type); });
  }
  if (is_time(type)) {
    return Timestamp::parse(text).transform([&](const Timestamp& time) { return timestamp_literal(time, dialect); });
  }
  if (type != Type::boolean) return constant(quote_text(text), Type::text);
  if (iequals(text, "true") || iequals(text, "false")) return constant(upper(text), type);
  return number_literal(text, type, dialect);
}

// The first arguments of one of SQLite's date functions.
std::string sqlite_moment(const Sql& time) {
  return time.type == Type::timestamptz ? time.text + ", 'localtime'" : time.text;
}

std::string sqlite_number(std::string_view format, const Sql& time) {
  return cat("CAST(strftime('", format, "', ", sqlite_moment(time), ") AS INTEGER)");
}

std::string sqlite_first_day(const Sql& time, TimeGrain grain, const mart::Mart& mart) {
  const auto date = [&](const auto&... modifiers) { return cat("date(", sqlite_moment(time), modifiers..., ')'); };
  const int months = length_of(grain).months;
  const int first = first_month(grain, mart);
  if (grain == TimeGrain::week) return date(", '-6 days', 'weekday ", (mart.week_start + 1) % 7, '\'');
  if (months == 0) return date();
  if (months == 1) return date(", 'start of month'");
  if (months == 12 && first == 1) return date(", 'start of year'");
  return date(", 'start of month', '-' || ((", sqlite_number("%m", time), " + ", 12 - first, ") % ", months,
              ") || ' months'");
}

std::string interval(Duration step) {
  return step.months != 0 ? cat("INTERVAL '", step.months, "' MONTH") : cat("INTERVAL '", step.days, "' DAY");
}

// The engines' weeks begin on Monday and their years in January, so a time is moved into step, cut, and moved back.
std::string cut(std::string_view unit, const Sql& time, Duration late) {
  if (late == Duration{}) return cat("date_trunc('", unit, "', ", time.text, ')');
  const Sql day = time.type == Type::date ? time : cast(time, "DATE", Type::date);
  return cat("date_trunc('", unit, "', ", day.at(Binding::sum), " - ", interval(late), ") + ", interval(late));
}

std::string first_day(const Sql& time, TimeGrain grain, const mart::Mart& mart) {
  if (mart.dialect == Dialect::sqlite) return sqlite_first_day(time, grain, mart);
  const Sql local = on_local_clock(time, mart.dialect);
  const int months = length_of(grain).months;
  const auto date = [](const auto&... pieces) { return cat("CAST(", pieces..., " AS DATE)"); };
  if (grain == TimeGrain::week) return date(cut("week", local, {.days = mart.week_start}));
  if (months == 0) return local.type == Type::date ? local.at(Binding::atom) : date(local.text);
  if (grain == TimeGrain::half) {
    const std::string year = cut("year", local, {});
    return date("CASE WHEN extract(month FROM ", local.text, ") <= 6 THEN ", year, " ELSE ", year, " + ",
                interval({.months = 6}), " END");
  }
  const std::string_view unit = months == 1 ? "month" : months == 3 ? "quarter" : "year";
  return date(cut(unit, local, {.months = (first_month(grain, mart) - 1) % months}));
}

}  // namespace

Sql as_double(const Sql& value) { return value.type == Type::real ? value : cast(value, "DOUBLE", Type::real); }

// A time as the session's clock shows it. A zoned value of Trino's keeps its own zone unless it is told otherwise.
Sql on_local_clock(const Sql& time, Dialect dialect) {
  if (dialect == Dialect::trino && time.type == Type::timestamptz) {
    return cast({cat("at_timezone(", time.text, ", current_timezone())"), Binding::atom, time.type, time.nullable},
                "TIMESTAMP(6)", Type::timestamp);
  }
  return against_dates(time, dialect);
}

std::string time_part(std::string_view part, std::string_view sqlite_format, const Sql& time, Dialect dialect) {
  if (dialect == Dialect::sqlite) return sqlite_number(sqlite_format, time);
  const std::string extracted = cat("extract(", part, " FROM ", on_local_clock(time, dialect).text, ')');
  return dialect == Dialect::postgres ? cat("CAST(", extracted, " AS INTEGER)") : extracted;
}

bool are_comparable(Type one, Type other, Dialect dialect) {
  const auto known = [](Type type) { return type != Type::unknown && type != Type::other; };
  return dialect == Dialect::sqlite || !known(one) || !known(other) || one == other ||
         (is_number(one) && is_number(other)) || (is_time(one) && is_time(other));
}

std::string_view spelling_of(Comparison op) {
  switch (op) {
    case Comparison::equal: return "=";
    case Comparison::not_equal: return "<>";
    case Comparison::less: return "<";
    case Comparison::less_equal: return "<=";
    case Comparison::greater: return ">";
    case Comparison::greater_equal: return ">=";
  }
  std::unreachable();
}

std::optional<Sql> literal(const Value& value, Type type, Dialect dialect) {
  using Literal = std::optional<Sql>;
  const auto of_truth = [&](bool truth) -> Literal {
    if (is_number(type)) return constant(truth ? "1" : "0", type);
    return text_literal(truth ? "true" : "false", type == Type::unknown ? Type::boolean : type, dialect);
  };
  const auto of_time = [&](const Sql& time) -> Literal {
    if (type == Type::text) return constant(quote_text(to_text(value)), type);
    return is_number(type) || type == Type::boolean ? Literal() : time;
  };
  return std::visit(Overloaded{[](Null) { return Literal(); }, [](const Nested&) { return Literal(); }, of_truth,
                               [&](std::int64_t number) { return number_literal(cat(number), type, dialect); },
                               [&](const Decimal& number) { return number_literal(number.text, type, dialect); },
                               [&](double number) {
                                 return std::isfinite(number) ? number_literal(cat(number), type, dialect) : Literal();
                               },
                               [&](const std::string& text) { return text_literal(text, type, dialect); },
                               [&](Date date) { return of_time(date_literal(date, dialect)); },
                               [&](const Timestamp& time) { return of_time(timestamp_literal(time, dialect)); }},
                    value);
}

Sql date_literal(Date date, Dialect dialect) {
  return constant(cat(dialect == Dialect::sqlite ? "'" : "DATE '", date.text(), '\''), Type::date);
}

Sql as_text(const Sql& value, Dialect dialect) {
  return value.type == Type::text ? value : cast(value, dialect == Dialect::trino ? "VARCHAR" : "TEXT", Type::text);
}

Sql matches(const Sql& value, Filter::Text::Match match, std::string_view text, Dialect dialect) {
  // PostgreSQL's own escape is a backslash, so naming another turns that one off.
  const bool escapes = text.find_first_of("%_\\") != std::string_view::npos;
  std::string pattern = match == Filter::Text::Match::starts_with ? "" : "%";
  for (const char letter : text) {
    if (escapes && std::string_view("%_!").contains(letter)) pattern += '!';
    pattern += letter;
  }
  if (match != Filter::Text::Match::ends_with) pattern += '%';
  Sql left = as_text(value, dialect);
  Sql right = constant(quote_text(pattern), Type::text);
  if (dialect == Dialect::trino) {
    left.text = cat("lower(", left.text, ')');
    right.text = cat("lower(", right.text, ')');
  }
  if (escapes) right.text += " ESCAPE '!'";
  return compared(left, dialect == Dialect::duckdb || dialect == Dialect::postgres ? "ILIKE" : "LIKE", right);
}

Sql same_or_both_null(const Sql& left, const Sql& right, Dialect dialect) {
  if (dialect != Dialect::postgres) return compared(left, "IS NOT DISTINCT FROM", right);
  // PostgreSQL would try every pair of rows for that. Arrays it hashes, and their nulls are equal.
  return compared({cat("ARRAY[", left.text, ']')}, "=", {cat("ARRAY[", right.text, ']')});
}

Sql as_one_value(const std::vector<Sql>& parts, Dialect dialect) {
  if (parts.size() == 1) return parts.front();
  if (dialect != Dialect::sqlite) return {cat("ROW(", join(texts_of(parts), ", "), ')')};
  return {cat("quote(", join(texts_of(parts), ") || ',' || quote("), ')'), Binding::comparison};
}

std::string ordering(const Sql& value, bool descending, Dialect dialect) {
  const bool nulls_first = dialect == (descending ? Dialect::postgres : Dialect::sqlite);
  return cat(value.text, descending ? " DESC" : "", nulls_first && value.nullable ? " NULLS LAST" : "");
}

Sql quotient(const Sql& left, const Sql& right, Dialect dialect) {
  std::string dividend = left.at(Binding::product);
  // Trino rounds a quotient of decimals to their scale; SQLite and PostgreSQL cut one of integers.
  if (dialect == Dialect::trino) dividend = as_double(left).at(Binding::product);
  if (dialect == Dialect::sqlite || dialect == Dialect::postgres) dividend = "1.0 * " + dividend;
  const bool never_zero =
      parse_double(right.text).value_or(0) != 0 ||
      (right.binding == Binding::atom && lower(right.text).starts_with("nullif(") && right.text.ends_with(", 0)"));
  return {cat(dividend, " / ", never_zero ? right.text : cat("nullif(", right.text, ", 0)")), Binding::product,
          Type::real};
}

Sql against_dates(const Sql& time, Dialect dialect) {
  if (time.date_form != mart::DateForm::date) return first_day_of(time, dialect);
  // SQLite's times are text, and every ISO spelling without an offset sorts rightly against a bare date.
  if (dialect == Dialect::sqlite) return time.type == Type::timestamptz ? against_times(time, dialect) : time;
  return time.type == Type::text ? cast(time, "TIMESTAMP", Type::timestamp) : time;
}

Sql against_times(const Sql& time, Dialect dialect) {
  if (dialect != Dialect::sqlite || !is_time(time.type)) return time;
  return {cat("datetime(", sqlite_moment(time), ", 'subsec')"), Binding::atom, Type::timestamp, time.nullable};
}

Sql truncated(const Sql& time, TimeGrain grain, const mart::Mart& mart) {
  if (time.date_form != mart::DateForm::date) return truncated(first_day_of(time, mart.dialect), grain, mart);
  if (grain == TimeGrain::hour_of_day) {
    return {time_part("hour", "%H", time, mart.dialect), Binding::atom, Type::integer, time.nullable};
  }
  if (grain == TimeGrain::day_of_week) {
    // Monday is 1 everywhere, and Sunday 0 or 7.
    return {cat('(', time_part("dow", "%w", time, mart.dialect), " + ", 13 - mart.week_start, ") % 7"),
            Binding::product, Type::integer, time.nullable};
  }
  return {first_day(time, grain, mart), Binding::atom, Type::date, time.nullable};
}

Sql weekday_name(const Sql& time, Dialect dialect) {
  const auto named = [&](const auto&... pieces) {
    return Sql{cat(pieces...), Binding::atom, Type::text, time.nullable};
  };
  const std::string local = on_local_clock(time, dialect).text;
  switch (dialect) {
    case Dialect::duckdb: return named("dayname(", local, ')');
    case Dialect::postgres: return named("to_char(", local, ", 'FMDay')");
    case Dialect::trino: return named("date_format(", local, ", '%W')");
    case Dialect::sqlite: break;
  }
  std::string cases;
  for (int day = 0; day < 7; ++day) cases += cat(" WHEN '", (day + 1) % 7, "' THEN '", query::weekday_name(day), '\'');
  return named("CASE strftime('%w', ", sqlite_moment(time), ')', cases, " END");
}

Sql moved(const Sql& date, Duration step, int count, Dialect dialect) {
  const char sign = count < 0 ? '-' : '+';
  const Duration length{step.months * std::abs(count), step.days * std::abs(count)};
  Sql result{.type = Type::date, .nullable = date.nullable};
  if (dialect != Dialect::sqlite) {
    result.text = cat("CAST(", date.text, ' ', sign, ' ', interval(length), " AS DATE)");
  } else if (length.months != 0) {
    // Without 'floor', a year before 29 February would be 1 March.
    result.text = cat("date(", date.text, ", '", sign, length.months, " months', 'floor')");
  } else {
    result.text = cat("date(", date.text, ", '", sign, length.days, " days')");
  }
  return result;
}

Sql days_apart(const Sql& earlier, const Sql& later, Dialect dialect) {
  if (dialect == Dialect::trino)
    return {cat("date_diff('day', ", earlier.text, ", ", later.text, ')'), Binding::atom, Type::integer};
  if (dialect == Dialect::sqlite)
    return {cat("julianday(", later.text, ") - julianday(", earlier.text, ')'), Binding::sum, Type::integer};
  return {cat(later.at(Binding::atom), " - ", earlier.at(Binding::atom)), Binding::sum, Type::integer};
}

std::string date_series(const Sql& first, const Sql& last, Duration step, std::string_view cte, std::string_view column,
                        Dialect dialect) {
  if (dialect == Dialect::sqlite) {
    return cat("SELECT ", first.text, " AS ", column,
               first.nullable || last.nullable ? cat(" WHERE ", first.text, " <= ", last.text) : "",
               "\nUNION ALL\nSELECT ", moved({std::string(column)}, step, 1, dialect).text, " FROM ", cte, " WHERE ",
               column, " < ", last.text);
  }
  // Inside UNNEST, Trino does not see the query's CTEs.
  if (dialect == Dialect::trino && (first.text.contains("SELECT") || last.text.contains("SELECT"))) {
    return cat("SELECT CAST(step AS DATE) AS ", column, "\nFROM (SELECT ", first.text, " AS earliest, ", last.text,
               " AS latest) AS bounds\nCROSS JOIN UNNEST(sequence(bounds.earliest, bounds.latest, ", interval(step),
               ")) AS steps(step)");
  }
  const std::string bounds = cat(first.text, ", ", last.text, ", ", interval(step));
  const std::string series =
      dialect == Dialect::trino ? cat("UNNEST(sequence(", bounds, "))") : cat("generate_series(", bounds, ')');
  return cat("SELECT CAST(step AS DATE) AS ", column, "\nFROM ", series, " AS steps(step)");
}

}  // namespace martlet::metrics
