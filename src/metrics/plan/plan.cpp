// Expands measures, through formulas, into figures and calculations.
#include "metrics/plan/plan.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "metrics/lower/conditions.h"
#include "metrics/lower/currency.h"
#include "metrics/lower/derived.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/empty_groups.h"
#include "metrics/plan/measure_walk.h"
#include "metrics/plan/metric_time.h"
#include "metrics/plan/planner.h"
#include "metrics/plan/units.h"
#include "metrics/time/grains.h"
#include "metrics/time/stocks.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/functions.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

// Formulas that each use the next one twice double with every level.
constexpr std::size_t max_figures = 1000;

std::optional<Function> function_of(const sql::Call& call) {
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::contains(names, call.function);
  };
  if (is({"min", "bool_and"})) return Function::minimum;
  if (is({"max", "bool_or"})) return Function::maximum;
  if (is({"approx_count_distinct", "approx_distinct"})) return Function::count_distinct;
  if (is({"count"})) return call.distinct ? Function::count_distinct : Function::count;
  if (call.distinct) return std::nullopt;
  if (is({"sum", "total", "count_if", "countif"})) return Function::sum;
  if (is({"avg", "mean"})) return Function::average;
  return is({"median"}) ? std::optional(Function::median) : std::nullopt;
}

bool bounds_time(const Filter& filter, const mart::Mart& mart) {
  if (filter.negated || std::holds_alternative<Filter::IsNull>(filter.test)) return false;
  return std::ranges::any_of(fields_of(filter, mart), [&](const Field& field) {
    return std::ranges::any_of(leaves_of(field), [&](const Field& leaf) {
      const auto column = column_of(leaf, mart);
      return column && (is_time(mart.column(*column).type) || mart.tables[column->table].time == column);
    });
  });
}

bool is_yes_or_no(const mart::Column& column, const Value& tested) {
  constexpr std::array words{"0", "1", "y", "n", "yes", "no", "t", "f", "true", "false"};
  const auto is_word = [&](const mart::ListedValue& value) { return std::ranges::contains(words, lower(value.text)); };
  return column.type == Type::boolean || std::holds_alternative<bool>(tested) ||
         (!column.values.empty() && std::ranges::all_of(column.values, is_word));
}

// One for each aggregate in a metric's `sql`.
std::vector<Figure> figures_in(const mart::Aggregation& aggregation, Dialect dialect) {
  std::vector<Figure> figures;
  sql::walk(aggregation.sql.root(), [&](const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (!aggregation.percentile && (!call || !sql::is_aggregate(*call, dialect))) return true;
    figures.push_back({.table = aggregation.table,
                       .function = aggregation.percentile ? Function::percentile : function_of(*call),
                       .metric = &aggregation,
                       .call = &expr,
                       .percent = aggregation.percentile.value_or(0),
                       .time = aggregation.time});
    return false;
  });
  return figures;
}

// Whether any part of a measure is a level, or an amount of the rows in force.
bool has_closing_amount(Measure measure, const mart::Mart& mart) {
  if (std::ranges::none_of(mart.tables, [](const mart::Table& table) { return table.validity.has_value(); }))
    return false;
  const auto follows_things = [](const mart::Metric* metric) {
    return std::holds_alternative<mart::Retention>(metric->over_time) ||
           std::holds_alternative<mart::Conversion>(metric->over_time);
  };
  std::vector<Figure> figures;
  for_each_measure(measure, {}, [&](Measure& part, const MeasureScope&) {
    if (const auto* plain = std::get_if<Measure::Aggregate>(&part.kind))
      figures.push_back({.function = plain->function, .field = plain->field, .time = mart.tables[plain->table].time});
    const auto metrics = metrics_in(part, mart);
    if (std::ranges::any_of(metrics, follows_things)) return;
    for (const mart::Metric* metric : metrics) {
      const auto* aggregation = std::get_if<mart::Aggregation>(&metric->definition);
      if (aggregation && !aggregation->own_time) figures.append_range(figures_in(*aggregation, mart.dialect));
    }
  });
  const auto is_level = [&](mart::ColumnId column) { return mart.column(column).stock == mart::Stock::end; };
  return std::ranges::any_of(figures, [&](const Figure& figure) {
    return starts_validity(figure.time, mart) ? is_read_at_end(figure, mart)
                                              : std::ranges::any_of(amounts_in(figure, mart), is_level);
  });
}

}  // namespace

