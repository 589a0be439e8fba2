// Reads comparisons of a date as the days that they allow.
#include "metrics/plan/date_filters.h"

#include <algorithm>
#include <utility>

#include "metrics/lower/groups.h"
#include "metrics/plan/measure_walk.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "query/calendar.h"

namespace martlet::metrics {
namespace {

bool is_empty(const Period& period) { return period.start && period.end && *period.start >= *period.end; }

// The days on which a date, its year or the start of its month, say, has a value.
std::optional<Filter::During> days_with(const Field& field, const Value& value, const mart::Mart& mart) {
  const auto* part = derived_as<Derivation::DatePart>(field);
  const auto* start = derived_as<Derivation::StartOf>(field);
  const Field& date = part ? part->of : start ? start->of : field;
  const auto* column = std::get_if<mart::ColumnId>(&date.target);
  if (!column || field.via || !is_time(mart.column(*column).type)) return std::nullopt;
  const TimeGrain grain = part ? TimeGrain::year : start ? start->grain : TimeGrain::day;
  const bool is_year = part && part->part == Derivation::DatePart::Part::year;
  const auto day = Date::parse(to_text(value) + (is_year ? "-01-01" : ""));
  if (!day || (part && !is_year) || std::holds_alternative<Timestamp>(value) || is_cyclic(grain) ||
      start_of(*day, grain, mart) != *day)
    return std::nullopt;
  return Filter::During{date, period_holding(*day, grain, mart)};
}

std::optional<Value> constant_in(const std::variant<Value, Field>& other, Date today) {
  const auto* field = std::get_if<Field>(&other);
  if (!field) return std::get<Value>(other);
  if (const auto* literal = derived_as<Derivation::Literal>(*field)) return literal->value;
  return derived_as<Derivation::Today>(*field) ? std::optional<Value>(today) : std::nullopt;
}

std::optional<Filter::During> days_compared(const Filter::Compare& test, const mart::Mart& mart, Date today) {
  auto days =
      constant_in(test.other, today).and_then([&](const Value& value) { return days_with(test.field, value, mart); });
  if (!days) return days;
  const Period named = days->period;
  switch (test.op) {
    case Comparison::equal: break;
    case Comparison::not_equal: return std::nullopt;
    case Comparison::less: days->period = {.end = named.start}; break;
    case Comparison::less_equal: days->period = {.end = named.end}; break;
    case Comparison::greater: days->period = {.start = named.end}; break;
    case Comparison::greater_equal: days->period = {.start = named.start}; break;
  }
  return days;
}

// A monthly table's date may be compared with any day, while its periods must be whole months.
bool fits_grain(const Filter::During& days, const mart::Mart& mart) {
  const auto grain = table_grain(days.field, mart);
  if (grain <= mart::Grain::day) return true;
  const auto is_whole = [&](std::optional<Date> day) {
    return !day || start_of(*day, time_grain(*grain), mart) == day;
  };
  return is_whole(days.period.start) && is_whole(days.period.end);
}

std::optional<Filter::During> days_allowed(const Filter& filter, const mart::Mart& mart, Date today) {
  if (filter.negated) return std::nullopt;
  if (const auto* during = std::get_if<Filter::During>(&filter.test)) return *during;
  std::optional<Filter::During> days;
  if (const auto* compare = std::get_if<Filter::Compare>(&filter.test)) days = days_compared(*compare, mart, today);
  if (const auto* one_of = std::get_if<Filter::OneOf>(&filter.test); one_of && one_of->values.size() == 1)
    days = days_with(one_of->field, one_of->values.front(), mart);
  return days && fits_grain(*days, mart) ? days : std::nullopt;
}

Filter::During* bounds_in(Filter& filter) {
  return filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
}

void add_merged(const std::vector<Filter>& filters, std::vector<Filter>& merged, const mart::Mart& mart, Date today) {
  const auto is_bound = [&](const Filter& filter) { return days_allowed(filter, mart, today).has_value(); };
  for (const Filter& filter : filters) {
    const auto* all = filter.negated ? nullptr : std::get_if<Filter::AllOf>(&filter.test);
    const auto days = days_allowed(filter, mart, today);
    const auto known = std::ranges::find_if(merged, [&](Filter& earlier) {
      const Filter::During* bounds = bounds_in(earlier);
      return days && bounds && bounds->field == days->field && !is_empty(overlap(bounds->period, days->period));
    });
    if (all && std::ranges::any_of(all->filters, is_bound)) {
      add_merged(all->filters, merged, mart, today);
    } else if (known != merged.end()) {
      bounds_in(*known)->period = overlap(bounds_in(*known)->period, days->period);
    } else {
      merged.push_back(days ? Filter{*days} : filter);
    }
  }
}

std::vector<Filter> with_merged_bounds(const std::vector<Filter>& filters, const mart::Mart& mart, Date today) {
  std::vector<Filter> merged;
  add_merged(filters, merged, mart, today);
  return merged;
}

// Whether the question's period would be a plain filter on this date, for every figure.
bool period_follows(BoundQuestion& question, const Field& date, const mart::Mart& mart) {
  const auto by_it = [&](const MeasuredRows& rows) {
    return rows.time && date == Field{*rows.time} && (rows.chosen || !starts_validity(rows.time, mart));
  };
  const auto by_another = [&](const Group& group) {
    const Group plain = plain_group(group);
    return plain.field && plain.field != date && step_of(plain, mart);
  };
  const auto has_cohorts = [](const mart::Metric* metric) {
    const auto* retention = std::get_if<mart::Retention>(&metric->over_time);
    return retention && retention->cohort;
  };
  const std::vector<MeasuredRows> measured = rows_measured(question, mart);
  bool follows = !measured.empty() && std::ranges::all_of(measured, by_it);
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    const auto* steps = std::get_if<Measure::PerGroup>(&measure.kind);
    const bool only_groups = steps && !steps->of && steps->having.empty();
    follows = follows && !measure.period && !only_groups && std::ranges::none_of(scope.groups, by_another) &&
              std::ranges::none_of(metrics_in(measure, mart), has_cohorts);
  });
  return follows;
}

}  // namespace

