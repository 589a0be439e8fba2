// Writes the SELECTs that aggregate tables. The conditions that all of a scan's figures share go in WHERE, and the rest
// in each aggregate's FILTER.
#include "metrics/lower/scan.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/conditions.h"
#include "metrics/lower/currency.h"
#include "metrics/lower/variants.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/repeats.h"
#include "metrics/plan/row_units.h"
#include "metrics/plan/table_filters.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/stocks.h"
#include "metrics/time/time_spans.h"
#include "metrics/time/validity.h"
#include "metrics/time/windows.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

constexpr std::size_t longest_subject = 28;  // a CTE is named for its table rather than a longer figure

// Figures share a scan if they agree on all of this.
struct ScanKey {
  mart::TableId table = 0;
  std::vector<Group> groups;
  std::vector<std::size_t> by;
  Duration back;
  Route descent;  // to a field that is counted below the table, which repeats the rows
  mart::Stock stock = mart::Stock::none;
  std::vector<Period> stock_periods;
  std::optional<Window> window;
  bool once_each = false;  // a group repeats the rows, and the figure needs each of them once
  Level level;
  std::optional<Spread> spread;
  std::optional<std::size_t> carried_along;  // the group through whose steps a running total is carried

  bool operator==(const ScanKey&) const = default;
};

ScanKey key_for(Job& job, const Plan& plan, const Figure& figure) {
  ScanKey key{figure.table, plan.groups_of(figure), figure.by, figure.back, {}, stock_of(job, plan, figure)};
  const auto location = figure.field ? locate(job, figure.table, *figure.field) : std::nullopt;
  if (location && repeats_rows(location->route)) key.descent = location->route;
  for (const Filter& filter : figure.filters) {
    const auto* during = std::get_if<Filter::During>(&filter.test);
    if (during && key.stock != mart::Stock::none) key.stock_periods.push_back(during->period);
  }
  key.window = figure.window;
  key.once_each = !survives_repeats(figure) && std::ranges::any_of(key.groups, [&](const Group& group) {
    const auto place = group.field ? locate(job, figure.table, *group.field) : std::nullopt;
    return place && repeats_rows(place->route);
  });
  // A parent's value is one side of each row's pair. Averaged over the join, it would be taken for a repeat.
  if (figure.paired_with && !key_of(job.mart.tables[figure.table]).empty())
    key.once_each |= table_of(*figure.paired_with, job.mart) != table_of(*figure.field, job.mart);
  if (key.stock != mart::Stock::none) key.level = level_of(figure, job.mart);
  key.spread = spread_of(job, plan, figure);
  if (key.level.runs) key.carried_along = carried_along(plan, figure, job.mart);
  return key;
}

class Scan {
 public:
  Scan(Job& job, const Plan& plan, const ScanKey& key, const Grid* groups)
      : job_(job), plan_(plan), key_(key), result_groups_(groups), rows_(job, key.table) {}

  Source write(const std::vector<std::size_t>& members) {
    const Figure& first = plan_.figures[members.front()];
    const auto same_name = [&](std::size_t member) { return plan_.figures[member].name == first.name; };
    const bool one_metric = first.name.size() <= longest_subject && std::ranges::all_of(members, same_name);
    Source source =
        Source::shaped_like(first, plan_, one_metric ? first.name : snake_case(job_.mart.tables[key_.table].name));
    source.figures = members;
    add_groups(source);
    if (!key_.window && !key_.spread && !key_.carried_along) grouped_ = source.select.group_by;
    rows_.follow(0, key_.descent);

    std::vector<std::vector<Condition>> own;
    for (const std::size_t member : members) own.push_back(conditions_of(plan_.figures[member]));
    source.select.where = impose(rows_, take_shared(own));
    std::vector<Condition> alternatives;
    for (std::size_t i = 0; i < members.size(); ++i) {
      std::vector<Sql> tests;
      for (const Condition& condition : own[i]) tests.push_back(condition.sql);
      alternatives.push_back(all_together(own[i]));
      source.values.push_back(value_of(plan_.figures[members[i]], std::move(tests)));
    }
    // So that no group is made of rows that count for nothing.
    if (std::ranges::none_of(own, &std::vector<Condition>::empty))
      source.select.where.append_range(impose(rows_, {any_one_of(alternatives)}));
    add_groups(source);  // again, since joins that have been made inner leave fewer keys nullable
    if (key_.once_each) source.group_rows_by(key_of_rows());
    rows_.fill(source.select);
    if (key_.spread) spread_over_time(rows_, plan_, *key_.spread, source);
    if (key_.once_each) aggregate_rows(source);
    return source;
  }

