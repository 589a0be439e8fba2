// Lists each step's window, and joins rows or figures to the windows that hold them.
#include "metrics/time/windows.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/plan/amounts.h"
#include "metrics/text/exports.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "query/describe/names.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

// A CTE with a row for each step. Its window is the days from `first` up to, and without, `next`.
struct Windows {
  std::string cte;
  Sql step;
  Sql first;
  Sql next;
  bool open = false;  // it has no first day

  [[nodiscard]] std::vector<Sql> holding(const Sql& day) const {
    if (open) return {compared(day, "<", next)};
    return {compared(day, ">=", first), compared(day, "<", next)};
  }
};

Sql step_read(const Figure& figure, const Grid& groups, Dialect dialect) {
  const Sql& step = groups.groups[figure.window->along].front();
  return figure.back == Duration{} ? step : moved(step, figure.back, -1, dialect);
}

StepList steps_of(Job& job, const Figure& figure, const Grid* groups, const Grid* units) {
  const Window& window = *figure.window;
  if (!window.steps) return {groups->select.from.front(), step_read(figure, *groups, job.dialect)};
  if (units) {
    const auto along = std::ranges::find(figure.by, window.along) - figure.by.begin();
    return list_steps(job, window.grain, *window.steps, units->select, units->groups[along].front());
  }
  Rows rows(job, figure.time->table);
  const Sql time = rows.column(0, figure.time->column);
  Select select;
  rows.fill(select);
  return list_steps(job, window.grain, *window.steps, std::move(select), time);
}

// A window of one day is moved by its last day, so that it still ends a month; any other by both of its bounds.
void shift_back(Windows& windows, const Window& window, Dialect dialect) {
  if (window.grain == TimeGrain::day) {
    windows.first = moved(windows.step, window.shift, -1, dialect);
    windows.next = moved(windows.first, {.days = 1}, 1, dialect);
    return;
  }
  windows.next = moved(windows.next, window.shift, -1, dialect);
  windows.first =
      window.length ? moved(windows.next, *window.length, -1, dialect) : moved(windows.step, window.shift, -1, dialect);
}

Windows windows_of(Job& job, const Figure& figure, const StepList& steps) {
  const Window& window = *figure.window;
  Windows windows{.step = steps.step, .open = !window.length && !window.since};
  windows.next = moved(windows.step, length_of(window.grain), 1, job.dialect);
  if (window.opening) {
    windows.next = moved(truncated(windows.step, *window.opening, job.mart), {.days = 1}, 1, job.dialect);
  } else if (window.cutoff && window.grain != TimeGrain::day) {
    const Sql cutoff =
        date_literal(window.steps ? *window.cutoff : stepped(*window.cutoff, figure.back, -1), job.dialect);
    windows.next.text =
        cat("CASE WHEN ", all_of({compared(windows.step, "<", cutoff), compared(windows.next, ">", cutoff)}).text,
            " THEN ", cutoff.text, " ELSE ", windows.next.text, " END");
  }
  if (window.length) windows.first = moved(windows.next, *window.length, -1, job.dialect);
  if (window.since)
    windows.first = truncated(moved(windows.next, {.days = 1}, -1, job.dialect), *window.since, job.mart);
  if (window.shift != Duration{}) shift_back(windows, window, job.dialect);

  Select select{.distinct = !window.steps, .from = {steps.cte}};
  if (!window.steps) select.where = {null_test(windows.step, false)};
  Exports exports(job, std::move(select), "windows");
  exports.value(windows.step, "step");
  if (!windows.open) exports.value(windows.first, "first_day");
  exports.value(windows.next, "next_day");
  windows.cte = exports.finish().from.front();
  return windows;
}

// A CTE with a row for each step and each unit of time in its window, from `start` on.
struct WindowUnits {
  std::string cte;
  Sql step;
  Sql unit;
};

WindowUnits units_of(Job& job, const Windows& windows, TimeGrain unit, const Sql& start) {
  const std::string series = job.cte_name("every_unit");
  const Sql last =
      moved({cat("(SELECT max(", windows.next.text, ") FROM ", windows.cte, ')')}, length_of(unit), -1, job.dialect);
  job.add_cte(series, job.dialect->spelling.date_series({start, last, length_of(unit), series, "unit"}),
              job.dialect->spelling.recursive_series);
  WindowUnits units{.step = windows.step, .unit = {series + ".unit", Precedence::atom, Type::date, false}};
  Exports exports(job, {.from = {windows.cte, join_clause("JOIN " + series, windows.holding(units.unit))}},
                  "window_units");
  exports.value(units.step, "step");
  exports.value(units.unit, "unit");
  units.cte = exports.finish().from.front();
  return units;
}

Sql lowest_of(const Sql& column, const std::string& cte) {
  return {cat("(SELECT min(", column.text, ") FROM ", cte, ')')};
}

}  // namespace