void merge_date_bounds(BoundQuestion& question, const mart::Mart& mart, Date today) {
  if (question.listing) return;
  question.filters = with_merged_bounds(question.filters, mart, today);
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) {
    measure.filters = with_merged_bounds(measure.filters, mart, today);
  });
}

void take_period_from_filter(BoundQuestion& question, const mart::Mart& mart) {
  if (question.listing) return;
  for (auto filter = question.filters.begin(); filter != question.filters.end(); ++filter) {
    const Filter::During* bounds = bounds_in(*filter);
    if (!bounds || !period_follows(question, bounds->field, mart)) continue;
    const Period period = overlap(question.period.value_or(Period{}), bounds->period);
    if (is_empty(period)) continue;
    question.period = period;
    question.filters.erase(filter);
    return;
  }
}

std::vector<Filter> filters_besides_period(const std::vector<Filter>& asked, const BoundQuestion& meant,
                                           const mart::Mart& mart, Date today) {
  if (meant.listing || !meant.period) return asked;
  std::vector<Filter> merged = with_merged_bounds(asked, mart, today);
  const auto was_taken = [&](const Filter& filter) {
    return !filter.negated && std::holds_alternative<Filter::During>(filter.test) &&
           !std::ranges::contains(meant.filters, filter);
  };
  return std::erase_if(merged, was_taken) > 0 ? merged : asked;
}

Period overlap(const Period& one, const Period& other) {
  return {std::max(one.start, other.start),
          one.end && other.end ? std::min(one.end, other.end) : std::max(one.end, other.end)};
}

}  // namespace martlet::metrics