std::size_t Planner::add(const Measure& measure, const Setting& setting) {
  plan_.calculations.push_back(expand(measure, setting));
  plan_.calculation_names.push_back(snake_case(display_name(measure, mart_)));
  return plan_.calculations.size() - 1;
}

void Planner::add(const Threshold& threshold, const Setting& setting) {
  const auto* other = std::get_if<MeasurePointer>(&threshold.other);
  if (!threshold.measure || (other && !*other)) return job_.refuse("a threshold needs a measure");
  Plan::Limit limit{add(*threshold.measure, setting), threshold.op};
  if (other) limit.right = add(**other, setting);
  if (!other) limit.right = std::get<Value>(threshold.other);
  plan_.thresholds.push_back(std::move(limit));
}

Calculation Planner::expand(const Measure& measure, Setting setting) {
  setting.filters.append_range(measure.filters);
  if (measure.time) setting.time = measure.time;
  if (measure.period) setting.period = measure.period;
  setting.at_end = setting.at_end || has_closing_amount(measure, mart_);
  for (const Filter& filter : measure.filters) setting.suffix += " " + describe(filter, mart_);
  if (measure.period) setting.suffix += " " + describe(*measure.period);
  Calculation calculation = std::visit([&](const auto& kind) { return expand(kind, setting); }, measure.kind);
  if (measure.times_100) return {Calculation::TimesHundred{}, {std::move(calculation)}};
  return calculation;
}

Calculation Planner::expand(const MeasurePointer& measure, const Setting& setting) {
  if (measure) return expand(*measure, setting);
  job_.refuse("a calculation lacks a measure");
  return read({}, setting);
}

Calculation Planner::expand(const Measure::Named& named, const Setting& setting) {
  const mart::Metric& metric = mart_.metrics[named.metric];
  const std::string name = plain_words(metric.name);
  if (!setting.in_formula && !setting.plain) job_.require(job_.policy.metric_access(named.metric), name);
  const auto timed = [&](const Filter& filter) { return bounds_time(filter, mart_); };
  if (metric.requires_time_window && !setting.period && std::ranges::none_of(setting.filters, timed)) {
    job_.obstruct({Obstacle::Kind::missing_period, name + " needs a period"});
  }
  if (metric.grain && !setting.plain)
    check_grain(job_, metric, plan_.groups_of({.by = setting.by}), setting.period, setting.filters);
  require_own_currency(job_, metric);
  if (!std::holds_alternative<std::monostate>(metric.over_time) && setting.plain != named.metric)
    return expand_over_time(job_, plan_, named.metric, setting);
  Calculation::Written written{.format = metric.format, .metric = &metric};
  std::vector<Calculation> operands;
  if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
    written.root = formula->tree.expression;
    Setting inside = setting;
    inside.in_formula = true;
    for (const auto& [place, operand] : formula->operands) {
      if (plan_.figures.size() > max_figures) break;
      written.places.push_back(place);
      // A metric over time that is named twice is worked out once. Plain ones share a scan anyway.
      const auto first = static_cast<std::size_t>(
          std::ranges::find(formula->operands, operand, [](const auto& entry) { return entry.second; }) -
          formula->operands.begin());
      const bool known = first < operands.size() && std::holds_alternative<Calculation::Read>(operands[first].kind);
      Calculation calculation = known ? operands[first] : expand(Measure::Named{operand}, inside);
      operands.push_back(std::move(calculation));
    }
    return {std::move(written), std::move(operands)};
  }
  const auto& aggregation = std::get<mart::Aggregation>(metric.definition);
  written.root = &aggregation.sql.root();
  for (Figure& figure : figures_in(aggregation, job_.dialect)) {
    figure.name = name;
    written.places.push_back(figure.call);
    operands.push_back(read(std::move(figure), setting));
  }
  return {std::move(written), std::move(operands)};
}

