// Finds the time group and the period that a metric over time runs along, and hands it to its kind.
#include "metrics/plan/metric_time.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"

namespace martlet::metrics {
namespace {

// Naming the start of a validity range asks about the rows that began then, which is no reading date.
bool is_metric_time(const MetricUse& use, const Field& field) {
  const auto* retention = std::get_if<mart::Retention>(&use.metric.over_time);
  if (retention && retention->cohort) return false;
  if (use.setting.time) return field == Field{*use.setting.time};
  return std::ranges::all_of(mart::aggregations_in(use.metric, use.job.mart), [&](const mart::Aggregation* rows) {
    return field == Field{*rows->time} && (rows->own_time || !starts_validity(rows->time, use.job.mart));
  });
}

void take_period_from_filters(MetricUse& use) {
  std::erase_if(use.setting.filters, [&](const Filter& filter) {
    const auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
    if (!during || !is_metric_time(use, during->field)) return false;
    Period period = use.setting.period.value_or(Period{});
    period.start = std::max(period.start, during->period.start);
    if (const auto& end = during->period.end) period.end = std::min(period.end.value_or(*end), *end);
    use.setting.period = period;
    return true;
  });
  if (use.setting.period == Period{}) use.setting.period.reset();
}

// False if the metric's time is split in a way that it cannot follow.
bool find_time_group(MetricUse& use) {
  const auto* retention = std::get_if<mart::Retention>(&use.metric.over_time);
  // These two are dated by a start, which can be cut in any way.
  const bool of_starts =
      std::holds_alternative<mart::Conversion>(use.metric.over_time) || (retention && retention->cohort);
  for (const std::size_t index : use.setting.by) {
    const Group& group = use.plan.groups[index].group;
    if (group.field && !is_metric_time(use, *group.field)) continue;
    const bool stepped = step_of(group, use.job.mart).has_value();
    if ((!stepped || use.along) && !of_starts) return false;
    if (stepped && !use.along) use.along = index;
  }
  return true;
}

}  // namespace

Calculation expand_over_time(Job& job, Plan& plan, mart::MetricId metric, Setting setting) {
  MetricUse use{job, plan, metric, job.mart.metrics[metric], std::move(setting)};
  use.setting.plain = metric;
  take_period_from_filters(use);
  if (!find_time_group(use)) return use.refused("can be split along time only by one of day, week, month and the like");
  if (use.setting.window) return use.refused("cannot be taken over a rolling or to-date window");
  if (use.setting.back != Duration{} && use.along != plan.time_group(job.mart))
    return use.refused("can be compared with earlier figures only along its own time");
  if (const auto& period = use.setting.period; period && period->start && period->end && period->start >= period->end)
    return use.refused("needs a period that ends after it starts");
  return std::visit(Overloaded{[&](std::monostate) { return expand_measure(job, plan, use.definition(), use.setting); },
                               [&](const mart::Offset& offset) { return expand_offset(use, offset); },
                               [&](const mart::Cumulative& cumulative) { return expand_cumulative(use, cumulative); },
                               [&](const mart::Conversion& conversion) { return expand_conversion(use, conversion); },
                               [&](const mart::Retention& retention) {
                                 return retention.cohort ? expand_cohorts(use, retention)
                                                         : expand_retention(use, retention);
                               }},
                    use.metric.over_time);
}

std::string MetricUse::name() const { return metric.label.empty() ? plain_words(metric.name) : metric.label; }

TimeGrain MetricUse::grain() const { return *step_of(plan.groups[*along].group, job.mart); }

Period MetricUse::period_so_far() const {
  Period period = setting.period.value_or(Period{});
  const Date tomorrow = job.today.plus_days(1);
  if (period.start <= job.today) period.end = std::min(period.end.value_or(tomorrow), tomorrow);
  if (!period.end) period.end = period.start->plus_days(1);
  if (setting.back == Duration{}) return period;
  const auto earlier = [&](Date date) { return stepped(start_of(date, grain(), job.mart), setting.back, -1); };
  return {period.start.transform(earlier), stepped(earlier(period.end->plus_days(-1)), grain(), 1)};
}

Calculation MetricUse::read(Figure figure) const {
  figure.name = snake_case(metric.name + setting.suffix);
  figure.table = mart::aggregations_in(metric, job.mart).front()->table;
  figure.by = setting.by;
  figure.back = setting.back;
  plan.figures.push_back(std::move(figure));
  return {Calculation::Read{plan.figures.size() - 1}};
}

Calculation MetricUse::refused(std::string_view why) const {
  job.refuse(cat(name(), ' ', why));
  return expand_measure(job, plan, definition(), setting);
}

Calculation MetricUse::needs_period() const {
  job.obstruct({Obstacle::Kind::missing_period, name() + " needs a period"});
  return expand_measure(job, plan, definition(), setting);
}

Duration length_of(mart::Interval interval) {
  const Duration one = query::length_of(time_grain(interval.grain));
  return {one.months * interval.count, one.days * interval.count};
}

std::optional<Duration> in_whole_steps(mart::Interval interval, TimeGrain grain) {
  const Duration length = length_of(interval);
  const Duration step = query::length_of(grain);
  if (grain == TimeGrain::week && length.months != 0 && length.months % 12 == 0)
    return Duration{.days = length.months / 12 * 52 * 7};
  const bool whole = step.months == 0 ? length.months == 0 && length.days % step.days == 0
                                      : length.days == 0 && length.months % step.months == 0;
  return whole || grain == TimeGrain::day ? std::optional(length) : std::nullopt;
}

Field cohort_start_field(const mart::CohortStart& start, mart::TableId measured, const mart::Mart& mart) {
  if (start.column) return {*start.column};
  const std::optional<mart::ColumnId> time = mart.tables[measured].time;
  Measure first{.kind = Measure::Aggregate{Function::minimum, measured, Field{*time}}, .time = time};
  return derived({Derivation::FigureOf{start.entity, std::make_shared<const Measure>(std::move(first))}});
}

Field age_field(const mart::Dimension& dimension, const mart::Mart& mart) {
  // In the order of mart::Grain.
  constexpr TimeUnit units[] = {TimeUnit::day, TimeUnit::week, TimeUnit::month, TimeUnit::quarter, TimeUnit::year};
  const mart::Age& age = *dimension.age;
  const auto first_day = [&](Field time) {
    return derived({Derivation::StartOf{time_grain(age.grain), std::move(time)}});
  };
  return derived({Derivation::Elapsed{units[std::to_underlying(age.grain)],
                                      first_day(cohort_start_field(age.since, dimension.table, mart)),
                                      first_day({*mart.tables[dimension.table].time})}});
}

}  // namespace martlet::metrics
