// Counts the steps by date arithmetic, so that none has to be listed.
#include "metrics/time/step_averages.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/conditions.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/date_filters.h"
#include "metrics/plan/table_filters.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/grains.h"
#include "metrics/time/stocks.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

// A table with no row in this many days has stopped being filled, and is not merely quiet.
constexpr int days_until_ended = 90;

// The days whose steps an average takes in, before they are clipped to the data.
struct Run {
  mart::ColumnId date;
  Period period;
  bool skips_today = false;  // the step that holds today is left out
  bool operator==(const Run&) const = default;
};

bool drops_zeros(Job& job, const Plan& inner) {
  const auto is_flow = [&](const Figure& figure) {
    return figure.inner || (!figure.following && stock_of(job, inner, figure) == mart::Stock::none);
  };
  return !inner.include_empty && inner.thresholds.empty() && is_zero_without_rows(inner, inner.calculations.front()) &&
         std::ranges::all_of(inner.figures, is_flow);
}

bool reads_dates(const mart::Expression& expression, const mart::Mart& mart) {
  return std::ranges::any_of(expression.references,
                             [&](const auto& one) { return is_time(mart.column(one.column).type); });
}

bool reads_dates(const Field& field, mart::TableId table, const mart::Mart& mart) {
  return std::ranges::any_of(leaves_of(field), [&](const Field& leaf) {
    const auto* computed = std::get_if<Field::Computed>(&leaf.target);
    const auto column = column_of(leaf, mart);
    return follows_time(leaf, table, mart) || (column && is_time(mart.column(*column).type)) ||
           (computed && reads_dates(mart.dimensions[computed->dimension].sql, mart));
  });
}

// Whether a filter may rule out some steps, as "on weekends" does.
bool picks_dates(const Filter& filter, mart::TableId table, const mart::Mart& mart) {
  if (std::holds_alternative<Filter::IsNull>(filter.test)) return false;
  if (const auto* in = std::get_if<Filter::InSegment>(&filter.test))
    return reads_dates(mart.segments[in->segment].where, mart);
  return std::ranges::any_of(fields_of(filter, mart),
                             [&](const Field& field) { return reads_dates(field, table, mart); });
}

std::optional<Run> run_of(const Job& job, const Plan& inner, const Figure& figure, TimeGrain grain) {
  if (figure.inner || figure.window || figure.back != Duration{} || in_force_test(figure) ||
      (figure.metric && figure.metric->where && reads_dates(*figure.metric->where, job.mart)))
    return std::nullopt;
  const std::vector<Group> groups = inner.groups_of(figure);
  const std::optional<Field> date = groups.size() == inner.groups.size() ? groups.back().field : std::nullopt;
  const auto* column = date && !date->via ? std::get_if<mart::ColumnId>(&date->target) : nullptr;
  const auto picks_steps = [&](const Group& group) {
    return !group.field ||
           (group.field == date ? !step_of(group, job.mart) : reads_dates(*group.field, figure.table, job.mart));
  };
  if (!column || std::ranges::any_of(groups, picks_steps)) return std::nullopt;
  // Where each row is a day's reading, a day with none, such as a market's holiday, is no zero.
  const mart::Table& table = job.mart.tables[column->table];
  if (grain == TimeGrain::day && job.mart.column(*column).type == Type::date &&
      std::ranges::contains(table.key, column->column))
    return std::nullopt;
  Run run{*column};
  for (const Filter& filter : figure.filters) {
    const auto* during = std::get_if<Filter::During>(&filter.test);
    if (during && during->field == date && !filter.negated) {
      run.period = overlap(run.period, during->period);
    } else if (during && during->field == date && during->period == period_holding(job.today, grain, job.mart)) {
      run.skips_today = true;
    } else if (picks_dates(filter, figure.table, job.mart)) {
      return std::nullopt;
    }
  }
  return run;
}

Sql either(const Sql& test, const Sql& then, const Sql& otherwise) {
  return {cat("CASE WHEN ", test.text, " THEN ", then.text, " ELSE ", otherwise.text, " END"), Precedence::atom,
          then.type};
}
Sql later_of(const Sql& one, const Sql& other) { return either(compared(one, ">", other), one, other); }
Sql earlier_of(const Sql& one, const Sql& other) { return either(compared(one, "<", other), one, other); }