Calculation Planner::expand(const Measure::Aggregate& aggregate, const Setting& setting) {
  Figure figure{.name = display_name(Measure{aggregate}, mart_),
                .table = aggregate.table,
                .function = aggregate.function,
                .field = aggregate.field,
                .percent = checked_percent(aggregate.percent),
                .time = mart_.tables[aggregate.table].time};
  const bool of_rows = !figure.field || figure.field == Field{Field::Entity{figure.table}};
  if (of_rows && figure.counts()) {
    figure.function = Function::count;
    figure.field.reset();
  } else if (!figure.field) {
    job_.refuse(cat("the ", name_of(aggregate.function), " of what? It needs a column"));
  }
  return read(std::move(figure), setting);
}

double Planner::checked_percent(double percent) {
  if (!(percent >= 0 && percent <= 100)) job_.refuse("a percentile must be from 0 to 100");
  return percent;
}

Calculation Planner::expand(const Measure::Rate& rate, Setting setting) {
  if (rate.where.empty()) job_.refuse("a rate needs a condition");
  // A row that says neither yes nor no is no part of the rate.
  Filter sole = rate.where.size() == 1 ? rate.where.front() : Filter{Filter::AllOf{}};
  sole.negated = false;
  const bool tests_a_value =
      std::holds_alternative<Filter::OneOf>(sole.test) || std::holds_alternative<Filter::Compare>(sole.test);
  for (const auto& [field, value] : tests_a_value ? fixed_by({sole}, mart_) : std::vector<std::pair<Field, Value>>{}) {
    const auto column = column_of(field, mart_);
    if (column && is_yes_or_no(mart_.column(*column), value)) setting.filters.push_back({Filter::IsNull{field}, true});
  }
  return read({.name = display_name(Measure{rate}, mart_),
               .table = rate.table,
               .rate_of = rate.where,
               .time = mart_.tables[rate.table].time},
              setting);
}

Calculation Planner::expand(const Measure::Correlation& pair, const Setting& setting) {
  return read({.name = display_name(Measure{pair}, mart_),
               .table = pair.table,
               .field = pair.left,
               .paired_with = pair.right,
               .time = mart_.tables[pair.table].time},
              setting);
}

Calculation Planner::expand(const Measure::Constant& constant, const Setting& /*setting*/) {
  return {Calculation::Constant{constant.value, constant_value(job_, constant.value)}};
}

Calculation Planner::expand(const Measure::Rounded& rounded, const Setting& setting) {
  Calculation operand = expand(rounded.of, setting);
  return {Calculation::Rounded{stored_places(job_, rounded.places, quantity_of(job_, plan_, operand))},
          {std::move(operand)}};
}

Calculation Planner::expand(const Measure::Rank& rank, const Setting& setting) {
  const auto is_group = [&](std::size_t group) { return group < plan_.groups.size(); };
  if (!std::ranges::all_of(rank.within, is_group) || setting.back != Duration{} ||
      setting.by.size() != plan_.groups.size()) {
    job_.refuse("a rank must be among the groups that the query has");
    return expand(rank.of, setting);
  }
  return {Calculation::Rank{rank.within, rank.ascending}, {expand(rank.of, setting)}};
}

Calculation Planner::expand(const Measure::Arithmetic& arithmetic, const Setting& setting) {
  return {arithmetic.op, {expand(arithmetic.left, setting), expand(arithmetic.right, setting)}};
}

Calculation Planner::expand(const Measure::ShareOfTotal& share, const Setting& setting) {
  Setting whole = setting;
  std::erase_if(whole.by, [&](std::size_t group) { return !std::ranges::contains(share.within, group); });
  whole.suffix += " overall";
  Calculation result{Calculation::Share{whole.by}, {expand(share.of, setting)}};
  const Adding adding = adding_of(job_, plan_, result.operands.front(), whole.by);
  if (adding == Adding::never) job_.refuse("a share needs a sum or a count, and a level has none across dates");
  if (adding == Adding::overlaps) {
    result.operands.push_back(expand(share.of, whole));
    job_.add_note("One thing may count in several groups, so the shares need not add up to 100%.");
  }
  job_.note(Topic::measure, "shares are of the total before any threshold or limit");
  return result;
}