 private:
  // So far the source has a row for each row of the table in each of its groups.
  void aggregate_rows(Source& source) {
    Exports exports = exports_of(job_, plan_, std::move(source.select), source.groups,
                                 snake_case(job_.mart.tables[key_.table].name) + "_once");
    for (std::size_t i = 0; i < source.values.size(); ++i)
      exports.value(source.values[i], plan_.figures[source.figures[i]].name);
    for (Sql& second : paired_) exports.value(second, "paired_value");
    source.select = exports.finish();
    for (const std::size_t group : key_.by) source.group_rows_by(source.groups[group]);
    for (std::size_t i = 0, pair = 0; i < source.values.size(); ++i) {
      const Figure& figure = plan_.figures[source.figures[i]];
      Sql& value = source.values[i];
      value = figure.paired_with
                  ? job_.dialect->spelling.correlation(value, paired_[pair++], "")
                  : aggregated(figure.function.value_or(Function::sum), value, "", job_.dialect, figure.percent);
    }
  }

  void add_groups(Source& source) {
    source.select.group_by.clear();
    for (std::size_t i = 0; i < key_.by.size(); ++i) {
      const Grouping& grouping = plan_.groups[key_.by[i]];
      const std::optional<Field>& field = key_.groups[i].field;
      if (!field) job_.refuse(cat(job_.mart.tables[key_.table].name, " has no time column to group by"));
      const auto location = field ? rows_.locate(*field) : std::nullopt;
      std::vector<Sql> columns = location ? group_columns(rows_, grouping, *location, !source.makes_groups)
                                          : std::vector<Sql>(grouping.names.size());
      if (field && always_dated(*field, source.figures)) columns.front().nullable = false;
      if (location && key_.window && key_.window->along == key_.by[i]) {
        if (!step_)
          step_ =
              join_windows(rows_, rows_.value(*location).value, plan_.figures[source.figures.front()], result_groups_);
        columns = {*step_};
      }
      if (location && key_.carried_along == key_.by[i]) {
        if (!step_) step_ = join_last_readings(rows_, plan_, plan_.figures[source.figures.front()], key_.by[i]);
        columns = {*step_};
      }
      source.group_by(key_.by[i], std::move(columns));
    }
  }

  [[nodiscard]] bool always_dated(const Field& field, const std::vector<std::size_t>& members) const {
    const auto dates_it = [&](const Filter& filter) {
      const auto* during = std::get_if<Filter::During>(&filter.test);
      return during && !filter.negated && during->field == field && during->period != Period{};
    };
    return std::ranges::all_of(
        members, [&](std::size_t member) { return std::ranges::any_of(plan_.figures[member].filters, dates_it); });
  }

  std::vector<Condition> conditions_of(const Figure& figure) {
    check_repeats(rows_, figure, key_.groups);
    std::vector<Filter> named = figure.filters;
    named.append_range(figure.rate_of);
    check_row_units(job_, plan_, figure);
    if (!figure.counts()) note_picked_currency(job_, figure.filters);
    TableFilters table_filters(rows_, named, plan_.lifting);
    table_filters.measures(figure);
    for (const std::optional<Field>& field : {figure.field, figure.paired_with}) {
      if (const auto location = field ? rows_.locate(*field) : std::nullopt) table_filters.add_reached(*location);
    }
    std::vector<Condition> conditions;
    if (figure.metric) {
      table_filters.add_reached(*figure.metric);
      if (figure.metric->where) conditions = written_conditions(rows_, 0, *figure.metric->where);
    }
    table_filters.add_for_all_rows();
    conditions.append_range(filter_conditions(rows_, key_.carried_along ? since_ever(figure) : figure.filters));
    conditions.append_range(table_filters.conditions());
    if (!key_.carried_along)
      conditions.append_range(
          stock_condition(rows_, key_.stock, figure.filters, key_.groups, plan_.lifting, key_.level));
    return conditions;
  }