// A CTE of one row: the first and the last day that count.
std::string bounds_cte(Job& job, const Run& run, const Figure& figure) {
  const auto day = [&](Date date) { return date_literal(date, job.dialect); };
  Rows rows(job, run.date.table);
  std::vector<Filter> named = figure.filters;
  named.push_back({Filter::During{{run.date}}});
  TableFilters table_filters(rows, named, {});
  table_filters.add_with_parents(0);
  const bool took_notes = std::exchange(job.takes_notes, false);
  Select dates{.where = impose(rows, table_filters.conditions())};
  job.takes_notes = took_notes;
  const Sql time = truncated(first_day_of(rows.column(0, run.date.column), job.dialect), TimeGrain::day, job.mart);
  Sql first = aggregated(Function::minimum, time, "", job.dialect);
  Sql last = aggregated(Function::maximum, time, "", job.dialect);
  // A monthly table has no row for a month until that has been added up.
  if (!table_grain({run.date}, job.mart))
    last = either(all_of({compared(last, ">=", day(job.today.plus_days(-days_until_ended))),
                          compared(last, "<", day(job.today))}),
                  day(job.today), last);
  if (run.period.start) first = later_of(first, day(*run.period.start));
  if (run.period.end) last = earlier_of(last, day(run.period.end->plus_days(-1)));
  dates.items = {{first, "first_day"}, {last, "last_day"}};
  rows.fill(dates);
  std::string cte = job.cte_name("days_counted");
  job.add_cte(cte, text_of(dates, job.dialect));
  return cte;
}

// How many steps hold the days from `first` to `last`.
Sql steps_between(const Sql& first, const Sql& last, TimeGrain grain, const Job& job) {
  const Sql from = truncated(first, grain, job.mart);
  const Sql to = truncated(last, grain, job.mart);
  const Duration length = length_of(grain);
  const auto month_of = [&](const Sql& day) {
    return cat('(', time_part("year", day, job.dialect), " * 12 + ", time_part("month", day, job.dialect), ')');
  };
  const std::string apart = length.months == 0 ? job.dialect->spelling.days_apart(from, to).at(Precedence::atom)
                                               : cat('(', month_of(to), " - ", month_of(from), ')');
  const int size = length.months + length.days;
  return {cat(apart, size == 1 ? "" : cat(" / ", size, ".0"), " + 1"), Precedence::sum, Type::integer};
}

}  // namespace

std::optional<Sql> average_over_steps(Job& job, const Figure& figure, const Grid& inner, Select& select) {
  const Plan& plan = *figure.inner;
  const auto grain = step_of(plan.groups.back().group, job.mart);
  if (figure.function != Function::average || !grain || plan.groups.size() != figure.by.size() + 1 ||
      !drops_zeros(job, plan))
    return std::nullopt;
  const auto run = run_of(job, plan, plan.figures.front(), *grain);
  const auto differs = [&](const Figure& other) { return run_of(job, plan, other, *grain) != run; };
  if (!run || std::ranges::any_of(plan.figures, differs)) return std::nullopt;

  const std::string cte = bounds_cte(job, *run, plan.figures.front());
  select.from.push_back("CROSS JOIN " + cte);
  select.sole_table.reset();
  Sql first{cat("min(", cte, ".first_day)"), Precedence::atom, Type::date};
  Sql last{cat("min(", cte, ".last_day)"), Precedence::atom, Type::date};
  bool splits_weeks = false;
  // A daily average by month has the days of that month.
  for (std::size_t i = 0; i < figure.by.size(); ++i) {
    const auto around = step_of(plan.groups[i].group, job.mart);
    if (!around) continue;
    splits_weeks |= grain == TimeGrain::week && length_of(*around).months != 0;
    const Sql& start = inner.groups[i].front();
    first = later_of(first, start);
    last = earlier_of(last, moved(moved(start, length_of(*around), 1, job.dialect), {.days = 1}, -1, job.dialect));
  }
  Sql steps = steps_between(first, last, *grain, job);
  // The three days that a week has in a month are not one more week of that month.
  if (splits_weeks && !run->skips_today)
    steps = quotient(steps_between(first, last, TimeGrain::day, job), {"7"}, job.dialect);
  if (run->skips_today) {
    const Period running = period_holding(job.today, *grain, job.mart);
    const Sql holds_it = all_of({compared(first, "<", date_literal(*running.end, job.dialect)),
                                 compared(last, ">=", date_literal(*running.start, job.dialect))});
    steps.text += " - " + either(holds_it, {"1"}, {"0"}).text;
  }
  job.add_note(
      cat("A ", name_of(*grain), " with no rows counts as 0 in the average, from the first date with data on."));
  return quotient(aggregated(Function::sum, inner.values.front(), "", job.dialect), steps, job.dialect);
}

void note_empty_groups(Job& job, const Figure& figure) {
  const Plan& plan = *figure.inner;
  const bool averages = figure.function == Function::average || figure.function == Function::median ||
                        figure.function == Function::percentile || figure.function == Function::standard_deviation;
  if (!averages || !drops_zeros(job, plan)) return;
  std::vector<std::string> names;
  for (std::size_t i = figure.by.size(); i < plan.groups.size(); ++i)
    names.push_back(display_name(plan.groups[i].group, job.mart));
  job.add_note(cat("Any ", list_of(names, "and"), " with no rows is left out of the ", name_of(*figure.function),
                   ", and not counted as 0."));
}

}  // namespace martlet::metrics
