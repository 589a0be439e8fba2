// Derived values, worked out from their definitions.
#include <algorithm>
#include <array>
#include <cmath>

#include "support/naive.h"
#include "support/naive_rows.h"

namespace martlet::test {

using namespace query;

namespace {

Timestamp moment_of(const Value& time) {
  const auto* date = std::get_if<Date>(&time);
  return date ? Timestamp{date->days * micros_per_day} : std::get<Timestamp>(time);
}

Value part_of(const Value& time, Derivation::DatePart::Part part) {
  if (is_null(time)) return {};
  const Date day = day_of(time);
  if (part == Derivation::DatePart::Part::weekend) return day.weekday() >= 5;
  const std::int64_t hour = moment_of(time).micros % micros_per_day / (3600 * micros_per_second);
  return std::array<std::int64_t, 7>{day.year(), (day.month() + 2) / 3, day.month(), day.day(), day.weekday() + 1, 0,
                                     hour}
      .at(static_cast<std::size_t>(part));
}

int months_completed(Date from, Date to) {
  if (to < from) return -months_completed(to, from);
  return (to.year() - from.year()) * 12 + to.month() - from.month() - (to.day() < from.day() ? 1 : 0);
}

Value time_between(const Value& from, const Value& to, TimeUnit unit) {
  if (is_null(from) || is_null(to)) return {};
  const auto index = static_cast<std::size_t>(unit);
  if (unit >= TimeUnit::month)
    return std::int64_t{months_completed(day_of(from), day_of(to)) / std::array{1, 3, 12}.at(index - 5)};
  const Timestamp start = moment_of(from);
  const Timestamp end = moment_of(to);
  const std::int64_t micros =
      start.offset_seconds && end.offset_seconds ? end.utc_micros() - start.utc_micros() : end.micros - start.micros;
  return static_cast<double>(micros) / 1e6 / std::array{1, 60, 3600, 86'400, 604'800}.at(index);
}

Value worked_out(Operator op, const Value& one, const Value& other) {
  const auto left = to_double(one);
  const auto right = to_double(other);
  if (!left || !right || (op == Operator::divide && *right == 0)) return {};
  if (op == Operator::divide) return *left / *right;
  return std::array{*left + *right, *left - *right, *left * *right}.at(static_cast<std::size_t>(op));
}

Value range_holding(const Value& value, const Derivation::Bucket& bucket) {
  if (is_null(value)) return {};
  if (const auto* width = std::get_if<Value>(&bucket.width_or_edges))
    return std::floor(*to_double(value) / *to_double(*width)) * *to_double(*width);
  Value found;
  for (const Value& edge : std::get<std::vector<Value>>(bucket.width_or_edges)) {
    if (holds(Comparison::greater_equal, value, edge)) found = edge;
  }
  return found;
}

}  // namespace

Value round_to(const Value& number, int places) {
  if (is_null(number)) return {};
  const double power = std::pow(10, std::abs(places));
  return places < 0 ? std::round(*to_double(number) / power) * power : std::round(*to_double(number) * power) / power;
}

const std::vector<Row>& NaiveRows::keys_given_by(const QuestionPointer& question) const {
  if (!answers_.contains(question.get())) answers_[question.get()] = naive_keys(mart, *question);
  return answers_.at(question.get());
}

Value NaiveRows::derive(StoreRow row, const Derivation& how) const {
  const auto of_figure = [&](const Derivation::FigureOf& kind) {
    const Value id = identity(row, {Field::Entity{kind.entity}});
    if (!figures_.contains(&kind)) figures_[&kind] = naive_figures(mart, kind);
    return is_null(id) ? Value() : figures_.at(&kind).at(std::get<std::int64_t>(id) - 1);
  };
  const auto of_start = [&](const Derivation::StartOf& kind) {
    const Value time = value(row, kind.of);
    return is_null(time) ? time : Value(opening(day_of(time), kind.grain));
  };
  return std::visit(
      Overloaded{[](const Derivation::Literal& kind) { return kind.value; },
                 [&](Derivation::Today) { return Value(*mart.today); },
                 [&](const Derivation::DatePart& kind) { return part_of(value(row, kind.of), kind.part); },
                 [&](const Derivation::Elapsed& kind) {
                   return time_between(value(row, kind.from), value(row, kind.to), kind.unit);
                 },
                 [&](const Derivation::Arithmetic& kind) {
                   return worked_out(kind.op, value(row, kind.left), value(row, kind.right));
                 },
                 [&](const Derivation::Bucket& kind) { return range_holding(value(row, kind.of), kind); },
                 [&](const Derivation::Rounded& kind) { return round_to(value(row, kind.of), kind.places); },
                 [&](const Derivation::Scalar& kind) {
                   const std::vector<Row>& rows = keys_given_by(kind.question);
                   return rows.empty() ? Value() : rows.front().front();
                 },
                 of_start, of_figure},
      how.kind);
}

// The first field that a derived one is worked out from, which random questions take from the lowest table.
std::optional<Field> NaiveRows::first_leaf(const Field& field) {
  const auto* worked = std::get_if<Field::Derived>(&field.target);
  if (!worked) return field;
  return std::visit(
      [](const auto& kind) -> std::optional<Field> {
        if constexpr (requires { kind.of; }) return first_leaf(kind.of);
        if constexpr (requires { kind.from; }) return first_leaf(kind.from);
        if constexpr (requires { kind.left; }) return first_leaf(kind.left);
        if constexpr (requires { kind.entity; }) return Field{Field::Entity{kind.entity}};
        return std::nullopt;
      },
      worked->how->kind);
}

bool NaiveRows::opens(Date day, TimeGrain grain) const {
  if (grain == TimeGrain::day) return true;
  if (grain == TimeGrain::week) return day.weekday() == mart.week_start;
  const bool fiscal = grain == TimeGrain::fiscal_quarter || grain == TimeGrain::fiscal_year;
  const int into_year = day.month() + 12 - (fiscal ? mart.fiscal_year_start : 1);
  const int months = grain == TimeGrain::month                                           ? 1
                     : grain == TimeGrain::half                                          ? 6
                     : grain == TimeGrain::quarter || grain == TimeGrain::fiscal_quarter ? 3
                                                                                         : 12;
  return day.day() == 1 && into_year % months == 0;
}

Date NaiveRows::opening(Date day, TimeGrain grain, int direction) const {
  while (!opens(day, grain)) day = day.plus_days(direction);
  return day;
}

}  // namespace martlet::test
