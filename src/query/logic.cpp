#include "query/logic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

// Numbers, or days since 1970. Doubles may call two long numbers equal, so only what is certain rests on them.
struct Interval {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool low_included = true;
  bool high_included = true;

  [[nodiscard]] bool is_below(const Interval& other) const {
    constexpr double exact_to = 1e15;
    return high < other.low ||
           (high == other.low && std::abs(high) < exact_to && !(high_included && other.low_included));
  }
  [[nodiscard]] bool misses(const Interval& other) const { return is_below(other) || other.is_below(*this); }
  [[nodiscard]] bool holds(const Interval& other) const {
    return (low < other.low || (low == other.low && low_included)) &&
           (high > other.high || (high == other.high && high_included));
  }
};

std::optional<Interval> interval_of(Comparison op, const Value& value) {
  const auto* day = std::get_if<Date>(&value);
  const std::optional<double> point = day ? std::optional<double>(day->days) : to_double(value);
  if (!point) return std::nullopt;
  switch (op) {
    case Comparison::equal: return Interval{*point, *point};
    case Comparison::not_equal: return std::nullopt;
    case Comparison::less:
    case Comparison::less_equal: return Interval{.high = *point, .high_included = op == Comparison::less_equal};
    case Comparison::greater:
    case Comparison::greater_equal: return Interval{.low = *point, .low_included = op == Comparison::greater_equal};
  }
  std::unreachable();
}

// What one filter allows of one field.
struct Allowed {
  const Field* field = nullptr;
  std::vector<Value> values;  // if it lists them
  std::optional<Interval> interval;
  bool only_null = false;
};

Allowed allowed_by(const Filter& filter) {
  if (const auto* test = std::get_if<Filter::OneOf>(&filter.test)) return {&test->field, test->values};
  if (const auto* test = std::get_if<Filter::IsNull>(&filter.test)) return {.field = &test->field, .only_null = true};
  if (const auto* test = std::get_if<Filter::Text>(&filter.test)) return {&test->field};
  if (const auto* test = std::get_if<Filter::During>(&filter.test)) {
    const auto [start, end] = test->period;
    return {&test->field, {}, Interval{start ? start->days : -HUGE_VAL, end ? end->days - 1 : HUGE_VAL}};
  }
  const auto* test = std::get_if<Filter::Compare>(&filter.test);
  const auto* value = test ? std::get_if<Value>(&test->other) : nullptr;
  if (value == nullptr) return {};
  if (test->op == Comparison::equal) return {&test->field, {*value}};
  return {&test->field, {}, interval_of(test->op, *value)};
}

bool may_be_equal(const Value& one, const Value& other) {
  if (to_double(one) && to_double(other)) return to_double(one) == to_double(other);
  return one.index() != other.index() || iequals(to_text(one), to_text(other));
}

bool rules_out(const Allowed& one, const Allowed& other) {
  // Text may be the mart's label for null.
  const auto may_be_null = [](const Value& value) {
    return is_null(value) || std::holds_alternative<std::string>(value);
  };
  if (one.only_null) return !other.only_null && std::ranges::none_of(other.values, may_be_null);
  if (one.interval && other.interval) return one.interval->misses(*other.interval);
  const auto is_out = [&](const Value& value) {
    const auto point = interval_of(Comparison::equal, value);
    if (other.interval) return point && point->misses(*other.interval);
    return !other.values.empty() &&
           std::ranges::none_of(other.values, [&](const Value& next) { return may_be_equal(value, next); });
  };
  return !one.values.empty() && std::ranges::all_of(one.values, is_out);
}

// Whether no row meets both, with each taken as negated or not as is said here.
bool exclude_each_other(const Filter& one, bool one_negated, const Filter& other, bool other_negated) {
  if (one_negated && other_negated) return false;
  if (one_negated) return exclude_each_other(other, other_negated, one, one_negated);
  if (one.test == other.test) return other_negated;
  if (const auto* has = std::get_if<Filter::Has>(&one.test); has && other_negated) {
    const Filter::Has any{.of = has->of, .table = has->table, .via = has->via};
    const auto* lacks = std::get_if<Filter::Has>(&other.test);
    return lacks && *lacks == any && has->where.empty();  // a filter may lift the table's own, and so find other rows
  }
  const Allowed first = allowed_by(one);
  const Allowed second = allowed_by(other);
  if (!first.field || !second.field || *first.field != *second.field) return false;
  if (!other_negated) return rules_out(first, second) || rules_out(second, first);
  if (first.interval && second.interval) return second.interval->holds(*first.interval);
  const auto is_excepted = [&](const Value& value) { return std::ranges::contains(second.values, value); };
  return !first.values.empty() && std::ranges::all_of(first.values, is_excepted);
}

void add_conjuncts(std::span<const Filter> filters, std::vector<const Filter*>& conjuncts) {
  for (const Filter& filter : filters) {
    const auto* all = filter.negated ? nullptr : std::get_if<Filter::AllOf>(&filter.test);
    if (all) add_conjuncts(all->filters, conjuncts);
    if (!all) conjuncts.push_back(&filter);
  }
}

