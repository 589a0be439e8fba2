// Plans earlier, running, rolling and to-date figures, and moves the period so that they find their rows.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "metrics/lower/conditions.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/planner.h"
#include "metrics/time/validity.h"
#include "metrics/time/windows.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

constexpr int most_steps = 10'000;

// How far back a step goes along a grain; nothing if it would not land on the start of a group.
std::optional<Duration> step_along(TimeGrain grain, TimeGrain step) {
  const Duration own = length_of(grain);
  const Duration length = length_of(step);
  if (is_cyclic(step)) return std::nullopt;
  if (grain == TimeGrain::day) return length;
  if (grain == TimeGrain::week && length.months == 12) return Duration{.days = 52 * 7};
  if (grain == TimeGrain::week) return step == grain ? std::optional(length) : std::nullopt;
  return length.months != 0 && length.months % own.months == 0 ? std::optional(length) : std::nullopt;
}

}  // namespace

Calculation Planner::expand(const Measure::Previous& previous, Setting setting) {
  if (!is_step_count(previous.steps)) return expand(previous.of, setting);
  setting.suffix += " before";
  const auto along = single_time_group();
  if (!along || !std::ranges::contains(setting.by, *along)) return expand_earlier_period(previous, std::move(setting));
  // The groups are those that have rows now, even if only the earlier figure is asked for.
  Setting now = setting;
  now.suffix.clear();
  now.window.reset();
  if (setting.back == Duration{}) expand(previous.of, now);
  const TimeGrain grain = *step_of(plan_.groups[*along].group, mart_);
  const TimeGrain step = previous.step.value_or(grain);
  const Duration back = step_along(grain, step).value_or(Duration{});
  setting.back = {setting.back.months + back.months * previous.steps, setting.back.days + back.days * previous.steps};
  if (back == Duration{} || (setting.back.months != 0 && setting.back.days != 0)) {
    job_.refuse(cat("no ", name_of(grain), " begins exactly one ", name_of(step), " before another"));
  }
  job_.note(Topic::measure, cat("each ", name_of(grain), " is compared with the whole ", name_of(grain),
                                previous.steps > 1 ? cat(' ', previous.steps, ' ', name_of(step), 's')
                                : step == grain    ? ""
                                                   : cat(" one ", name_of(step)),
                                " before it"));
  return expand(previous.of, setting);
}

Calculation Planner::expand_earlier_period(const Measure::Previous& previous, Setting setting) {
  if (!previous.step || !setting.period) {
    job_.refuse("an earlier figure needs a time group, or a period and a step");
    return expand(previous.of, setting);
  }
  const auto earlier = [&](Date date) { return stepped(date, *previous.step, -previous.steps); };
  setting.period = {setting.period->start.transform(earlier), setting.period->end.transform(earlier)};
  return expand(previous.of, setting);
}

Calculation Planner::expand(const Measure::RunningTotal& running, const Setting& setting) {
  const auto along = single_time_group();
  Calculation operand = expand(running.of, setting);
  std::vector<std::size_t> within = setting.by;
  if (!along || std::erase(within, *along) == 0) {
    job_.refuse("a running total needs a time group");
    return operand;
  }
  if (adding_of(job_, plan_, operand, within) != Adding::exactly) {
    job_.refuse("a running total needs a figure that adds up over time");
  }
  return {Calculation::Running{*along}, {std::move(operand)}};
}

bool Planner::is_step_count(int steps) {
  if (steps < 1 || steps > most_steps) job_.refuse(cat("a number of steps must be from 1 to ", most_steps));
  return steps >= 1 && steps <= most_steps;
}

// The day after the last that has come, or after the period's last if that is earlier.
Date Planner::end_so_far(const std::optional<Period>& period) const {
  const Date tomorrow = job_.today.plus_days(1);
  if (!period || !period->end) return tomorrow;
  return period->start > job_.today ? *period->end : std::min(*period->end, tomorrow);
}

// One for the query's time group, if the figure goes by it.
std::optional<Window> Planner::window_for(const Setting& setting) {
  const auto along = single_time_group();
  if (!along || !std::ranges::contains(setting.by, *along)) return std::nullopt;
  return Window{*along, *step_of(plan_.groups[*along].group, mart_)};
}

Calculation Planner::expand(const Measure::Rolling& rolling, Setting setting) {
  std::optional<Window> window = window_for(setting);
  if (!is_step_count(rolling.steps)) return expand(rolling.of, setting);
  if (rolling.step ? is_cyclic(*rolling.step) : !window) {
    job_.refuse("a rolling figure needs a time group, or a step such as a day or a month");
    return expand(rolling.of, setting);
  }
  const Date end = end_so_far(setting.period);
  const TimeGrain step = rolling.step ? *rolling.step : window->grain;
  if (!window) {
    setting.period = {stepped(start_of(end.plus_days(-1), step, mart_), step, 1 - rolling.steps), end};
    if (!rolling.function) return expand(rolling.of, setting);
    setting.every_step = true;
    return expand(Measure::PerGroup{*rolling.function, rolling.of, {{.grain = step}}}, setting);
  }
  window->length = {length_of(step).months * rolling.steps, length_of(step).days * rolling.steps};
  const bool fits = step == window->grain || step == TimeGrain::day ||
                    (step == TimeGrain::month && length_of(window->grain).months != 0);
  if (fits) window->unit = step;
  if (step == TimeGrain::day && step != window->grain) window->cutoff = end;
  if (rolling.function && !fits)
    job_.refuse(cat("a ", name_of(window->grain), " is not made of whole ", name_of(step), 's'));
  return expand_window(rolling.of, *window, rolling.function, std::move(setting));
}

