// Offset and cumulative metrics. With no time group they only move the period. With one they become windows that list
// their own steps, so that a step or a group has a figure even where it has no rows of its own.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/metric_time.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "metrics/time/windows.h"

namespace martlet::metrics {
namespace {

// Whether a metric's value for a period is its value on one day of it.
bool is_read_on_a_day(const mart::Metric& metric, const mart::Mart& mart) {
  if (std::holds_alternative<mart::Cumulative>(metric.over_time)) return true;
  if (const auto* retention = std::get_if<mart::Retention>(&metric.over_time))
    return retention->window && !retention->cohort;
  if (std::holds_alternative<mart::Conversion>(metric.over_time)) return false;
  const auto is_stock = [&](const auto& reference) { return mart.column(reference.column).stock != mart::Stock::none; };
  return std::visit(Overloaded{[&](const mart::Aggregation& rows) {
                                 return (starts_validity(rows.time, mart) && !rows.own_time) ||
                                        std::ranges::any_of(rows.sql.references, is_stock);
                               },
                               [&](const mart::Formula& formula) {
                                 return std::ranges::all_of(formula.operands, [&](const auto& operand) {
                                   return is_read_on_a_day(mart.metrics[operand.second], mart);
                                 });
                               }},
                    metric.definition);
}

Calculation over_period(const MetricUse& use, const Period& period) {
  Setting setting = use.setting;
  setting.period = period;
  setting.suffix += " " + use.metric.name;
  use.job.note(Topic::measure, cat(use.name(), " reads the rows ", describe(period)));
  return expand_measure(use.job, use.plan, use.definition(), setting);
}

Window window_of(const MetricUse& use) {
  const Period period = use.period_so_far();
  return {.along = *use.along, .grain = use.grain(), .cutoff = period.end, .steps = period};
}

// The figure's groups as a plan of their own, and the setting for a figure of that plan.
std::pair<std::shared_ptr<Plan>, Setting> inner_plan_of(const MetricUse& use, TimeGrain unit, const Period& period) {
  auto inner = std::make_shared<Plan>(Plan{.lifting = use.plan.lifting, .names = use.plan.names});
  for (const std::size_t group : use.setting.by) {
    inner->groups.push_back(use.plan.groups[group]);
    if (group == use.along) inner->groups.back().group.grain = unit;
  }
  Setting within = use.setting;
  within.by = first_indexes(inner->groups.size());
  within.back = {};
  within.period = inner->period = period;
  inner->filters = within.filters;
  return {std::move(inner), std::move(within)};
}

void add_calculation(Plan& plan, Calculation calculation) {
  plan.calculation_names.emplace_back("figure");
  plan.calculations.push_back(std::move(calculation));
}

// Works out the definition for each unit of time, and adds up those in each window, or takes the only one.
Calculation from_units(const MetricUse& use, const Window& window) {
  const Period& steps = *window.steps;
  const auto start = steps.start.and_then([&](Date date) { return earliest_read(window, date, use.job.mart); });
  const Date end =
      window.cutoff ? *steps.end : *period_holding(steps.end->plus_days(-1), window.grain, use.job.mart).end;
  const Date shifted = window.grain == TimeGrain::day ? stepped(end.plus_days(-1), window.shift, -1).plus_days(1)
                                                      : stepped(end, window.shift, -1);
  auto [inner, within] = inner_plan_of(use, window.unit, {start, shifted});
  add_calculation(*inner, expand_measure(use.job, *inner, use.definition(), within));
  const bool zero = is_zero_without_rows(*inner, inner->calculations.front()) &&
                    std::ranges::none_of(inner->figures, &Figure::unknown_if_empty);
  return use.read({.function = zero ? Function::sum : Function::maximum, .inner = std::move(inner), .window = window});
}

Calculation from_rows(const MetricUse& use, const Window& window) {
  Plan trial = use.plan;
  const Calculation plain = expand_measure(use.job, trial, use.definition(), use.setting);
  std::vector<std::size_t> others = use.setting.by;
  std::erase(others, window.along);
  if (reads_levels_across(use.job, trial, plain, others)) return use.refused("would add up a level across dates");
  if (adding_of(use.job, trial, plain, others) == Adding::exactly) return from_units(use, window);
  Setting setting = use.setting;
  setting.window = window;
  setting.suffix += " " + use.metric.name;
  return expand_measure(use.job, use.plan, use.definition(), setting);
}

Calculation on_first_day_of(const MetricUse& use, TimeGrain opening) {
  if (!use.along) {
    const Period period = use.period_so_far();
    const Date day = start_of(period.start.value_or(period.end->plus_days(-1)), opening, use.job.mart);
    return over_period(use, {day, day.plus_days(1)});
  }
  Window window = window_of(use);
  window.length = {.days = 1};
  window.opening = opening;
  return from_units(use, window);
}

Calculation earlier_by(const MetricUse& use, mart::Interval interval) {
  const bool on_a_day = is_read_on_a_day(use.metric, use.job.mart);
  const auto earlier = [&](Date date) { return stepped(date, length_of(interval), -1); };
  if (!use.along) {
    if (!use.setting.period && !on_a_day) return use.needs_period();
    Period period = use.period_so_far();
    if (!use.setting.period) period.start = use.job.today;
    if (period.start == period.end->plus_days(-1))
      return over_period(use, {earlier(*period.start), earlier(*period.start).plus_days(1)});
    return over_period(use, {period.start.transform(earlier), earlier(*period.end)});
  }
  Window window = window_of(use);
  const auto whole = in_whole_steps(interval, window.grain);
  window.shift = whole.value_or(length_of(interval));
  if (whole) {
    window.since = window.unit = window.grain;
    window.cutoff.reset();
    return from_units(use, window);
  }
  if (on_a_day) {
    window.length = {.days = 1};
    return from_units(use, window);
  }
  window.since = window.grain;
  return from_rows(use, window);
}

// A day whose window is empty counts as zero, so every day is listed.
Calculation averaged_over_days(const MetricUse& use, mart::Cumulative cumulative) {
  if (!use.along && !(use.setting.period && use.setting.period->start)) return use.needs_period();
  auto [inner, within] = inner_plan_of(use, TimeGrain::day, use.period_so_far());
  inner->include_empty = true;
  std::size_t days = std::ranges::find(use.setting.by, use.along) - use.setting.by.begin();
  if (!use.along) {
    inner->groups.push_back(grouping_of(use.job, {.grain = TimeGrain::day}, inner->names));
    within.by.push_back(days);
  }
  cumulative.period_agg = mart::PeriodAgg::last;
  add_calculation(*inner, expand_cumulative({use.job, *inner, use.id, use.metric, within, days}, cumulative));
  std::optional<Window> window;
  if (use.along) {
    window = window_of(use);
    window->since = window->grain;
  }
  return use.read({.function = Function::average, .inner = std::move(inner), .window = window});
}

}  // namespace

Calculation expand_offset(const MetricUse& use, const mart::Offset& offset) {
  return std::visit(Overloaded{[&](mart::Interval interval) { return earlier_by(use, interval); },
                               [&](mart::Grain grain) { return on_first_day_of(use, time_grain(grain)); }},
                    offset.back);
}

Calculation expand_cumulative(const MetricUse& use, const mart::Cumulative& cumulative) {
  if (cumulative.period_agg == mart::PeriodAgg::average && !(use.along && use.grain() == TimeGrain::day))
    return averaged_over_days(use, cumulative);
  Window window = use.along ? window_of(use) : Window{};
  std::visit(Overloaded{[](std::monostate) {}, [&](mart::Interval interval) { window.length = length_of(interval); },
                        [&](mart::Grain grain) { window.since = time_grain(grain); }},
             cumulative.window);
  const bool on_first_day = cumulative.period_agg == mart::PeriodAgg::first;
  if (!use.along) {
    const Period period = use.period_so_far();
    const Date last = on_first_day && period.start ? *period.start : period.end->plus_days(-1);
    return over_period(use, {earliest_read(window, last, use.job.mart), last.plus_days(1)});
  }
  if (on_first_day) window.opening = window.grain;
  const auto in_months = [](TimeGrain grain) { return query::length_of(grain).months != 0; };
  if (!on_first_day && !window.length && in_months(window.grain) && in_months(window.since.value_or(window.grain)))
    window.unit = TimeGrain::month;
  return from_rows(use, window);
}

}  // namespace martlet::metrics
