// Expands measures, through formulas, into figures and calculations.
#include "metrics/plan.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "metrics/amounts.h"
#include "metrics/conditions.h"
#include "query/names.h"
#include "query/tables.h"
#include "sql/functions.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

// Formulas that each use the next one twice double with every level.
constexpr std::size_t max_figures = 1000;

// What the query and the measures around a figure say of its rows.
struct Setting {
  std::vector<Filter> filters;
  std::optional<Period> period;
  std::optional<mart::ColumnId> time;
  std::vector<std::size_t> by;
  Duration back;
  std::string suffix;  // tells its figures' names from others of the same metric
};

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
    const auto column = column_of(field, mart);
    return column && (is_time(mart.column(*column).type) || mart.tables[column->table].time == column);
  });
}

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

class Planner {
 public:
  Planner(Job& job, Plan& plan) : job_(job), mart_(job.mart), plan_(plan) {}

  std::size_t add(const Measure& measure, const Setting& setting) {
    plan_.calculations.push_back(expand(measure, setting));
    plan_.calculation_names.push_back(snake_case(display_name(measure, mart_)));
    return plan_.calculations.size() - 1;
  }

  void add(const Threshold& threshold, const Setting& setting) {
    const auto* other = std::get_if<MeasurePointer>(&threshold.other);
    if (!threshold.measure || (other && !*other)) return job_.refuse("a threshold needs a measure");
    Plan::Limit limit{add(*threshold.measure, setting), threshold.op};
    if (other) limit.right = add(**other, setting);
    if (!other) limit.right = std::get<Value>(threshold.other);
    plan_.thresholds.push_back(std::move(limit));
    job_.note(Topic::ranking, "only where " + describe(threshold, mart_));
  }

 private:
  Calculation expand(const Measure& measure, Setting setting) {
    setting.filters.append_range(measure.filters);
    if (measure.time) setting.time = measure.time;
    if (measure.period) setting.period = measure.period;
    for (const Filter& filter : measure.filters) setting.suffix += " " + describe(filter, mart_);
    if (measure.period) setting.suffix += " " + describe(*measure.period);
    if (!measure.filters.empty())
      job_.note(Topic::measure, "one figure is " + display_name({measure.kind, measure.filters}, mart_));
    Calculation calculation = std::visit([&](const auto& kind) { return expand(kind, setting); }, measure.kind);
    if (measure.times_100) return {Calculation::TimesHundred{}, {std::move(calculation)}};
    return calculation;
  }

  Calculation expand(const MeasurePointer& measure, const Setting& setting) {
    if (measure) return expand(*measure, setting);
    job_.refuse("a calculation lacks a measure");
    return read({}, setting);
  }

  Calculation expand(const auto& /*kind*/, const Setting& setting) {
    job_.refuse("that kind of figure cannot be compiled");
    return read({}, setting);
  }

