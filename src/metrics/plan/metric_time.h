// Offset, cumulative, conversion and retention metrics, as figures of a plan.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

// `metric` must have an `over_time`.
Calculation expand_over_time(Job& job, Plan& plan, mart::MetricId metric, Setting setting);

// One use of such a metric, which its kinds share.
struct MetricUse {
  Job& job;
  Plan& plan;
  mart::MetricId id = 0;
  const mart::Metric& metric;
  Setting setting;                   // under it, the metric expands to its plain definition
  std::optional<std::size_t> along;  // the group that runs along the metric's own time

  [[nodiscard]] Measure definition() const { return {Measure::Named{id}}; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] TimeGrain grain() const;  // of `along`
  // The period up to today, moved back if the figure is an earlier one. It always has an end.
  [[nodiscard]] Period period_so_far() const;
  Calculation read(Figure figure) const;  // adds it, with the setting's groups and step back
  Calculation refused(std::string_view why) const;
  Calculation needs_period() const;
};

Duration length_of(mart::Interval interval);
// How far an interval goes back in whole steps of a grain; nothing if it ends inside one.
std::optional<Duration> in_whole_steps(mart::Interval interval, TimeGrain grain);
Field cohort_start_field(const mart::CohortStart& start, mart::TableId measured, const mart::Mart& mart);
Field age_field(const mart::Dimension& dimension, const mart::Mart& mart);

Calculation expand_offset(const MetricUse& use, const mart::Offset& offset);
Calculation expand_cumulative(const MetricUse& use, const mart::Cumulative& cumulative);
Calculation expand_conversion(const MetricUse& use, const mart::Conversion& conversion);
Calculation expand_retention(const MetricUse& use, const mart::Retention& retention);
Calculation expand_cohorts(const MetricUse& use, const mart::Retention& retention);

}  // namespace martlet::metrics