  static std::vector<Condition> take_shared(std::vector<std::vector<Condition>>& own) {
    std::vector<Condition> shared = own.front();
    for (const auto& conditions : own) {
      std::erase_if(shared, [&](const Condition& one) { return !std::ranges::contains(conditions, one); });
    }
    for (auto& conditions : own) {
      std::erase_if(conditions, [&](const Condition& one) { return std::ranges::contains(shared, one); });
    }
    return shared;
  }

  Sql value_of(const Figure& figure, std::vector<Sql> tests) {
    const sql::Call* call = figure.call && !figure.metric->percentile ? figure.call->as<sql::Call>() : nullptr;
    if (call && call->filter) tests.push_back(rows_.expression(0, figure.metric->sql, call->filter));
    if (!figure.rate_of.empty()) return rate_of(figure, std::move(tests));
    const Sql argument = argument_of(figure, call);
    if (figure.paired_with) return correlation_of(argument, *figure.paired_with, std::move(tests));
    if (key_.once_each) return aggregated(Function::maximum, argument, filter_of(tests), job_.dialect);
    const bool counts_keys =
        figure.function == Function::count && (rows_.repeats() || counts_versions(figure, job_.mart));
    if (counts_keys && argument.nullable) tests.push_back(null_test(argument, false));
    const std::string filter = filter_of(tests);

    Sql value;
    if (counts_keys) {
      value = aggregated(Function::count_distinct, row_key(), filter, job_.dialect);
    } else if (figure.function == Function::count_distinct && (!call || call->arguments.size() == 1) &&
               std::ranges::contains(grouped_, argument)) {
      // A group has one value of what it is grouped by, and a distinct count is far slower than a plain one.
      value = {
          cat("CASE WHEN ", aggregated(Function::count, argument, filter, job_.dialect).text, " > 0 THEN 1 ELSE 0 END"),
          Precedence::atom, Type::integer};
    } else if (!call || (call->function == "avg" && !call->distinct)) {
      value = aggregated(figure.function.value_or(Function::count), argument, filter, job_.dialect, figure.percent);
    } else {
      sql::Expr unfiltered = *figure.call;
      std::get<sql::Call>(unfiltered.node).filter = nullptr;
      unfiltered.parenthesized = false;
      value = {job_.dialect->spelling.filtered(rows_.expression(0, figure.metric->sql, &unfiltered).text, filter)};
    }
    const bool always_has_rows = !key_.by.empty() && tests.empty() && !argument.nullable;
    value.nullable =
        !figure.counts() && !(figure.function && figure.function != Function::standard_deviation && always_has_rows);
    return value;
  }

  std::string filter_of(const std::vector<Sql>& tests) {
    std::string filter = tests.empty() ? "" : all_of(tests).text;
    job_.aggregates_subquery = job_.aggregates_subquery || filter.contains("SELECT");
    return filter;
  }

  Sql rate_of(const Figure& figure, std::vector<Sql> tests) {
    const auto count = [&] {
      if (rows_.repeats()) return aggregated(Function::count_distinct, row_key(), filter_of(tests), job_.dialect);
      return aggregated(Function::count, {"*"}, filter_of(tests), job_.dialect);
    };
    const Sql all = count();
    for (const Condition& condition : filter_conditions(rows_, figure.rate_of)) tests.push_back(condition.sql);
    return quotient(count(), all, job_.dialect);
  }

  Sql correlation_of(const Sql& left, const Field& other, std::vector<Sql> tests) {
    const Sql right = rows_.value(other);
    if (!is_number(right.type) && right.type != Type::unknown)
      job_.refuse(cat(display_name(other, job_.mart), " is not a number"));
    tests.append_range(std::vector{null_test(left, false), null_test(right, false)});
    if (!key_.once_each) return job_.dialect->spelling.correlation(left, right, filter_of(tests));
    paired_.push_back(aggregated(Function::maximum, right, filter_of(tests), job_.dialect));
    return aggregated(Function::maximum, left, filter_of(tests), job_.dialect);
  }