// Naming a column that a table's own filter tests brings back the rows that it leaves out.
bool lifts_table_filter(const Filter& filter, const mart::Mart& mart) {
  const auto is_tested = [&](const mart::Expression::Reference& named) {
    const auto& own = mart.tables[named.column.table].filter;
    return own && std::ranges::contains(own->references, named.column, &mart::Expression::Reference::column);
  };
  if (const auto* segment = std::get_if<Filter::InSegment>(&filter.test))
    return std::ranges::any_of(mart.segments[segment->segment].where.references, is_tested);
  return std::ranges::any_of(fields_of(filter, mart), [&](const Field& field) {
    const auto column = column_of(field, mart);
    return column && is_tested({.column = *column});
  });
}

Status check_against(const Interval& bounds, Comparison op, const Value& value, std::string_view name,
                     std::string_view advice) {
  const auto asked = interval_of(op, value);
  if (!asked || (!asked->misses(bounds) && !asked->holds(bounds))) return {};
  const std::string range =
      bounds.high == HUGE_VAL ? cat("is never below ", bounds.low) : cat("runs from ", bounds.low, " to ", bounds.high);
  return bad_input(cat(name, ' ', range, ", so the comparison with ", to_text(value), " is ",
                       asked->misses(bounds) ? "never" : "always", " true; ", advice));
}

}  // namespace

Status check_can_hold(std::span<const Filter> filters, std::span<const Filter> around, const mart::Mart& mart) {
  std::vector<const Filter*> all;
  add_conjuncts(filters, all);
  const std::size_t own = all.size();
  add_conjuncts(around, all);
  for (std::size_t i = 0; i < own; ++i) {
    for (std::size_t j = i + 1; j < all.size(); ++j) {
      if (!exclude_each_other(*all[i], all[i]->negated, *all[j], all[j]->negated)) continue;
      return bad_input(cat("it cannot be both that ", describe(*all[i], mart), " and that ", describe(*all[j], mart),
                           "; join the two with \"or\", or write has() twice for rows of both kinds"));
    }
  }
  return {};
}

Status check_can_hold(std::span<const Threshold> thresholds, const mart::Mart& mart) {
  const auto allowed = [](const Threshold& threshold) {
    const auto* value = std::get_if<Value>(&threshold.other);
    return value ? interval_of(threshold.op, *value) : std::nullopt;
  };
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    for (const Threshold& other : thresholds.subspan(i + 1)) {
      const Threshold& one = thresholds[i];
      if (!allowed(one) || !allowed(other) || !allowed(one)->misses(*allowed(other)) || *one.measure != *other.measure)
        continue;
      return bad_input(cat("it cannot be both that ", describe(one, mart), " and that ", describe(other, mart),
                           "; keep one of the two"));
    }
  }
  return {};
}

Status check_can_fail(std::span<const Filter> alternatives, const mart::Mart& mart) {
  for (std::size_t i = 0; i < alternatives.size(); ++i) {
    for (const Filter& other : alternatives.subspan(i + 1)) {
      const Filter& one = alternatives[i];
      if (!exclude_each_other(one, !one.negated, other, !other.negated) || lifts_table_filter(one, mart)) continue;
      return bad_input(cat("it is always so that ", describe(one, mart), " or that ", describe(other, mart),
                           "; join the two with \"and\", or leave them out"));
    }
  }
  return {};
}

Status check_bounds(const Field& field, Comparison op, const Value& value, const mart::Mart& mart) {
  using enum Derivation::DatePart::Part;
  if (const auto* own = derived_as<Derivation::FigureOf>(field)) return check_bounds(*own->figure, op, value, mart);
  const auto* part = derived_as<Derivation::DatePart>(field);
  if (part == nullptr || part->part == year || part->part == weekend) return {};
  const double high = part->part == quarter ? 4
                      : part->part == month ? 12
                      : part->part == day   ? 31
                      : part->part == hour  ? 23
                                            : 7;
  return check_against({part->part == hour ? 0.0 : 1.0, high}, op, value, display_name(field, mart),
                       "write a number within that");
}

Status check_bounds(const Measure& measure, Comparison op, const Value& value, const mart::Mart& mart) {
  const auto against = [&](const Interval& bounds, std::string_view advice) {
    return check_against(bounds, op, value, display_name(measure, mart), advice);
  };
  const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
  if (aggregate && aggregate->function <= Function::count_distinct)
    return against({0}, "leave it out, or mend the number");
  if (std::holds_alternative<Measure::Rank>(measure.kind)) return against({1}, "the first place is 1");
  if (std::holds_alternative<Measure::Correlation>(measure.kind)) return against({-1, 1}, "write a number within that");
  // A share may be negative, or over 1 beside one that is; but 2 or more is a percentage.
  const bool is_percentage = std::holds_alternative<Measure::ShareOfTotal>(measure.kind) && to_double(value) >= 2;
  if (!std::holds_alternative<Measure::Rate>(measure.kind) && !is_percentage) return {};
  return against({0, measure.times_100 ? 100.0 : 1.0},
                 measure.times_100 ? "write a number within that" : "write 0.25 for 25%, or compare its percent()");
}

}  // namespace martlet::query
