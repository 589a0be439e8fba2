// Takes measures apart into a plan's figures and calculations. Only plan.cpp and plan_time.cpp use it.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "metrics/plan/plan.h"
#include "sql/walk.h"

namespace martlet::metrics {

class Planner {
 public:
  Planner(Job& job, Plan& plan) : job_(job), mart_(job.mart), plan_(plan) {}
  std::size_t add(const Measure& measure, const Setting& setting);
  void add(const Threshold& threshold, const Setting& setting);
  Calculation expand(const Measure& measure, Setting setting);

 private:
  Calculation expand(const MeasurePointer& measure, const Setting& setting);
  Calculation expand(const Measure::Named& named, const Setting& setting);
  Calculation expand(const Measure::Aggregate& aggregate, const Setting& setting);
  double checked_percent(double percent);
  Calculation expand(const Measure::Rate& rate, Setting setting);
  Calculation expand(const Measure::Correlation& pair, const Setting& setting);
  Calculation expand(const Measure::Constant& constant, const Setting& setting);
  Calculation expand(const Measure::Rounded& rounded, const Setting& setting);
  Calculation expand(const Measure::Rank& rank, const Setting& setting);
  Calculation expand(const Measure::Arithmetic& arithmetic, const Setting& setting);
  Calculation expand(const Measure::ShareOfTotal& share, const Setting& setting);
  Calculation expand(const Measure::PerGroup& steps, const Setting& setting);
  Calculation read(Figure figure, const Setting& setting);

  // Figures that read other times than their own, in plan_time.cpp.
  Calculation expand(const Measure::Previous& previous, Setting setting);
  Calculation expand_earlier_period(const Measure::Previous& previous, Setting setting);
  Calculation expand(const Measure::RunningTotal& running, const Setting& setting);
  bool is_step_count(int steps);
  [[nodiscard]] Date end_so_far(const std::optional<Period>& period) const;
  std::optional<Window> window_for(const Setting& setting);
  Calculation expand(const Measure::Rolling& rolling, Setting setting);
  Calculation expand(const Measure::ToDate& so_far, Setting setting);
  Calculation expand_window(const MeasurePointer& of, const Window& window, std::optional<Function> function,
                            Setting setting);
  std::optional<std::size_t> single_time_group();
  void reach_back(std::vector<Filter>& filters, std::optional<Period>& period, Duration back,
                  std::optional<mart::ColumnId> time = std::nullopt) const;
  void reach_into(std::vector<Filter>& filters, std::optional<Period>& period, const Window& window,
                  std::optional<mart::ColumnId> time) const;
  static void move_bounds(std::vector<Filter>& filters, std::optional<Period>& period, const Group& group,
                          std::optional<mart::ColumnId> time, sql::Callback<void(Period&)> move);

  Job& job_;
  const mart::Mart& mart_;
  Plan& plan_;
};

}  // namespace martlet::metrics
