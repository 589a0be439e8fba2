// Lists each step's window, and joins rows or figures to the windows that hold them.
#include "metrics/windows.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/amounts.h"
#include "metrics/exports.h"
#include "metrics/formulas.h"
#include "metrics/spelling.h"
#include "metrics/statistics.h"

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

Windows windows_of(Job& job, const Figure& figure, const Grid& groups) {
  const Window& window = *figure.window;
  Windows windows{.step = step_read(figure, groups, job.dialect), .open = !window.length && !window.since};
  windows.next = moved(windows.step, length_of(window.grain), 1, job.dialect);
  if (window.cutoff) {
    const Sql cutoff = date_literal(stepped(*window.cutoff, figure.back, -1), job.dialect);
    windows.next.text =
        cat("CASE WHEN ", all_of({compared(windows.step, "<", cutoff), compared(windows.next, ">", cutoff)}).text,
            " THEN ", cutoff.text, " ELSE ", windows.next.text, " END");
  }
  if (window.length) windows.first = moved(windows.next, *window.length, -1, job.dialect);
  if (window.since)
    windows.first = truncated(moved(windows.next, {.days = 1}, -1, job.dialect), *window.since, job.mart);

  Exports exports(job,
                  {.distinct = true, .from = {groups.select.from.front()}, .where = {null_test(windows.step, false)}},
                  "windows");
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
  job.add_cte(series, date_series(start, last, length_of(unit), series, "unit", job.dialect),
              job.dialect == Dialect::sqlite);
  WindowUnits units{.step = windows.step, .unit = {series + ".unit", Binding::atom, Type::date, false}};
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
  const Date step = start_of(date, window.grain, mart);
  if (window.length) return stepped(window.cutoff ? step : stepped(step, window.grain, 1), *window.length, -1);
  return window.since.transform([&](TimeGrain since) { return start_of(step, since, mart); });
}

Sql join_windows(Rows& rows, const Sql& time, const Figure& figure, const Grid& groups) {
  Job& job = rows.job();
  const Windows windows = windows_of(job, figure, groups);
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

Source across_units(Job& job, const Plan& plan, const Figure& figure, const Grid& units, const Grid& groups) {
  const Windows windows = windows_of(job, figure, groups);
  const std::string& inner = units.select.from.front();
  const std::size_t along = std::ranges::find(figure.by, figure.window->along) - figure.by.begin();
  const Sql& unit = units.groups[along].front();
  Source source = Source::shaped_like(figure, plan, figure.name);
  Sql value = units.values.front();
  Sql step = windows.step;
  // A unit with no rows has a count or a sum of zero, once the rows have begun.
  const bool with_zeros =
      figure.function != Function::sum && is_zero_without_rows(*figure.inner, figure.inner->calculations.front());
  if (with_zeros) {
    const WindowUnits every = units_of(job, windows, figure.window->unit, lowest_of(unit, inner));
    std::vector<Sql> matches{compared(unit, "=", every.unit)};
    for (std::size_t i = 0; i < figure.by.size(); ++i) {
      for (std::size_t key = 0; i != along && key < plan.groups[figure.by[i]].key_count; ++key)
        matches.push_back(same_or_both_null(units.groups[i][key], groups.groups[figure.by[i]][key], job.dialect));
    }
    source.select.from = {
        groups.select.from.front(),
        join_clause("JOIN " + every.cte, {compared(every.step, "=", step_read(figure, groups, job.dialect))}),
        join_clause("LEFT JOIN " + inner, matches)};
    value.nullable = true;
    value = zero_for_null(value);
    step = every.step;
  } else {
    source.select.from = {windows.cte, join_clause("JOIN " + inner, windows.holding(unit))};
  }
  for (std::size_t i = 0; i < figure.by.size(); ++i) {
    std::vector<Sql> keys = with_zeros ? groups.groups[figure.by[i]] : units.groups[i];
    keys.resize(plan.groups[figure.by[i]].key_count);
    source.group_by(figure.by[i], i == along ? std::vector{step} : keys);
  }
  source.values = {aggregated(*figure.function, value, "", job.dialect)};
  return source;
}

}  // namespace martlet::metrics
