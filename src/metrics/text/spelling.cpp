#include "metrics/text/spelling.h"

#include <cmath>
#include <utility>

#include "base/text.h"
#include "metrics/time/grains.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

using sql::constant;

std::optional<Sql> number_literal(std::string digits, Type type, Dialect dialect) {
  if (type == Type::text) return constant(dialect.quote_text(digits), type);
  if (type == Type::boolean && (digits == "0" || digits == "1"))
    return constant(digits == "1" ? "TRUE" : "FALSE", type);
  if (type == Type::boolean || (is_time(type) && !dialect->semantics.dynamic_types)) return std::nullopt;
  return constant(std::move(digits), type);
}

std::optional<Sql> text_literal(const std::string& text, Type type, Dialect dialect) {
  if (text.contains('\0')) return std::nullopt;
  if (is_number(type)) {
    return Decimal::parse(text).transform([&](const Decimal& number) { return constant(number.text, type); });
  }
  if (is_time(type)) {
    return Timestamp::parse(text).transform(
        [&](const Timestamp& time) { return dialect->spelling.timestamp_literal(time); });
  }
  if (type != Type::boolean) return constant(dialect.quote_text(text), Type::text);
  if (iequals(text, "true") || iequals(text, "false")) return constant(upper(text), type);
  return number_literal(text, type, dialect);
}

}  // namespace

Sql on_local_clock(const Sql& time, Dialect dialect) {
  return dialect->spelling.on_local_clock(first_day_of(time, dialect));
}

std::string time_part(std::string_view part, const Sql& time, Dialect dialect) {
  return dialect->spelling.time_part(part, first_day_of(time, dialect));
}

bool are_comparable(Type one, Type other, Dialect dialect) {
  const auto known = [](Type type) { return type != Type::unknown && type != Type::other; };
  return dialect->semantics.dynamic_types || !known(one) || !known(other) || one == other ||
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
    if (type == Type::text) return constant(dialect.quote_text(to_text(value)), type);
    return is_number(type) || type == Type::boolean ? Literal() : time;
  };
  return std::visit(
      Overloaded{
          [](Null) { return Literal(); }, [](const Nested&) { return Literal(); }, of_truth,
          [&](std::int64_t number) { return number_literal(cat(number), type, dialect); },
          [&](const Decimal& number) { return number_literal(number.text, type, dialect); },
          [&](double number) { return std::isfinite(number) ? number_literal(cat(number), type, dialect) : Literal(); },
          [&](const std::string& text) { return text_literal(text, type, dialect); },
          [&](Date date) { return of_time(date_literal(date, dialect)); },
          [&](const Timestamp& time) { return of_time(dialect->spelling.timestamp_literal(time)); }},
      value);
}

Sql date_literal(Date date, Dialect dialect) { return constant(dialect.date_literal(date), Type::date); }

Sql matches(const Sql& value, Filter::Text::Match match, std::string_view text, Dialect dialect) {
  // The engine's own escape may be a backslash, so naming another turns that one off.
  const bool escapes = text.find_first_of("%_\\") != std::string_view::npos;
  std::string pattern = match == Filter::Text::Match::starts_with ? "" : "%";
  for (const char letter : text) {
    if (escapes && std::string_view("%_!").contains(letter)) pattern += '!';
    pattern += letter;
  }
  if (match != Filter::Text::Match::ends_with) pattern += '%';
  Sql test =
      dialect->spelling.like_in_any_case(as_text(value, dialect), constant(dialect.quote_text(pattern), Type::text));
  if (escapes) test.text += " ESCAPE '!'";
  return test;
}

Sql as_one_value(const std::vector<Sql>& parts, Dialect dialect) {
  return parts.size() == 1 ? parts.front() : dialect->spelling.as_one_value(texts_of(parts));
}

std::string ordering(const Sql& value, bool descending, Dialect dialect) {
  return dialect->spelling.ordering(value, value.text, descending, false);
}

Sql quotient(const Sql& left, const Sql& right, Dialect dialect) {
  const std::string dividend = dialect->spelling.dividend(left);
  const bool never_zero = parse_double(right.text).value_or(0) != 0 ||
                          (right.precedence == Precedence::atom && lower(right.text).starts_with("nullif(") &&
                           right.text.ends_with(", 0)"));
  if (dialect->semantics.zero_divides_to_null)
    return {cat(dividend, " / ", right.at(Precedence::atom)), Precedence::product, Type::real};
  return {cat(dividend, " / ", never_zero ? right.text : cat("nullif(", right.text, ", 0)")), Precedence::product,
          Type::real};
}

Sql against_dates(const Sql& time, Dialect dialect) {
  return dialect->spelling.against_dates(first_day_of(time, dialect));
}

Sql truncated(const Sql& time, TimeGrain grain, const mart::Mart& mart) {
  if (time.date_form != DateForm::date) return truncated(first_day_of(time, mart.dialect), grain, mart);
  if (grain == TimeGrain::hour_of_day) {
    return {time_part("hour", time, mart.dialect), Precedence::atom, Type::integer, time.nullable};
  }
  if (grain == TimeGrain::day_of_week) {
    // Monday is 1 everywhere, and Sunday 0 or 7.
    return {cat('(', time_part("dow", time, mart.dialect), " + ", 13 - mart.week_start, ") % 7"), Precedence::product,
            Type::integer, time.nullable};
  }
  return {mart.dialect->spelling.first_day(time, {length_of(grain), mart.week_start, first_month(grain, mart)}),
          Precedence::atom, Type::date, time.nullable};
}

Sql weekday_name(const Sql& time, Dialect dialect) {
  return {dialect->spelling.weekday_name(first_day_of(time, dialect)), Precedence::atom, Type::text, time.nullable};
}

Sql moved(const Sql& date, Duration step, int count, Dialect dialect) {
  const Duration length{step.months * std::abs(count), step.days * std::abs(count)};
  return {dialect->spelling.moved(date, count < 0 ? '-' : '+', length), Precedence::atom, Type::date, date.nullable};
}

}  // namespace martlet::metrics
