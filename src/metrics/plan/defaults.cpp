// The defaults in their order, and those that are not about unfinished periods.
#include "metrics/plan/defaults.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/groups.h"
#include "metrics/lower/variants.h"
#include "metrics/plan/date_filters.h"
#include "metrics/plan/default_periods.h"
#include "metrics/plan/measure_walk.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

bool is_dated_value(const mart::DatedStatus& status, const Value& value) {
  return std::ranges::any_of(status.values, [&](const std::string& text) { return iequals(text, to_text(value)); });
}

// The date column of the status that filters pick on a table, if there is just one.
std::optional<mart::ColumnId> date_of_status(const std::vector<Filter>& filters, mart::TableId table,
                                             const mart::Mart& mart) {
  std::vector<mart::ColumnId> dates;
  for (const Filter& filter : filters) {
    if (filter.negated) continue;
    if (const auto* all = std::get_if<Filter::AllOf>(&filter.test)) {
      if (const auto date = date_of_status(all->filters, table, mart)) dates.push_back(*date);
    }
    const auto* picked = std::get_if<Filter::OneOf>(&filter.test);
    for (std::size_t index = 0; picked && !picked->values.empty() && index < mart.tables[table].columns.size();
         ++index) {
      const auto& status = mart.column({table, index}).date_of;
      if (status && picked->field == Field{mart::ColumnId{table, status->column}} &&
          std::ranges::all_of(picked->values, [&](const Value& value) { return is_dated_value(*status, value); }))
        dates.push_back({table, index});
    }
  }
  const bool agree = !dates.empty() && std::ranges::count(dates, dates.front()) == std::ssize(dates);
  return agree ? std::optional(dates.front()) : std::nullopt;
}

bool follows_own_time(const Group& group) { return !group.field && group.grain; }

class QuestionDefaults {
 public:
  QuestionDefaults(BoundQuestion& question, const policy::Policy& policy, meaning::Lookup& lookup, Date today)
      : question_(question), policy_(policy), mart_(policy.mart()), lookup_(lookup), today_(today) {}

  std::vector<std::string> apply() && {
    settle_time_groups();
    follow_status_dates();
    take_period_from_filter(question_, mart_);
    widen_live_status();
    for (const auto step : {fit_periods_to_grain, compare_like_for_like, leave_out_unfinished, mark_running_periods})
      notes_.append_range(step(question_, mart_, today_));
    rank_within_units();
    name_zone();
    return std::move(notes_);
  }

 private:
  // A column named "month" that the measured rows do not have is no month of theirs. A stored year or month is a step
  // of time, where a figure needs steps; otherwise a year is shown as it is stored.
  void settle_time_groups() {
    const std::vector<MeasuredRows> measured = rows_measured(question_, mart_);
    bool needs_steps = false;
    for_each_measure(question_, [&](Measure& measure, const MeasureScope&) {
      const auto& kind = measure.kind;
      needs_steps = needs_steps || std::holds_alternative<Measure::Previous>(kind) ||
                    std::holds_alternative<Measure::RunningTotal>(kind) ||
                    std::holds_alternative<Measure::Rolling>(kind) || std::holds_alternative<Measure::ToDate>(kind) ||
                    std::ranges::any_of(metrics_in(measure, mart_), [](const mart::Metric* metric) {
                      return metric->grain || !std::holds_alternative<std::monostate>(metric->over_time);
                    });
    });
    const auto time = measured.empty() ? std::nullopt : measured.front().time;
    const bool by_stored_year =
        time && mart_.column(*time).date_form == DateForm::year && !needs_steps && !question_.include_empty &&
        std::ranges::all_of(measured, [&](const MeasuredRows& rows) { return rows.time == time; });
    for (Group& group : question_.groups) {
      if (by_stored_year && group == Group{.grain = TimeGrain::year}) group = {Field{*time}};
      const auto* column =
          group.field && !group.field->via ? std::get_if<mart::ColumnId>(&group.field->target) : nullptr;
      if (!column) continue;
      if (const auto grain = table_grain(*group.field, mart_); needs_steps && grain && !group.grain)
        group.grain = time_grain(*grain);
      const auto lacks_it = [&](const MeasuredRows& rows) {
        return rows.time && !leads_to(rows.table, column->table, mart_);
      };
      if (!std::ranges::any_of(measured, lacks_it)) continue;
      for (const TimeGrain grain :
           {TimeGrain::day, TimeGrain::week, TimeGrain::month, TimeGrain::quarter, TimeGrain::year}) {
        if (!iequals(mart_.column(*column).name, name_of(grain)) ||
            (group.grain > TimeGrain::day && group.grain != grain))
          continue;
        notes_.push_back(
            cat("Each figure is by the ", name_of(grain), " of its own date, not by ", mart_.full_name(*column), '.'));
        group = {.grain = grain};
        break;
      }
    }
  }

