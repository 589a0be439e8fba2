// Writes sums, rounding, ranges, parts of dates and lengths of time.
#include "metrics/text/formulas.h"

#include <cstdint>
#include <string>
#include <utility>

#include "base/text.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

Type type_of_sum(Type left, Type right) {
  if (!is_number(left) || !is_number(right)) return Type::unknown;
  if (left == Type::real || right == Type::real) return Type::real;
  return left == right ? left : Type::decimal;
}

Sql number(const auto& digits, Type type = Type::integer) { return {cat(digits), Precedence::atom, type, false}; }

Sql whole(std::string_view rounded, bool nullable, Dialect dialect) {
  return {dialect.cast(rounded, Type::integer), Precedence::atom, Type::integer, nullable};
}

Sql part_of_day(std::string_view part, const Sql& time, const mart::Mart& mart) {
  return {time_part(part, time, mart.dialect), Precedence::atom, Type::integer, time.nullable};
}

// A number that grows by 100 with each month and by 1 with each day, so that a difference of 100 is a whole month.
Sql month_ordinal(const Sql& time, const mart::Mart& mart) {
  using enum Derivation::DatePart::Part;
  return {cat(date_part(time, year, mart).text, " * 1200 + ", date_part(time, month, mart).text, " * 100 + ",
              date_part(time, day, mart).text),
          Precedence::sum, Type::integer, time.nullable};
}

}  // namespace

Sql operated(Operator op, const Sql& left, const Sql& right, Dialect dialect) {
  const auto infix = [&](std::string_view sign, Precedence precedence, Precedence tighter) {
    return Sql{cat(left.at(precedence), sign, right.at(tighter)), precedence, type_of_sum(left.type, right.type),
               left.nullable || right.nullable};
  };
  switch (op) {
    case Operator::add: return infix(" + ", Precedence::sum, Precedence::product);
    case Operator::subtract: return infix(" - ", Precedence::sum, Precedence::product);
    case Operator::multiply: return infix(" * ", Precedence::product, Precedence::atom);
    case Operator::divide: return quotient(left, right, dialect);
  }
  std::unreachable();
}

Sql rounded(const Sql& value, int places, Dialect dialect) {
  if (value.type == Type::integer && places >= 0) return value;
  return dialect->spelling.rounded(value, places);
}

Sql lower_multiple(const Sql& value, const Decimal& width, Dialect dialect) {
  const std::string digits = width.trimmed().text;
  const std::size_t point = digits.find('.');
  const Sql size = number(digits, point == std::string::npos ? Type::integer : Type::decimal);
  Sql steps = quotient(value, size, dialect);
  const auto floor = [&] { return whole(cat("floor(", steps.text, ')'), value.nullable, dialect); };
  if (size.type == Type::integer) return operated(Operator::multiply, floor(), size, dialect);
  // As doubles, 0.3 / 0.1 is just under 3, and 3 * 0.1 just over 0.3.
  steps.text += " + 1e-9";
  return rounded(operated(Operator::multiply, floor(), size, dialect), static_cast<int>(digits.size() - point - 1),
                 dialect);
}

Sql lower_edge(const Sql& value, const std::vector<Sql>& edges) {
  std::string cases;
  for (const Sql& edge : edges) cases += cat(" WHEN ", compared(value, ">=", edge).text, " THEN ", edge.text);
  return {cat("CASE", cases, " END"), Precedence::atom, edges.front().type};
}

Sql zero_for_null(const Sql& value) {
  return value.nullable ? Sql{cat("coalesce(", value.text, ", 0)"), Precedence::atom, value.type, false} : value;
}

Sql only_where(const Sql& condition, const Sql& value) {
  return {cat("CASE WHEN ", condition.text, " THEN ", value.text, " END"), Precedence::atom, value.type};
}

Sql date_part(const Sql& time, Derivation::DatePart::Part part, const mart::Mart& mart) {
  using enum Derivation::DatePart::Part;
  const auto from = [&](const Sql& other, std::string_view opening, std::string_view closing, Precedence precedence) {
    return Sql{cat(opening, other.text, closing), precedence, Type::integer, time.nullable};
  };
  switch (part) {
    case year: return part_of_day("year", time, mart);
    case month: return part_of_day("month", time, mart);
    case day: return part_of_day("day", time, mart);
    case hour: return part_of_day("hour", time, mart);
    case quarter: return part_of_day("quarter", time, mart);
    // Monday is 1 everywhere, and Sunday 0 or 7.
    case weekday: return from(part_of_day("dow", time, mart), "(", " + 6) % 7 + 1", Precedence::sum);
    case weekend: return compared(date_part(time, weekday, mart), ">=", number(6));
  }
  std::unreachable();
}

Sql elapsed(const Sql& from, const Sql& to, TimeUnit unit, const mart::Mart& mart) {
  const Dialect dialect = mart.dialect;
  const auto exact = [&](std::int64_t seconds) {
    Sql length = dialect->spelling.seconds_between(first_day_of(from, dialect), first_day_of(to, dialect));
    if (seconds != 1) length = quotient(length, number(seconds), dialect);
    length.type = Type::real;
    return length;
  };
  const auto completed = [&](int months) {
    const Sql span = operated(Operator::subtract, month_ordinal(to, mart), month_ordinal(from, mart), dialect);
    return whole(dialect->spelling.toward_zero(quotient(span, number(months * 100), dialect).text), true, dialect);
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