  Sql argument_of(const Figure& figure, const sql::Call* call) {
    if (figure.metric && figure.metric->percentile) return rows_.expression(0, figure.metric->sql);
    if (call && !call->arguments.empty() && !call->arguments.front().value->as<sql::Star>()) {
      return rows_.expression(0, figure.metric->sql, call->arguments.front().value);
    }
    const auto location = figure.field ? rows_.locate(*figure.field) : std::nullopt;
    if (!location) return {.text = "*", .nullable = false};
    if (figure.counts()) return counted(*location);
    const Sql value = rows_.value(*location).value;
    if (!survives_repeats(figure) && !is_number(value.type) && value.type != Type::unknown) {
      job_.refuse(cat(display_name(*figure.field, job_.mart), " is not a number"));
    }
    return value;
  }

  // An entity is counted by its key, which its label need not be joined for.
  Sql counted(const Location& location) {
    const auto* entity = std::get_if<Field::Entity>(&location.field.target);
    const std::vector<std::size_t> key = entity ? key_of(job_.mart.tables[entity->table]) : std::vector<std::size_t>{};
    if (key.empty()) return one_spelling(job_, location.field, rows_.value(location).value);
    if (key.size() == 1) return rows_.value({{mart::ColumnId{entity->table, key.front()}}, location.route}).value;
    const Node node = rows_.follow(0, location.route);
    const Sql whole = as_one_value(rows_.key(node), job_.dialect);
    return rows_.optional(node) ? Sql{cat("CASE WHEN ", rows_.present(node).text, " THEN ", whole.text, " END")}
                                : whole;
  }

  Sql row_key() { return as_one_value(key_of_rows(), job_.dialect); }

  std::vector<Sql> key_of_rows() {
    std::vector<Sql> key = rows_.key(0);
    if (key.empty())
      job_.refuse(cat(job_.mart.tables[key_.table].name, " has no key, so its rows cannot be counted once each"));
    return key;
  }

  Job& job_;
  const Plan& plan_;
  const ScanKey& key_;
  const Grid* result_groups_;
  Rows rows_;
  std::vector<Sql> grouped_;
  std::optional<Sql> step_;  // of the window or the reading that a row is joined to
  std::vector<Sql> paired_;  // the second value of each correlation, where rows are taken once each
};

}  // namespace

Source Source::shaped_like(const Figure& figure, const Plan& plan, const std::string& subject) {
  Source source{.groups = std::vector<std::vector<Sql>>(plan.groups.size()), .back = figure.back};
  source.makes_groups = figure.back == Duration{} && !figure.needs_groups() && figure.by.size() == plan.groups.size();
  const Grouping* only = figure.by.size() == 1 ? &plan.groups[figure.by.front()] : nullptr;
  source.name =
      figure.by.empty() ? subject + "_total" : cat(subject, "_by_", only ? only->names[only->shown()] : "group");
  return source;
}

void Source::group_by(std::size_t group, std::vector<Sql> columns) {
  group_rows_by(columns);
  groups[group] = std::move(columns);
}

void Source::group_rows_by(const std::vector<Sql>& columns) {
  for (const Sql& column : columns) {
    if (!std::ranges::contains(select.group_by, column)) select.group_by.push_back(column);
  }
}

std::vector<Source> scans_of(Job& job, const Plan& plan, const Grid* groups) {
  std::vector<ScanKey> keys;
  std::vector<std::vector<std::size_t>> members;
  for (std::size_t index = 0; index < plan.figures.size(); ++index) {
    const Figure& figure = plan.figures[index];
    if (figure.inner || figure.following || figure.needs_groups() != (groups != nullptr)) continue;
    ScanKey key = key_for(job, plan, figure);
    const std::size_t scan = std::ranges::find(keys, key) - keys.begin();
    if (scan == keys.size()) keys.push_back(std::move(key));
    members.resize(keys.size());
    members[scan].push_back(index);
  }
  std::vector<Source> sources;
  for (std::size_t scan = 0; scan < keys.size(); ++scan)
    sources.push_back(Scan(job, plan, keys[scan], groups).write(members[scan]));
  return sources;
}

}  // namespace martlet::metrics