  Calculation expand(const Measure::Named& named, const Setting& setting) {
    const mart::Metric& metric = mart_.metrics[named.metric];
    const std::string name = plain_words(metric.name);
    job_.require(job_.policy.metric_access(named.metric), name);
    const auto timed = [&](const Filter& filter) { return bounds_time(filter, mart_); };
    if (metric.requires_time_window && !setting.period && std::ranges::none_of(setting.filters, timed)) {
      job_.obstruct({Obstacle::Kind::missing_period, name + " needs a period"});
    }
    Calculation::Written written{.format = metric.format};
    std::vector<Calculation> operands;
    if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
      job_.note(Topic::measure, cat(name, " is ", one_line(formula->tree.text)));
      written.root = formula->tree.expression;
      for (const auto& [place, operand] : formula->operands) {
        if (plan_.figures.size() > max_figures) break;
        written.places.push_back(place);
        operands.push_back(expand(Measure::Named{operand}, setting));
      }
      return {std::move(written), std::move(operands)};
    }
    const auto& aggregation = std::get<mart::Aggregation>(metric.definition);
    job_.note(Topic::measure,
              cat(name, " is ", one_line(aggregation.sql.text()), " over ", mart_.tables[aggregation.table].name,
                  aggregation.where ? " where " + one_line(aggregation.where->text()) : ""));
    written.root = &aggregation.sql.root();
    sql::walk(*written.root, [&](const sql::Expr& expr) {
      const auto* call = expr.as<sql::Call>();
      if (!call || !sql::is_aggregate(*call, job_.dialect)) return true;
      written.places.push_back(&expr);
      operands.push_back(read({.name = name,
                               .table = aggregation.table,
                               .function = function_of(*call),
                               .metric = &aggregation,
                               .call = &expr,
                               .time = aggregation.time},
                              setting));
      return false;
    });
    return {std::move(written), std::move(operands)};
  }

  Calculation expand(const Measure::Aggregate& aggregate, const Setting& setting) {
    Figure figure{.name = display_name(Measure{aggregate}, mart_),
                  .table = aggregate.table,
                  .function = aggregate.function,
                  .field = aggregate.field,
                  .time = mart_.tables[aggregate.table].time};
    const bool of_rows = !figure.field || figure.field == Field{Field::Entity{figure.table}};
    if (of_rows && figure.counts()) {
      figure.function = Function::count;
      figure.field.reset();
    } else if (!figure.field) {
      job_.refuse(cat("the ", name_of(aggregate.function), " of what? It needs a column"));
    }
    job_.note(Topic::measure, cat(figure.name, " is taken over ", mart_.tables[figure.table].name));
    return read(std::move(figure), setting);
  }

  Calculation expand(const Measure::Arithmetic& arithmetic, const Setting& setting) {
    return {arithmetic.op, {expand(arithmetic.left, setting), expand(arithmetic.right, setting)}};
  }

  Calculation expand(const Measure::ShareOfTotal& share, const Setting& setting) {
    Setting whole = setting;
    std::erase_if(whole.by, [&](std::size_t group) { return !std::ranges::contains(share.within, group); });
    whole.suffix += " overall";
    Calculation result{Calculation::Share{whole.by}, {expand(share.of, setting)}};
    const Adding adding = adding_of(job_, plan_, result.operands.front(), whole.by);
    if (adding == Adding::never) job_.refuse("a share needs a sum or a count, and a level has none across dates");
    if (adding == Adding::overlaps) result.operands.push_back(expand(share.of, whole));
    job_.note(Topic::measure, "shares are of the total before any threshold or limit");
    return result;
  }

  Calculation expand(const Measure::Previous& previous, Setting setting) {
    if (previous.steps != 1) job_.refuse("several steps back cannot be compiled");
    setting.suffix += " before";
    const auto along = single_time_group();
    if (!along || !std::ranges::contains(setting.by, *along))
      return expand_earlier_period(previous, std::move(setting));
    // The groups are those that have rows now, even if only the earlier figure is asked for.
    Setting now = setting;
    now.suffix.clear();
    if (setting.back == Duration{}) expand(previous.of, now);
    const TimeGrain grain = *step_of(plan_.groups[*along].group, mart_);
    const TimeGrain step = previous.step.value_or(grain);
    const Duration back = step_along(grain, step).value_or(Duration{});
    setting.back = {setting.back.months + back.months, setting.back.days + back.days};
    if (back == Duration{} || (setting.back.months != 0 && setting.back.days != 0)) {
      job_.refuse(cat("no ", name_of(grain), " begins exactly one ", name_of(step), " before another"));
    }
    job_.note(Topic::measure, cat("each ", name_of(grain), " is compared with the whole ", name_of(grain),
                                  step == grain ? "" : cat(" one ", name_of(step)), " before it"));
    return expand(previous.of, setting);
  }

  Calculation expand_earlier_period(const Measure::Previous& previous, Setting setting) {
    if (!previous.step || !setting.period) {
      job_.refuse("an earlier figure needs a time group, or a period and a step");
      return expand(previous.of, setting);
    }
    const auto earlier = [&](Date date) { return stepped(date, *previous.step, -1); };
    setting.period = {setting.period->start.transform(earlier), setting.period->end.transform(earlier)};
    return expand(previous.of, setting);
  }

  Calculation expand(const Measure::RunningTotal& running, const Setting& setting) {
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

  Calculation expand(const Measure::PerGroup& steps, const Setting& setting) {
    if (steps.function > Function::median) job_.refuse("that function cannot be compiled");
    if (steps.per.empty() || (!steps.of && steps.function != Function::count)) {
      job_.refuse("a figure per group needs groups and a measure");
      return read({}, setting);
    }
    auto inner = std::make_shared<Plan>(Plan{.lifting = plan_.lifting, .names = plan_.names});
    for (const std::size_t group : setting.by) inner->groups.push_back(plan_.groups[group]);
    for (const Group& group : steps.per) {
      inner->without_null.push_back(inner->groups.size());  // the rows of no one are not one more
      inner->groups.push_back(grouping_of(job_, group, inner->names));
      inner->lifting.push_back(group);
    }
    Setting within = setting;
    within.by = first_indexes(inner->groups.size());
    within.back = {};
    if (setting.back != Duration{}) reach_back(within.filters, within.period, setting.back);
    // With groups of its own, the query asks for those that are empty, and not for empty ones inside them.
    inner->include_empty = plan_.include_empty && plan_.groups.empty();
    inner->filters = within.filters;
    inner->period = within.period;

    Planner planner(job_, *inner);

    if (steps.of) planner.add(*steps.of, within);
    for (const Threshold& threshold : steps.having) planner.add(threshold, within);

    if (inner->calculations.empty()) {
      const auto& field = steps.per.front().field;
      if (!field) job_.refuse("a count of time groups needs a measure");
      planner.add({Measure::Aggregate{.table = field ? table_of(*field, mart_) : 0}}, within);
    }
    if (steps.function == Function::sum && holds_levels_across(job_, *inner, first_indexes(setting.by.size()))) {
      job_.refuse("a level cannot be added up across dates");
    }
    plan_.figures.push_back({.name = snake_case(display_name(Measure{steps}, mart_) + setting.suffix),
                             .function = steps.function,
                             .inner = std::move(inner),
                             .by = setting.by,
                             .back = setting.back});
    return {Calculation::Read{plan_.figures.size() - 1}};
  }

  std::optional<std::size_t> single_time_group() {
    const auto timed = [&](const Grouping& grouping) { return step_of(grouping.group, mart_).has_value(); };
    if (std::ranges::count_if(plan_.groups, timed) > 1) job_.refuse("time cannot run along two groups at once");
    return plan_.time_group(mart_);
  }

  // Moves bounds on the time group's column, so that they take in the whole of each earlier group.
  void reach_back(std::vector<Filter>& filters, std::optional<Period>& period, Duration back,
                  std::optional<mart::ColumnId> time = std::nullopt) const {
    const Group& group = plan_.groups[*plan_.time_group(mart_)].group;
    const TimeGrain grain = *step_of(group, mart_);
    const auto earlier = [&](Date date) { return stepped(start_of(date, grain, mart_), back, -1); };
    const auto move = [&](Period& days) {
      days = {days.start.transform(earlier),
              days.end.transform([&](Date end) { return stepped(earlier(end.plus_days(-1)), grain, 1); })};
    };
    const std::optional<Field> own = time.transform([](mart::ColumnId column) { return Field{column}; });
    const std::optional<Field> along = group.field ? group.field : own;
    if (period && (!own || along == own)) move(*period);
    for (Filter& filter : filters) {
      auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
      if (during && during->field == along) move(during->period);
    }
  }

  Calculation read(Figure figure, const Setting& setting) {
    if (figure.function > Function::median) job_.refuse("that function cannot be compiled");
    if (setting.time) figure.time = setting.time;
    figure.name = snake_case(figure.name + setting.suffix);
    figure.filters = setting.filters;
    figure.by = setting.by;
    figure.back = setting.back;
    std::optional<Period> period = setting.period;
    if (setting.back != Duration{}) reach_back(figure.filters, period, setting.back, figure.time);
    if (const auto during = period ? period_filter(job_, figure.table, figure.time, *period) : std::nullopt) {
      if (setting.back == Duration{}) job_.note(Topic::filter, describe(*during, mart_));
      figure.filters.push_back(*during);
    }
    plan_.figures.push_back(std::move(figure));
    if (plan_.figures.size() > max_figures) job_.refuse(cat("the query needs more than ", max_figures, " aggregates"));
    return {Calculation::Read{plan_.figures.size() - 1}};
  }

  Job& job_;
  const mart::Mart& mart_;
  Plan& plan_;
};

}  // namespace

std::vector<std::size_t> first_indexes(std::size_t count) {
  std::vector<std::size_t> indexes(count);
  std::ranges::iota(indexes, 0);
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

void add_measures(Job& job, Plan& plan, const BoundQuestion& query) {
  const Setting setting{query.filters, query.period, query.time, first_indexes(plan.groups.size())};
  Planner planner(job, plan);
  for (const Measure& measure : query.measures) planner.add(measure, setting);
  for (const Threshold& threshold : query.having) planner.add(threshold, setting);
}

}  // namespace martlet::metrics
