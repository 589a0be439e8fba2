// Expands measures, through formulas, into figures and calculations.
#include "metrics/plan.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/amounts.h"
#include "metrics/conditions.h"
#include "metrics/currency.h"
#include "metrics/derived.h"
#include "metrics/empty_groups.h"
#include "metrics/grains.h"
#include "metrics/metric_time.h"
#include "metrics/stocks.h"
#include "metrics/units.h"
#include "metrics/validity.h"
#include "metrics/windows.h"
#include "query/names.h"
#include "query/tables.h"
#include "sql/functions.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

// Formulas that each use the next one twice double with every level.
constexpr std::size_t max_figures = 1000;
constexpr int most_steps = 10'000;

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

bool is_yes_or_no(const mart::Column& column, const Value& tested) {
  constexpr std::array words{"0", "1", "y", "n", "yes", "no", "t", "f", "true", "false"};
  const auto is_word = [&](const mart::ListedValue& value) { return std::ranges::contains(words, lower(value.text)); };
  return column.type == Type::boolean || std::holds_alternative<bool>(tested) ||
         (!column.values.empty() && std::ranges::all_of(column.values, is_word));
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

 private:
  Calculation expand(const MeasurePointer& measure, const Setting& setting) {
    if (measure) return expand(*measure, setting);
    job_.refuse("a calculation lacks a measure");
    return read({}, setting);
  }

  Calculation expand(const Measure::Named& named, const Setting& setting) {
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
    const std::string ending = mart::describe_over_time(metric, mart_);
    const auto define = [&](std::string_view words) {
      job_.note(Topic::measure, cat(name, " is ", words, ending.empty() ? "" : ", ", ending));
    };
    if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
      define(one_line(formula->tree.text));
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
    define(cat(aggregation.percentile ? cat("percentile ", *aggregation.percentile, " of ") : "",
               one_line(aggregation.sql.text()), " over ", mart_.tables[aggregation.table].name,
               aggregation.where ? " where " + one_line(aggregation.where->text()) : ""));
    written.root = &aggregation.sql.root();
    sql::walk(*written.root, [&](const sql::Expr& expr) {
      const auto* call = expr.as<sql::Call>();
      if (!aggregation.percentile && (!call || !sql::is_aggregate(*call, job_.dialect))) return true;
      written.places.push_back(&expr);
      operands.push_back(read({.name = name,
                               .table = aggregation.table,
                               .function = aggregation.percentile ? Function::percentile : function_of(*call),
                               .metric = &aggregation,
                               .call = &expr,
                               .percent = aggregation.percentile.value_or(0),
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
                  .percent = checked_percent(aggregate.percent),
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

  double checked_percent(double percent) {
    if (!(percent >= 0 && percent <= 100)) job_.refuse("a percentile must be from 0 to 100");
    return percent;
  }

  Calculation expand(const Measure::Rate& rate, Setting setting) {
    if (rate.where.empty()) job_.refuse("a rate needs a condition");
    job_.note(Topic::measure,
              cat(display_name(Measure{rate}, mart_), " is taken over ", mart_.tables[rate.table].name));
    // A row that says neither yes nor no is no part of the rate.
    Filter sole = rate.where.size() == 1 ? rate.where.front() : Filter{Filter::AllOf{}};
    sole.negated = false;
    const bool tests_a_value =
        std::holds_alternative<Filter::OneOf>(sole.test) || std::holds_alternative<Filter::Compare>(sole.test);
    for (const auto& [field, value] :
         tests_a_value ? fixed_by({sole}, mart_) : std::vector<std::pair<Field, Value>>{}) {
      const auto column = column_of(field, mart_);
      if (column && is_yes_or_no(mart_.column(*column), value))
        setting.filters.push_back({Filter::IsNull{field}, true});
    }
    return read({.name = display_name(Measure{rate}, mart_),
                 .table = rate.table,
                 .rate_of = rate.where,
                 .time = mart_.tables[rate.table].time},
                setting);
  }

  Calculation expand(const Measure::Correlation& pair, const Setting& setting) {
    return read({.name = display_name(Measure{pair}, mart_),
                 .table = pair.table,
                 .field = pair.left,
                 .paired_with = pair.right,
                 .time = mart_.tables[pair.table].time},
                setting);
  }

  Calculation expand(const Measure::Constant& constant, const Setting& /*setting*/) {
    return {Calculation::Constant{constant.value, constant_value(job_, constant.value)}};
  }

  Calculation expand(const Measure::Rounded& rounded, const Setting& setting) {
    Calculation operand = expand(rounded.of, setting);
    return {Calculation::Rounded{stored_places(job_, rounded.places, quantity_of(job_, plan_, operand))},
            {std::move(operand)}};
  }

  Calculation expand(const Measure::Rank& rank, const Setting& setting) {
    const auto is_group = [&](std::size_t group) { return group < plan_.groups.size(); };
    if (!std::ranges::all_of(rank.within, is_group) || setting.back != Duration{} ||
        setting.by.size() != plan_.groups.size()) {
      job_.refuse("a rank must be among the groups that the query has");
      return expand(rank.of, setting);
    }
    return {Calculation::Rank{rank.within, rank.ascending}, {expand(rank.of, setting)}};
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
    if (!is_step_count(previous.steps)) return expand(previous.of, setting);
    setting.suffix += " before";
    const auto along = single_time_group();
    if (!along || !std::ranges::contains(setting.by, *along))
      return expand_earlier_period(previous, std::move(setting));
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

  Calculation expand_earlier_period(const Measure::Previous& previous, Setting setting) {
    if (!previous.step || !setting.period) {
      job_.refuse("an earlier figure needs a time group, or a period and a step");
      return expand(previous.of, setting);
    }
    const auto earlier = [&](Date date) { return stepped(date, *previous.step, -previous.steps); };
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

  bool is_step_count(int steps) {
    if (steps < 1 || steps > most_steps) job_.refuse(cat("a number of steps must be from 1 to ", most_steps));
    return steps >= 1 && steps <= most_steps;
  }

  // The day after the last that has come, or after the period's last if that is earlier.
  [[nodiscard]] Date end_so_far(const std::optional<Period>& period) const {
    const Date tomorrow = job_.today.plus_days(1);
    if (!period || !period->end) return tomorrow;
    return period->start > job_.today ? *period->end : std::min(*period->end, tomorrow);
  }

  // One for the query's time group, if the figure goes by it.
  std::optional<Window> window_for(const Setting& setting) {
    const auto along = single_time_group();
    if (!along || !std::ranges::contains(setting.by, *along)) return std::nullopt;
    return Window{*along, *step_of(plan_.groups[*along].group, mart_)};
  }

  Calculation expand(const Measure::Rolling& rolling, Setting setting) {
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

  Calculation expand(const Measure::ToDate& so_far, Setting setting) {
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

  Calculation expand_window(const MeasurePointer& of, const Window& window, std::optional<Function> function,
                            Setting setting) {
    if (!of || setting.window) {
      job_.refuse("a rolling or to-date figure needs a measure that is not itself one");
      return expand(of, setting);
    }
    // The groups are those that have rows now.
    Setting now = setting;
    now.back = {};
    const Calculation plain = expand(of, now);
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
    within.widened = true;
    if (setting.back != Duration{}) reach_back(within.filters, within.period, setting.back, setting.time);
    // Any other function must know when the rows begin, so as to take no zeros from before then.
    reach_into(within.filters, within.period, function == Function::sum ? window : Window{window.along, window.grain},
               setting.time);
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

  Calculation expand(const Measure::PerGroup& steps, const Setting& setting) {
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
    move_bounds(filters, period, group, time, [&](Period& days) {
      days = {days.start.transform(earlier),
              days.end.transform([&](Date end) { return stepped(earlier(end.plus_days(-1)), grain, 1); })};
    });
  }

  // The same, so that they take in the whole of the first step's window.
  void reach_into(std::vector<Filter>& filters, std::optional<Period>& period, const Window& window,
                  std::optional<mart::ColumnId> time) const {
    move_bounds(filters, period, plan_.groups[window.along].group, time, [&](Period& days) {
      days.start = days.start.and_then([&](Date start) { return earliest_read(window, start, mart_); });
    });
  }

  static void move_bounds(std::vector<Filter>& filters, std::optional<Period>& period, const Group& group,
                          std::optional<mart::ColumnId> time, sql::Callback<void(Period&)> move) {
    const std::optional<Field> own = time.transform([](mart::ColumnId column) { return Field{column}; });
    const std::optional<Field> along = group.field ? group.field : own;
    if (period && (!own || along == own)) move(*period);
    for (Filter& filter : filters) {
      auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
      if (during && during->field == along) move(during->period);
    }
  }

  Calculation read(Figure figure, const Setting& setting) {
    if (setting.time) figure.time = setting.time;
    figure.name = snake_case(figure.name + setting.suffix);
    figure.filters = setting.filters;
    figure.by = setting.by;
    figure.back = setting.back;
    figure.window = setting.window;
    figure.unknown_if_empty = has_gaps(figure, mart_);
    std::optional<Period> period = setting.period;
    if (setting.back != Duration{}) reach_back(figure.filters, period, setting.back, figure.time);
    if (setting.window) reach_into(figure.filters, period, *setting.window, figure.time);
    if (const auto during = time_filter(job_, plan_, figure, period, setting.time.has_value())) {
      if (period && setting.back == Duration{} && !setting.window && !setting.widened)
        job_.note(Topic::filter, describe(*during, mart_));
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
