// What may be compared, added or averaged, for the validator. A Part is a Field or a Measure.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/logic.h"
#include "query/quantity.h"
#include "query/tables.h"
#include "sql/rules/semantics.h"

namespace martlet::query {

class TypeChecks {
 public:
  explicit TypeChecks(const mart::Mart& mart) : mart_(mart) {}

 protected:
  using Kind = Quantity::Kind;

  template <class Part>
  [[nodiscard]] std::string said(const Part& part) const {
    return cat(display_name(part, mart_), " is ", in_words(quantity_of(part, mart_)));
  }

  template <class Part>
  Status check_number(const Part& part, std::string_view use) const {
    const Quantity quantity = quantity_of(part, mart_);
    if (quantity.is_numeric() || quantity.kind == Kind::unknown) return {};
    const std::string_view advice = quantity.kind == Kind::truth  ? "write rate(TABLE, CONDITION), or count the rows"
                                    : quantity.kind == Kind::date ? "write min, max, days_between or in_period"
                                                                  : "count it, or group by it";
    return bad_input(cat(said(part), ", which cannot be ", use, "; ", advice));
  }

  // A table's own time may be a year's number or text, and SQLite keeps any date as text.
  [[nodiscard]] bool is_dated(const Field& field) const {
    const Kind kind = quantity_of(field, mart_).kind;
    const auto column = column_of(field, mart_);
    return kind == Kind::date || kind == Kind::unknown || (column && mart_.tables[column->table].time == column) ||
           (kind == Kind::text && mart_.dialect->semantics.dynamic_types && !derived_as<Derivation::Literal>(field));
  }

  template <class Part>
  Status check_alike(const Part& left, const Part& right, std::string_view use) const {
    if (comparable(quantity_of(left, mart_), quantity_of(right, mart_))) return {};
    return bad_input(cat(said(left), " and ", said(right), ", so they cannot be ", use, "; write two of one kind"));
  }

  template <class Part>
  Status check_arithmetic(Operator op, const Part& left, const Part& right) const {
    TRY(check_number(left, "calculated with"));
    TRY(check_number(right, "calculated with"));
    if (left == right && (op == Operator::subtract || op == Operator::divide)) {
      return bad_input(cat(display_name(left, mart_), " stands on both sides, so the result is always ",
                           op == Operator::subtract ? 0 : 1, "; give one side a filter or a period of its own"));
    }
    if (op == Operator::add || op == Operator::subtract) return check_alike(left, right, "added or subtracted");
    const auto is_money = [&](const Part& part) { return quantity_of(part, mart_).kind == Kind::money; };
    if (op == Operator::multiply && is_money(left) && is_money(right))
      return bad_input("money times money is no amount; multiply by a quantity or a rate");
    return {};
  }

  template <class Part>
  Status check_constant(const Part& part, Comparison op, const Value& value) const {
    const Quantity own = quantity_of(part, mart_);
    const Quantity given = quantity_of(value);
    const std::string text = to_text(value);
    const bool is_equality = op == Comparison::equal || op == Comparison::not_equal;
    // Text may spell a value of any kind, and a code of digits may be stored as text.
    const bool fits = given.kind == Kind::text
                          ? own.kind == Kind::unknown || own.kind == Kind::text ||
                                (own.kind == Kind::date    ? Timestamp::parse(text).has_value()
                                 : own.kind == Kind::truth ? iequals(text, "true") || iequals(text, "false")
                                                           : Decimal::parse(text).has_value())
                          : comparable(own, given) || (own.kind == Kind::text && is_equality);
    if (fits) return check_bounds(part, op, value, mart_);
    const std::string_view advice = own.kind == Kind::date    ? "write 'YYYY-MM-DD', or in_period(DATE, PERIOD)"
                                    : own.kind == Kind::text  ? "write text in single quotes"
                                    : own.kind == Kind::truth ? "write true or false"
                                                              : "write a number";
    return bad_input(
        cat(said(part), ", and cannot be compared with ", in_quotes(shortened(one_line(text), 100)), "; ", advice));
  }

  const mart::Mart& mart_;
};

}  // namespace martlet::query