Calculation Planner::expand(const Measure::ToDate& so_far, Setting setting) {
  if (so_far.grain && is_cyclic(*so_far.grain)) job_.refuse(cat("a ", name_of(*so_far.grain), " has no first day"));
  std::optional<Window> window = window_for(setting);
  if (!window) {
    const Date end = end_so_far(setting.period);
    setting.period = {
        so_far.grain.transform([&](TimeGrain grain) { return start_of(end.plus_days(-1), grain, mart_); }), end};
    return expand(so_far.of, setting);
  }
  window->since = so_far.grain;
  if (!so_far.grain || so_far.grain == window->grain) {
    window->unit = window->grain;
  } else if (length_of(*so_far.grain).months != 0 && length_of(window->grain).months != 0) {
    window->unit = TimeGrain::month;
  }
  return expand_window(so_far.of, *window, std::nullopt, std::move(setting));
}

Calculation Planner::expand_window(const MeasurePointer& of, const Window& window, std::optional<Function> function,
                                   Setting setting) {
  if (!of || setting.window) {
    job_.refuse("a rolling or to-date figure needs a measure that is not itself one");
    return expand(of, setting);
  }
  // The groups are those that have rows now.
  Setting now = setting;
  now.back = {};
  Calculation plain = expand(of, now);
  setting.suffix += window.length ? " rolling" : " to date";
  std::vector<std::size_t> others = setting.by;
  std::erase(others, window.along);
  if (function.value_or(Function::sum) == Function::sum && reads_levels_across(job_, plan_, plain, others))
    job_.refuse("a level cannot be added up across dates: ask for its average, or for the level itself");
  if (function == Function::count || function == Function::count_distinct || function == Function::percentile)
    job_.refuse(cat("there is no rolling ", name_of(*function), " of figures"));
  // What adds up is aggregated for each unit first, so that a row is not read once for every window.
  if (!function && adding_of(job_, plan_, plain, others) == Adding::exactly) function = Function::sum;
  if (!function) {
    setting.window = window;
    return expand(of, setting);
  }
  auto inner = std::make_shared<Plan>(Plan{.lifting = plan_.lifting, .names = plan_.names});
  for (const std::size_t group : setting.by) {
    inner->groups.push_back(plan_.groups[group]);
    if (group == window.along) inner->groups.back().group.grain = window.unit;
  }
  Setting within = setting;
  within.by = first_indexes(inner->groups.size());
  within.back = {};
  // A filter on the figure's own date bounds the steps as the period does.
  const auto time = setting.time || plan_.groups[window.along].group.field || plan_.figures.empty()
                        ? setting.time
                        : plan_.figures.back().time;
  if (setting.back != Duration{}) reach_back(within.filters, within.period, setting.back, time);
  // Any other function must know when the rows begin, so as to take no zeros from before then.
  reach_into(within.filters, within.period, function == Function::sum ? window : Window{window.along, window.grain},
             time);
  Planner(job_, *inner).add(*of, within);
  if (inner->figures.empty()) return plain;
  plan_.figures.push_back({.name = snake_case(display_name(*of, mart_) + setting.suffix),
                           .function = function,
                           .inner = std::move(inner),
                           .by = setting.by,
                           .back = setting.back,
                           .window = window});
  return {Calculation::Read{plan_.figures.size() - 1}};
}

std::optional<std::size_t> Planner::single_time_group() {
  const auto timed = [&](const Grouping& grouping) { return step_of(grouping.group, mart_).has_value(); };
  if (std::ranges::count_if(plan_.groups, timed) > 1) job_.refuse("time cannot run along two groups at once");
  return plan_.time_group(mart_);
}

// Moves bounds on the time group's column, so that they take in the whole of each earlier group.
void Planner::reach_back(std::vector<Filter>& filters, std::optional<Period>& period, Duration back,
                         std::optional<mart::ColumnId> time) const {
  const Group& group = plan_.groups[*plan_.time_group(mart_)].group;
  const TimeGrain grain = *step_of(group, mart_);
  const auto earlier = [&](Date date) { return stepped(start_of(date, grain, mart_), back, -1); };
  move_bounds(filters, period, group, time, [&](Period& days) {
    days = {days.start.transform(earlier),
            days.end.transform([&](Date end) { return stepped(earlier(end.plus_days(-1)), grain, 1); })};
  });
}

// The same, so that they take in the whole of the first step's window.
void Planner::reach_into(std::vector<Filter>& filters, std::optional<Period>& period, const Window& window,
                         std::optional<mart::ColumnId> time) const {
  move_bounds(filters, period, plan_.groups[window.along].group, time, [&](Period& days) {
    days.start = days.start.and_then([&](Date start) { return earliest_read(window, start, mart_); });
  });
}

void Planner::move_bounds(std::vector<Filter>& filters, std::optional<Period>& period, const Group& group,
                          std::optional<mart::ColumnId> time, sql::Callback<void(Period&)> move) {
  const std::optional<Field> own = time.transform([](mart::ColumnId column) { return Field{column}; });
  const std::optional<Field> along = group.field ? group.field : own;
  if (period && (!own || along == own)) move(*period);
  for (Filter& filter : filters) {
    auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
    if (during && during->field == along) move(during->period);
  }
}

}  // namespace martlet::metrics