Calculation Planner::expand(const Measure::PerGroup& steps, const Setting& setting) {
  if (steps.per.empty() || (!steps.of && steps.function != Function::count)) {
    job_.refuse("a figure per group needs groups and a measure");
    return read({}, setting);
  }
  if (setting.window) job_.refuse("a figure per group cannot be taken over a rolling or to-date window");
  auto inner = std::make_shared<Plan>(Plan{.lifting = plan_.lifting, .names = plan_.names});
  for (const std::size_t group : setting.by) inner->groups.push_back(plan_.groups[group]);
  for (const Group& group : steps.per) {
    inner->without_null.push_back(inner->groups.size());  // the rows of no one are not one more
    inner->groups.push_back(grouping_of(job_, plain_group(group), inner->names));
    inner->lifting.push_back(group);
  }
  Setting within = setting;
  within.by = first_indexes(inner->groups.size());
  within.back = {};
  within.window.reset();
  within.every_step = false;
  if (setting.back != Duration{}) reach_back(within.filters, within.period, setting.back);
  // With groups of its own, the query asks for those that are empty, and not for empty ones inside them.
  inner->include_empty = setting.every_step || (plan_.include_empty && plan_.groups.empty());
  inner->filters = within.filters;
  inner->period = within.period;

  Planner planner(job_, *inner);

  if (steps.of) planner.add(*steps.of, within);
  for (const Threshold& threshold : steps.having) planner.add(threshold, within);

  if (inner->figures.empty()) {
    const auto& field = steps.per.front().field;
    if (!field) job_.refuse("a count of time groups needs a measure");
    planner.add({Measure::Aggregate{.table = field ? table_of(*field, mart_) : 0}}, within);
  }
  inner->include_empty |= thresholds_admit_empty_groups(job_, *inner);
  if (steps.function == Function::sum && holds_levels_across(job_, *inner, first_indexes(setting.by.size()))) {
    job_.refuse("a level cannot be added up across dates");
  }
  plan_.figures.push_back({.name = snake_case(display_name(Measure{steps}, mart_) + setting.suffix),
                           .function = steps.function,
                           .inner = std::move(inner),
                           .percent = checked_percent(steps.percent),
                           .by = setting.by,
                           .back = setting.back});
  return {Calculation::Read{plan_.figures.size() - 1}};
}

Calculation Planner::read(Figure figure, const Setting& setting) {
  if (setting.time) figure.time = setting.time;
  figure.name = snake_case(figure.name + setting.suffix);
  figure.filters = setting.filters;
  figure.by = setting.by;
  figure.back = setting.back;
  figure.window = setting.window;
  figure.at_end = setting.at_end;
  figure.unknown_if_empty = has_gaps(figure, mart_);
  std::optional<Period> period = setting.period;
  if (setting.back != Duration{}) reach_back(figure.filters, period, setting.back, figure.time);
  if (setting.window) reach_into(figure.filters, period, *setting.window, figure.time);
  if (const auto during = time_filter(job_, plan_, figure, period, setting.time.has_value())) {
    figure.filters.push_back(*during);
  }
  plan_.figures.push_back(std::move(figure));
  if (plan_.figures.size() > max_figures) job_.refuse(cat("the query needs more than ", max_figures, " aggregates"));
  return {Calculation::Read{plan_.figures.size() - 1}};
}

std::vector<std::size_t> first_indexes(std::size_t count) {
  std::vector<std::size_t> indexes(count);
  std::iota(indexes.begin(), indexes.end(), 0);
  return indexes;
}

std::optional<std::size_t> Plan::time_group(const mart::Mart& mart) const {
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (step_of(groups[group].group, mart)) return group;
  }
  return std::nullopt;
}

std::vector<Group> Plan::groups_of(const Figure& figure) const {
  std::vector<Group> found;
  for (const std::size_t index : figure.by) {
    found.push_back(groups[index].group);
    if (!found.back().field && figure.time) found.back().field = Field{*figure.time};
  }
  return found;
}

Calculation expand_measure(Job& job, Plan& plan, const Measure& measure, const Setting& setting) {
  return Planner(job, plan).expand(measure, setting);
}

void add_measures(Job& job, Plan& plan, const BoundQuestion& query) {
  const Setting setting{query.filters, query.period, query.time, first_indexes(plan.groups.size())};
  Planner planner(job, plan);
  for (const Measure& measure : query.measures) planner.add(measure, setting);
  for (const Threshold& threshold : query.having) planner.add(threshold, setting);
}

}  // namespace martlet::metrics
