// The tests of one field of a row: against values, another field, a text or a period.
#pragma once

#include <optional>
#include <vector>

#include "metrics/lower/conditions.h"

namespace martlet::metrics {

// The field must outlive it.
class FieldTest {
 public:
  FieldTest(Rows& rows, const Field& field);
  Condition one_of(const std::vector<Value>& values, bool negated);
  Condition compare(Comparison op, const Value& value);
  Condition compare(Comparison op, const Field& field);
  Condition text(const Filter::Text& test);
  [[nodiscard]] Condition missing(bool negated) const;
  Condition during(const Period& period) { return {all_of(bounds(period)), needs_}; }
  std::vector<Sql> bounds(const Period& period);
  [[nodiscard]] const std::vector<Node>& needs() const { return needs_; }

 private:
  [[nodiscard]] std::optional<Date> day_in(const Value& value) const;
  [[nodiscard]] Sql comparable() const { return against_times(subject_.value, job_.dialect); }
  Sql constant(const Value& value);
  [[nodiscard]] Sql among(const std::vector<Sql>& literals, bool negated) const;
  [[nodiscard]] Condition or_null(const Sql& test) const;

  Rows& rows_;
  Job& job_;
  const Field& field_;
  Rows::Reached subject_;
  std::vector<Node> needs_;
};

}  // namespace martlet::metrics