  std::optional<mart::ColumnId> status_date(const std::vector<MeasuredRows>& measured,
                                            const std::vector<Filter>& filters) {
    if (measured.empty() || std::ranges::any_of(measured, &MeasuredRows::chosen)) return std::nullopt;
    const auto holder = [](const MeasuredRows& rows) { return rows.time ? rows.time->table : rows.table; };
    const mart::TableId table = holder(measured.front());
    if (std::ranges::any_of(measured, [&](const MeasuredRows& rows) { return holder(rows) != table; }))
      return std::nullopt;
    const auto date = date_of_status(filters, table, mart_);
    if (!date || (date == measured.front().time && !starts_validity(date, mart_))) return std::nullopt;
    if (policy::usable(policy_.column_access(*date))) {
      notes_.push_back(cat("The period follows ", plain_words(mart_.column(*date).name), ", the date on which ",
                           plural_words(mart_.tables[table].name), " became ",
                           list_of(mart_.column(*date).date_of->values, "or"), '.'));
    }
    return date;
  }

  void follow_status_dates(std::vector<Filter>& filters) {
    for (Filter& filter : filters) {
      if (auto* any = std::get_if<Filter::AnyOf>(&filter.test)) follow_status_dates(any->filters);
      if (auto* all = std::get_if<Filter::AllOf>(&filter.test)) follow_status_dates(all->filters);
      auto* has = std::get_if<Filter::Has>(&filter.test);
      if (!has || !has->period || has->only) continue;
      if (const auto date = status_date({{has->table, mart_.tables[has->table].time}}, has->where))
        has->where.push_back({Filter::During{{*date}, *std::exchange(has->period, std::nullopt)}});
    }
  }

  // "Canceled last month" is about when they were canceled, not when they began.
  void follow_status_dates() {
    follow_status_dates(question_.filters);
    if (question_.listing && question_.period) {
      if (const auto date = status_date(rows_measured(question_, mart_), question_.filters)) question_.time = date;
    }
    for_each_measure(question_, [&](Measure& measure, const MeasureScope& scope) {
      follow_status_dates(measure.filters);
      if (!scope.period && std::ranges::none_of(scope.groups, follows_own_time)) return;
      if (const auto date = status_date(rows_measured(measure, scope, mart_), scope.filters)) measure.time = date;
    });
  }

  void widen_live_status(std::vector<Filter>& filters, mart::TableId table) {
    const auto& ended = mart_.column({table, mart_.tables[table].validity->range.end}).date_of;
    for (Filter& filter : filters) {
      auto* picked = filter.negated ? nullptr : std::get_if<Filter::OneOf>(&filter.test);
      if (!ended || !picked || picked->field != Field{mart::ColumnId{table, ended->column}}) continue;
      const mart::Column& status = mart_.column({table, ended->column});
      const auto covered = [&](const mart::ListedValue& value) {
        return is_dated_value(*ended, value.text) || std::ranges::contains(picked->values, value.text, to_text);
      };
      const bool says_active =
          std::ranges::any_of(picked->values, [](const Value& value) { return iequals(to_text(value), "active"); });
      if (!says_active && (status.values.empty() || !std::ranges::all_of(status.values, covered))) {
        notes_.push_back(cat("The ", plain_words(status.name), " is as it is today, not as it was then."));
        continue;
      }
      for (const std::string& value : ended->values) picked->values.emplace_back(value);
      notes_.push_back(
          cat("Those that were in force then and have been ", list_of(ended->values, "or"), " since are counted."));
    }
  }

  // A status is today's, so "active in March" takes in those that have ended since.
  void widen_live_status() {
    const auto in_force_on = [&](const std::vector<MeasuredRows>& measured) -> std::optional<mart::TableId> {
      const auto alike = [&](const MeasuredRows& rows) { return !rows.chosen && rows.time == measured.front().time; };
      if (measured.empty() || !starts_validity(measured.front().time, mart_) || !std::ranges::all_of(measured, alike))
        return std::nullopt;
      return measured.front().time->table;
    };
    const auto is_dated = [](const MeasureScope& scope) {
      return scope.period || std::ranges::any_of(scope.groups, follows_own_time);
    };
    bool all_dated = !question_.listing || question_.period;
    for_each_measure(question_, [&](Measure& measure, const MeasureScope& scope) {
      const std::vector<MeasuredRows> measured = rows_measured(measure, scope, mart_);
      all_dated = all_dated && (measured.empty() || is_dated(scope));
      if (const auto table = in_force_on(measured); table && is_dated(scope)) {
        const std::string name = snake_case(display_name(measure, mart_));
        const std::vector<Filter> asked = measure.filters;
        widen_live_status(measure.filters, *table);
        if (measure.filters != asked && measure.name.empty()) measure.name = name;
      }
    });
    if (const auto table = in_force_on(rows_measured(question_, mart_)); table && all_dated)
      widen_live_status(question_.filters, *table);
  }

