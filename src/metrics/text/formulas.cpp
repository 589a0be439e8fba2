// Writes sums, rounding, ranges, parts of dates and lengths of time.
#include "metrics/text/formulas.h"

#include <cstdint>
#include <string>
#include <utility>

#include "base/text.h"
#include "metrics/text/spelling.h"

namespace martlet::metrics {
namespace {

Type type_of_sum(Type left, Type right) {
  if (!is_number(left) || !is_number(right)) return Type::unknown;
  if (left == Type::real || right == Type::real) return Type::real;
  return left == right ? left : Type::decimal;
}

Sql number(const auto& digits, Type type = Type::integer) { return {cat(digits), Binding::atom, type, false}; }

Sql whole(std::string_view rounding, const Sql& value) {
  return {cat("CAST(", rounding, '(', value.text, ") AS BIGINT)"), Binding::atom, Type::integer, value.nullable};
}

Sql part_of_day(std::string_view part, std::string_view sqlite_format, const Sql& time, const mart::Mart& mart) {
  return {time_part(part, sqlite_format, time, mart.dialect), Binding::atom, Type::integer, time.nullable};
}

// A number that grows by 100 with each month and by 1 with each day, so that a difference of 100 is a whole month.
Sql month_ordinal(const Sql& time, const mart::Mart& mart) {
  using enum Derivation::DatePart::Part;
  return {cat(date_part(time, year, mart).text, " * 1200 + ", date_part(time, month, mart).text, " * 100 + ",
              date_part(time, day, mart).text),
          Binding::sum, Type::integer, time.nullable};
}

// Between two instants it is the time that passed. Otherwise it is the difference on the caller's clock.
Sql seconds_between(const Sql& from, const Sql& to, Dialect dialect) {
  const bool instants = from.type == Type::timestamptz && to.type == Type::timestamptz;
  const auto moment = [&](const Sql& time) {
    if (instants) return time.text;
    const Sql local = on_local_clock(time, dialect);
    return local.type == Type::timestamp || dialect == Dialect::sqlite ? local.text
                                                                       : cat("CAST(", local.text, " AS TIMESTAMP)");
  };
  const auto difference = [&](std::string_view opening, std::string_view closing) {
    return Sql{cat(opening, moment(to), closing, " - ", opening, moment(from), closing), Binding::sum};
  };
  switch (dialect) {
    case Dialect::duckdb: return difference("epoch(", ")");
    case Dialect::postgres: return difference("extract(epoch FROM ", ")");
    case Dialect::sqlite: return difference("unixepoch(", ", 'subsec')");
    case Dialect::trino:
      return {cat("date_diff('millisecond', ", moment(from), ", ", moment(to), ") / 1e3"), Binding::product,
              Type::real};
  }
  std::unreachable();
}

}  // namespace

Sql operated(Operator op, const Sql& left, const Sql& right, Dialect dialect) {
  const auto infix = [&](std::string_view sign, Binding binding, Binding tighter) {
    return Sql{cat(left.at(binding), sign, right.at(tighter)), binding, type_of_sum(left.type, right.type),
               left.nullable || right.nullable};
  };
  switch (op) {
    case Operator::add: return infix(" + ", Binding::sum, Binding::product);
    case Operator::subtract: return infix(" - ", Binding::sum, Binding::product);
    case Operator::multiply: return infix(" * ", Binding::product, Binding::atom);
    case Operator::divide: return quotient(left, right, dialect);
  }
  std::unreachable();
}

Sql rounded(const Sql& value, int places, Dialect dialect) {
  if (value.type == Type::integer && places >= 0) return value;
  // SQLite rounds to no fewer than 0 places, and PostgreSQL rounds only exact numbers away from zero.
  if (dialect == Dialect::sqlite && places < 0) {
    const Sql power = number("1" + std::string(-places, '0'));
    return operated(Operator::multiply, rounded(quotient(value, power, dialect), 0, dialect), power, dialect);
  }
  const std::string exact = dialect == Dialect::postgres ? cat("CAST(", value.text, " AS NUMERIC)") : value.text;
  return {cat("round(", exact, ", ", places, ')'), Binding::atom, value.type, value.nullable};
}

Sql lower_multiple(const Sql& value, const Decimal& width, Dialect dialect) {
  const std::string digits = width.trimmed().text;
  const std::size_t point = digits.find('.');
  const Sql size = number(digits, point == std::string::npos ? Type::integer : Type::decimal);
  Sql steps = quotient(value, size, dialect);
  steps.nullable = value.nullable;
  if (size.type == Type::integer) return operated(Operator::multiply, whole("floor", steps), size, dialect);
  // As doubles, 0.3 / 0.1 is just under 3, and 3 * 0.1 just over 0.3.
  steps.text += " + 1e-9";
  return rounded(operated(Operator::multiply, whole("floor", steps), size, dialect),
                 static_cast<int>(digits.size() - point - 1), dialect);
}

Sql lower_edge(const Sql& value, const std::vector<Sql>& edges) {
  std::string cases;
  for (const Sql& edge : edges) cases += cat(" WHEN ", compared(value, ">=", edge).text, " THEN ", edge.text);
  return {cat("CASE", cases, " END"), Binding::atom, edges.front().type};
}

Sql zero_for_null(const Sql& value) {
  return value.nullable ? Sql{cat("coalesce(", value.text, ", 0)"), Binding::atom, value.type, false} : value;
}

Sql only_where(const Sql& condition, const Sql& value) {
  return {cat("CASE WHEN ", condition.text, " THEN ", value.text, " END"), Binding::atom, value.type};
}

Sql date_part(const Sql& time, Derivation::DatePart::Part part, const mart::Mart& mart) {
  using enum Derivation::DatePart::Part;
  const auto from = [&](const Sql& other, std::string_view opening, std::string_view closing, Binding binding) {
    return Sql{cat(opening, other.text, closing), binding, Type::integer, time.nullable};
  };
  switch (part) {
    case year: return part_of_day("year", "%Y", time, mart);
    case month: return part_of_day("month", "%m", time, mart);
    case day: return part_of_day("day", "%d", time, mart);
    case hour: return part_of_day("hour", "%H", time, mart);
    case quarter:
      if (mart.dialect != Dialect::sqlite) return part_of_day("quarter", "", time, mart);
      return from(date_part(time, month, mart), "CAST((", " + 2) / 3.0 AS INTEGER)", Binding::atom);
    // Monday is 1 everywhere, and Sunday 0 or 7.
    case weekday: return from(part_of_day("dow", "%w", time, mart), "(", " + 6) % 7 + 1", Binding::sum);
    case weekend: return compared(date_part(time, weekday, mart), ">=", number(6));
  }
  std::unreachable();
}

Sql elapsed(const Sql& from, const Sql& to, TimeUnit unit, const mart::Mart& mart) {
  const Dialect dialect = mart.dialect;
  const auto exact = [&](std::int64_t seconds) {
    Sql length = seconds_between(from, to, dialect);
    if (seconds != 1) length = quotient(length, number(seconds), dialect);
    length.type = Type::real;
    return length;
  };
  const auto completed = [&](int months) {
    const Sql span = operated(Operator::subtract, month_ordinal(to, mart), month_ordinal(from, mart), dialect);
    return whole(dialect == Dialect::trino ? "truncate" : "trunc", quotient(span, number(months * 100), dialect));
  };
  switch (unit) {
    case TimeUnit::second: return exact(1);
    case TimeUnit::minute: return exact(60);
    case TimeUnit::hour: return exact(3600);
    case TimeUnit::day: return exact(86'400);
    case TimeUnit::week: return exact(604'800);
    case TimeUnit::month: return completed(1);
    case TimeUnit::quarter: return completed(3);
    case TimeUnit::year: return completed(12);
  }
  std::unreachable();
}

}  // namespace martlet::metrics
