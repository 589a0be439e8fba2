// Retention from one period to a later one. Groups and filters pick what was there at first; what an entity has later
// is read without them, so that moving to another group is not leaving.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/text/spelling.h"
#include "metrics/time/entity_figures.h"
#include "metrics/time/windows.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

struct ComparedPeriods {
  Period first;
  Period later;
  Duration back;  // between two steps of the time group
};

struct Retained : Following {
  Retained(const mart::Retention& definition, EntityPlan at_first, EntityPlan afterwards)
      : retention(definition), firsts(std::move(at_first)), laters(std::move(afterwards)) {}

  Source source(Job& job, const Plan& plan, const Figure& figure) const override {
    const EntityRows first = firsts.write(job, "at_first");
    Source source = Source::shaped_like(figure, plan, figure.name);
    source.select = {.from = {first.cte}, .where = {above_zero(first.value)}};
    for (const Sql& key : first.more) {
      if (key.nullable) source.select.where.push_back(null_test(key, false));
    }
    Sql step;
    if (along) {
      const Sql& earlier = first.groups[*along].front();
      const StepList steps =
          list_steps(job, *step_of(plan.groups[*along].group, job.mart), periods.later, {.from = {first.cte}}, earlier);
      step = steps.step;
      source.select.from.push_back(
          join_clause("JOIN " + steps.cte, {compared(moved(step, periods.back, -1, job.dialect), "=", earlier)}));
    }
    const auto join_entities = [&](const EntityRows& other, const Sql& on_step) {
      std::vector<Sql> matches = same_entity(other, first, retention.entity.size());
      matches.append_range(same_groups(job, plan, other, first, units));
      if (along) matches.push_back(compared(other.groups[*along].front(), "=", on_step));
      source.select.from.push_back(join_clause("LEFT JOIN " + other.cte, matches));
      return other.value;
    };
    RetainedAmounts amounts{first.value, first.value, join_entities(laters.write(job, "later_on"), step)};
    if (wholes)
      amounts.whole = join_entities(wholes->write(job, "whole_at_first"), along ? first.groups[*along].front() : step);
    for (const std::size_t group : figure.by)
      source.group_by(group, group == along ? std::vector{step} : first.groups[group]);
    source.values = {retention_value(retention, amounts, job.dialect)};
    return source;
  }

  const mart::Retention& retention;
  EntityPlan firsts;
  EntityPlan laters;
  std::optional<EntityPlan> wholes;  // where a group or a filter may pick a part of an entity's amount
  std::optional<std::size_t> along;
  std::vector<std::size_t> units;  // the groups by currency or the like, which hold at both times
  ComparedPeriods periods;
};

Period moved_back(const Period& period, Duration back) {
  const auto earlier = [&](Date date) { return stepped(date, back, -1); };
  const Date last = period.end->plus_days(-1);
  return {period.start.transform(earlier), period.end->day() == 1 ? earlier(*period.end) : earlier(last).plus_days(1)};
}

// Whole steps are compared, even where the period cuts through one.
ComparedPeriods periods_in_steps(const MetricUse& use, Duration back) {
  Period later = use.period_so_far();
  later.start = later.start.transform([&](Date start) { return start_of(start, use.grain(), use.job.mart); });
  later.end = period_holding(later.end->plus_days(-1), use.grain(), use.job.mart).end;
  return {moved_back(later, back), later, back};
}

ComparedPeriods periods_a_window_apart(const MetricUse& use, Duration window) {
  Period later = use.period_so_far();
  later.start = std::max(later.start, std::optional(stepped(*later.end, window, -1)));
  return {moved_back(later, window), later};
}

// The period as it was asked for, and one as long that ends where it starts.
ComparedPeriods periods_side_by_side(const MetricUse& use) {
  const Period later = use.period_so_far();
  const Date start = *later.start;
  const Date end = use.setting.period->end.value_or(*later.end);
  const Date last = end.plus_days(-1);
  const bool in_months = start.day() == 1 && (end.day() == 1 || last == use.job.today);
  const Duration length = in_months
                              ? Duration{.months = (last.year() - start.year()) * 12 + last.month() - start.month() + 1}
                              : Duration{.days = end.days - start.days};
  return {{stepped(start, length, -1), start}, later};
}

bool holds_a_currency(const Field& field, const mart::Mart& mart) {
  const auto column = column_of(field, mart);
  return column && holds_a_unit(*column, mart);
}

// Whether an entity has one value of a field, the same at any time.
bool never_changes(const Field& field, const MetricUse& use, const mart::Retention& retention) {
  const mart::Mart& mart = use.job.mart;
  const mart::ColumnId key = retention.entity.front();
  const bool is_table = !mart.tables[key.table].validity && retention.entity.size() == 1 && is_unique(key, mart);
  const auto of_its_row = [&](const Field& leaf) { return table_of(leaf, mart) == key.table && !leaf.via; };
  return is_table && std::ranges::all_of(leaves_of(field), of_its_row);
}

}  // namespace

Calculation expand_retention(const MetricUse& use, const mart::Retention& retention) {
  Job& job = use.job;
  const auto& period = use.setting.period;
  if (period && period->start > job.today) return use.refused("is not known for a period that is still to come");
  ComparedPeriods periods;
  if (use.along) {
    const auto back = retention.window ? in_whole_steps(*retention.window, use.grain()) : query::length_of(use.grain());
    if (!back) {
      return use.refused(cat("compares times ", mart::describe(*retention.window),
                             " apart, which is no whole number of ", name_of(use.grain()), "s: ask for it by ",
                             mart::grain_name(retention.window->grain)));
    }
    periods = periods_in_steps(use, *back);
  } else if (retention.window) {
    periods = periods_a_window_apart(use, length_of(*retention.window));
  } else if (period && period->start) {
    periods = periods_side_by_side(use);
  } else {
    return use.needs_period();
  }
  if (!use.along)
    job.note(Topic::measure, cat(use.name(), " compares the figures ", describe(periods.first), " with those ",
                                 describe(periods.later)));

  EntityRequest first{use.definition(), use.setting, groups_for(retention.entity)};
  first.setting.period = periods.first;
  EntityRequest whole = first;
  bool splits = false;
  std::vector<std::size_t> units;
  std::erase_if(whole.setting.by, [&](std::size_t group) {
    if (group == use.along) return false;
    const Field& field = *use.plan.groups[group].group.field;
    if (holds_a_currency(field, job.mart)) units.push_back(group);
    const bool is_unit = std::ranges::contains(units, group);
    splits = splits || (!is_unit && !never_changes(field, use, retention));
    return !is_unit;
  });
  const auto holds_at_both_times = [&](const Field& field) {
    return holds_a_currency(field, job.mart) || never_changes(field, use, retention);
  };
  splits |= std::erase_if(whole.setting.filters, [&](const Filter& filter) {
              return !std::ranges::all_of(fields_of(filter, job.mart), holds_at_both_times);
            }) > 0;
  if (splits)
    job.add_note(cat("For ", use.name(), ", groups and filters describe things as they were at the earlier time."));
  EntityRequest later = whole;
  later.setting.period = periods.later;

  auto following = std::make_shared<Retained>(retention, EntityPlan(use, first), EntityPlan(use, later));
  following->along = use.along;
  following->units = std::move(units);
  following->periods = periods;
  if (retention.of_amounts()) following->firsts.total_quantity(job);
  if (retention.of_amounts() && splits) following->wholes.emplace(use, whole).entity_quantity(job);
  return read_retention(use, retention, std::move(following));
}

}  // namespace martlet::metrics