  // A ranking that is split by its unit is one ranking for each unit.
  void rank_within_units() {
    if (question_.order.empty() || question_.groups.size() < 2) return;
    for (std::size_t index = 0; index < question_.groups.size(); ++index) {
      const auto& field = question_.groups[index].field;
      const auto unit = field ? column_of(*field, mart_) : std::nullopt;
      if (!unit || !holds_a_unit(*unit, mart_) || std::ranges::contains(question_.limit_per, index)) continue;
      const auto compiled = compile(question_, policy_, today_);
      if (compiled || compiled.error().front().kind != Obstacle::Kind::missing_unit) return;
      if (question_.limit) question_.limit_per.push_back(index);
      if (!question_.limit) question_.order.insert(question_.order.begin(), Order{Term{Term::OfGroup{index}}});
      notes_.push_back(cat("Amounts are ranked within each ", plain_words(mart_.column(*unit).name), '.'));
    }
  }

  [[nodiscard]] bool is_zoned(const Field& field) const {
    return std::ranges::any_of(leaves_of(field), [&](const Field& leaf) {
      const auto column = column_of(leaf, mart_);
      return column && stored_type(mart_.column(*column), mart_.dialect) == Type::timestamptz;
    });
  }

  [[nodiscard]] bool cuts_days(const Field& field) const {
    if (derived_as<Derivation::DatePart>(field) || derived_as<Derivation::StartOf>(field)) return is_zoned(field);
    return std::ranges::any_of(operands_of(field), [&](const Field& operand) { return cuts_days(operand); });
  }

  [[nodiscard]] bool cuts_days(const std::vector<MeasuredRows>& measured, const MeasureScope& scope) const {
    const bool own = scope.period.value_or(Period{}) != Period{} || std::ranges::any_of(scope.groups, follows_own_time);
    const auto zoned = [&](const MeasuredRows& rows) { return rows.time && is_zoned({*rows.time}); };
    const auto by_group = [&](const Group& group) { return group.field && group.grain && is_zoned(*group.field); };
    const auto by_filter = [&](const Filter& filter) {
      const auto* has = std::get_if<Filter::Has>(&filter.test);
      if (has)
        return cuts_days({{has->table, mart_.tables[has->table].time}}, {.period = has->period, .filters = has->where});
      return !std::holds_alternative<Filter::IsNull>(filter.test) &&
             std::ranges::any_of(fields_of(filter, mart_), [&](const Field& field) { return is_zoned(field); });
    };
    return (own && std::ranges::any_of(measured, zoned)) || std::ranges::any_of(scope.groups, by_group) ||
           std::ranges::any_of(scope.filters, by_filter);
  }

  void name_zone() {
    bool cuts = question_.listing &&
                cuts_days(rows_measured(question_, mart_), {.period = question_.period, .filters = question_.filters});
    for_each_measure(question_, [&](Measure& measure, const MeasureScope& scope) {
      cuts = cuts || cuts_days(rows_measured(measure, scope, mart_), scope);
    });
    for_each_field_set(question_, [&](const std::vector<Field*>& fields) {
      cuts = cuts || std::ranges::any_of(fields, [&](const Field* field) { return cuts_days(*field); });
    });
    if (!cuts) return;
    const auto* column = std::get_if<mart::ColumnId>(&mart_.time_zone);
    const auto zone =
        !column || policy_.column_access(*column) == bind::Access::visible ? lookup_.time_zone() : std::nullopt;
    notes_.push_back(zone ? cat("Days and hours are those of the time zone ", *zone, '.')
                          : "Days and hours are those of your own time zone.");
  }

  BoundQuestion& question_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
  meaning::Lookup& lookup_;
  Date today_;
  std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> apply_defaults(BoundQuestion& question, const policy::Policy& policy, meaning::Lookup& lookup,
                                        Date today) {
  std::vector<std::string> notes;
  const auto add = [&](std::vector<std::string> more) {
    for (std::string& note : more) {
      if (!std::ranges::contains(notes, note)) notes.push_back(std::move(note));
    }
  };
  if (!policy.turned_away().empty()) return notes;
  for_each_question(question, [&](BoundQuestion& part) { merge_date_bounds(part, policy.mart(), today); });
  for_each_question(question, [&](BoundQuestion& part) { add(QuestionDefaults(part, policy, lookup, today).apply()); });
  add(find_variants(question, policy, lookup));
  return notes;
}

std::optional<std::string> unfinished_row_note(const std::vector<ResultColumn>& columns, const ResultSet& result,
                                               const mart::Mart& mart, Date today) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto grain = columns[index].grain;
    if (!grain || is_cyclic(*grain)) continue;
    const std::string first_day = start_of(today, *grain, mart).text();
    if (std::ranges::any_of(result.rows, [&](const Row& row) { return to_text(row[index]) == first_day; }))
      return cat(step_name(today, *grain, mart), " is not over yet, so its figures are those so far.");
  }
  return std::nullopt;
}

}  // namespace martlet::metrics
