// Writes comparisons, so that a date stands for its whole day and "not" keeps the nulls.
#include "metrics/lower/comparisons.h"

#include <utility>

#include "base/text.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {

FieldTest::FieldTest(Rows& rows, const Field& field) : rows_(rows), job_(rows.job()), field_(field) {
  if (const auto location = rows.locate(field)) subject_ = rows.tested(*location);
  // A computed field may have a value where its table has no row.
  needs_ = column_of(field, job_.mart) ? std::vector{subject_.node} : subject_.needs;
}

Condition FieldTest::one_of(const std::vector<Value>& values, bool negated) {
  const auto label = null_label_of(field_, job_.mart);
  bool with_null = false;
  std::vector<Sql> tests;
  std::vector<Sql> literals;
  for (const Value& value : values) {
    const bool is_label = label && value == Value(*label);
    with_null |= is_label || is_null(value);
    if (const auto day = day_in(value)) {
      tests.push_back(during({day, day->plus_days(1)}).sql);
    } else if (!is_null(value) && (!is_label || subject_.value.type == Type::text)) {
      literals.push_back(constant(value));
    }
  }
  if (negated && tests.empty() && !with_null && !literals.empty()) return or_null(among(literals, true));
  if (!literals.empty()) tests.push_back(among(literals, false));
  if (with_null) tests.push_back(null_test(subject_.value, true));
  if (negated) return {complement(any_of(tests))};
  return {any_of(tests), with_null ? std::vector<Node>{} : needs_};
}

Condition FieldTest::compare(Comparison op, const Value& value) {
  if (op == Comparison::equal) return one_of({value}, false);
  const auto day = day_in(value);
  if (!day) return {compared(comparable(), spelling_of(op), constant(value)), needs_};
  const Date next = day->plus_days(1);
  if (op == Comparison::not_equal) return {any_of({during({.end = day}).sql, during({.start = next}).sql}), needs_};
  if (op == Comparison::less || op == Comparison::less_equal)
    return during({.end = op == Comparison::less ? *day : next});
  return during({.start = op == Comparison::greater ? next : *day});
}

Condition FieldTest::compare(Comparison op, const Field& field) {
  if (const auto* constant = derived_as<Derivation::Literal>(field)) return compare(op, constant->value);
  if (derived_as<Derivation::Today>(field)) return compare(op, Value(job_.today));
  const FieldTest other(rows_, field);
  needs_.append_range(other.needs_);
  const Sql& left = subject_.value;
  const Sql& right = other.subject_.value;
  if (!are_comparable(left.type, right.type, job_.dialect))
    job_.refuse(cat(display_name(field_, job_.mart), " cannot be compared with ", display_name(field, job_.mart)));
  // A date stands for the whole of its day.
  if (is_time(left.type) && is_time(right.type) && (left.type == Type::date) != (right.type == Type::date))
    return {compared(truncated(left, TimeGrain::day, job_.mart), spelling_of(op),
                     truncated(right, TimeGrain::day, job_.mart)),
            needs_};
  return {compared(comparable(), spelling_of(op), other.comparable()), needs_};
}

Condition FieldTest::text(const Filter::Text& test) {
  if (test.text.contains('\0')) job_.refuse("text cannot hold a NUL byte");
  return {matches(subject_.value, test.match, test.text, job_.dialect), needs_};
}

Condition FieldTest::missing(bool negated) const {
  return {null_test(subject_.value, !negated), negated ? needs_ : std::vector<Node>{}};
}

std::vector<Sql> FieldTest::bounds(const Period& period) {
  if (subject_.value.date_form != DateForm::date) return stored_bounds(subject_.value, period, job_.dialect);
  if (is_number(subject_.value.type) || subject_.value.type == Type::boolean) {
    job_.refuse(cat(display_name(field_, job_.mart), " is not a date"));
  }
  const Sql time = against_dates(subject_.value, job_.dialect);
  std::vector<Sql> tests;
  if (period.start) tests.push_back(compared(time, ">=", date_literal(*period.start, job_.dialect)));
  if (period.end) tests.push_back(compared(time, "<", date_literal(*period.end, job_.dialect)));
  return tests;
}

// A date stands for the whole of its day.
std::optional<Date> FieldTest::day_in(const Value& value) const {
  if (const auto* date = std::get_if<Date>(&value)) return *date;
  const auto* text = std::get_if<std::string>(&value);
  return text && is_time(subject_.value.type) ? Date::parse(*text) : std::nullopt;
}

Sql FieldTest::constant(const Value& value) {
  if (auto found = literal(value, subject_.value.type, job_.dialect)) return *std::move(found);
  job_.refuse(cat(display_name(field_, job_.mart), " cannot be compared with ", in_quotes(one_line(to_text(value)))));
  return {};
}

Sql FieldTest::among(const std::vector<Sql>& literals, bool negated) const {
  if (literals.size() == 1) return compared(comparable(), negated ? "<>" : "=", literals.front());
  return compared(comparable(), negated ? "NOT IN" : "IN",
                  {.text = cat('(', join(texts_of(literals), ", "), ')'), .nullable = false});
}

Condition FieldTest::or_null(const Sql& test) const {
  if (!subject_.value.nullable) return {test};
  Sql either = any_of({test, null_test(subject_.value, true)});
  either.nullable = false;
  return {either};
}

}  // namespace martlet::metrics