std::optional<Date> earliest_read(const Window& window, Date date, const mart::Mart& mart) {
  const Date step = start_of(start_of(date, window.grain, mart), window.opening.value_or(TimeGrain::day), mart);
  const auto first = window.length
                         ? stepped(window.cutoff ? step : stepped(step, window.grain, 1), *window.length, -1)
                         : window.since.transform([&](TimeGrain since) { return start_of(step, since, mart); });
  return first.transform([&](Date day) { return stepped(day, window.shift, -1); });
}

StepList list_steps(Job& job, TimeGrain grain, const Period& period, Select rows, const Sql& time) {
  constexpr int most_listed = 10'000;  // what Trino's sequence() allows
  const Date last_day = start_of(period.end->plus_days(-1), grain, job.mart);
  const Sql last = date_literal(last_day, job.dialect);
  Sql first;
  if (period.start) {
    if (stepped(*period.start, grain, most_listed) <= last_day)
      job.refuse(cat("a period must have from 1 to ", most_listed, " steps to list them all"));
    first = date_literal(start_of(*period.start, grain, job.mart), job.dialect);
  } else {
    // Trino's sequence() fails if it starts after its end.
    const Sql earliest = truncated(aggregated(Function::minimum, time, "", job.dialect), grain, job.mart);
    rows.items = {{{cat("CASE WHEN ", compared(earliest, "<", last).text, " THEN ", earliest.text, " ELSE ", last.text,
                        " END")}}};
    first = {bracketed(text_of(rows, job.dialect)), Precedence::atom, Type::date, false};
  }
  const std::string cte = job.cte_name(cat("each_", snake_case(name_of(grain))));
  job.add_cte(cte, job.dialect->spelling.date_series({first, last, length_of(grain), cte, "first_day"}),
              job.dialect->spelling.recursive_series);
  return {cte, {cte + ".first_day", Precedence::atom, Type::date, false}};
}

Sql join_windows(Rows& rows, const Sql& time, const Figure& figure, const Grid* groups) {
  Job& job = rows.job();
  const Windows windows = windows_of(job, figure, steps_of(job, figure, groups, nullptr));
  const Sql unit = truncated(time, figure.window->unit, job.mart);
  if (!figure.window->length) {
    rows.join_last(windows.cte, windows.holding(unit));
    return windows.step;
  }
  // A rolling window holds few of the rows, which an equality finds without trying every pair.
  const WindowUnits units = units_of(job, windows, figure.window->unit, lowest_of(windows.first, windows.cte));
  rows.join_last(units.cte, {compared(units.unit, "=", unit)});
  return units.step;
}

Source across_units(Job& job, const Plan& plan, const Figure& figure, const Grid& units, const Grid* groups) {
  const Windows windows = windows_of(job, figure, steps_of(job, figure, groups, &units));
  const std::string& inner = units.select.from.front();
  const std::size_t along = std::ranges::find(figure.by, figure.window->along) - figure.by.begin();
  const Sql& unit = units.groups[along].front();
  Source source = Source::shaped_like(figure, plan, figure.name);
  Sql value = units.values.front();
  Sql step = windows.step;
  // A unit with no rows has a count or a sum of zero, once the rows have begun.
  const bool with_zeros = figure.needs_groups() && figure.function != Function::sum &&
                          is_zero_without_rows(*figure.inner, figure.inner->calculations.front());
  if (with_zeros) {
    const WindowUnits every = units_of(job, windows, figure.window->unit, lowest_of(unit, inner));
    std::vector<Sql> matches{compared(unit, "=", every.unit)};
    for (std::size_t i = 0; i < figure.by.size(); ++i) {
      for (std::size_t key = 0; i != along && key < plan.groups[figure.by[i]].key_count; ++key)
        matches.push_back(
            job.dialect->spelling.same_or_both_null(units.groups[i][key], groups->groups[figure.by[i]][key]));
    }
    source.select.from = {
        groups->select.from.front(),
        join_clause("JOIN " + every.cte, {compared(every.step, "=", step_read(figure, *groups, job.dialect))}),
        join_clause("LEFT JOIN " + inner, matches)};
    value.nullable = true;
    value = zero_for_null(value);
    step = every.step;
  } else {
    source.select.from = {windows.cte, join_clause("JOIN " + inner, windows.holding(unit))};
  }
  for (std::size_t i = 0; i < figure.by.size(); ++i) {
    std::vector<Sql> keys = with_zeros ? groups->groups[figure.by[i]] : units.groups[i];
    if (!source.makes_groups) keys.resize(plan.groups[figure.by[i]].key_count);
    source.group_by(figure.by[i], i == along ? std::vector{step} : keys);
  }
  source.values = {aggregated(*figure.function, value, "", job.dialect)};
  return source;
}

}  // namespace martlet::metrics
