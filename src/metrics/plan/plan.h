// A query's measures taken apart: figures, each one aggregate over one table's rows, and calculations over figures.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "metrics/lower/groups.h"
#include "metrics/vocabulary.h"
#include "query/calendar.h"

namespace martlet::metrics {

struct Following;
struct Plan;

// A stretch of time that ends with each step of a time group. With no length and no `since`, it is all time before.
struct Window {
  std::size_t along = 0;  // the group
  TimeGrain grain = TimeGrain::day;
  TimeGrain unit = TimeGrain::day;  // every window is made of whole ones
  std::optional<Duration> length;
  std::optional<TimeGrain> since;
  std::optional<Date> cutoff;  // the step that holds it ends there
  // It ends instead with the first day of the month, or the like, in which the step starts.
  std::optional<TimeGrain> opening;
  Duration shift;               // it is then moved back by this much
  std::optional<Period> steps;  // it has these steps, up to their end, and not just those that the result has already

  bool operator==(const Window&) const = default;
};

struct Figure {
  std::string name;
  mart::TableId table = 0;
  std::optional<Function> function;  // nothing for an aggregate of the mart file's that is none of these

  // What it aggregates: a field, the argument of a call in a metric, a plan's first calculation, or else rows.
  std::optional<Field> field;
  const mart::Aggregation* metric = nullptr;
  const sql::Expr* call = nullptr;
  std::shared_ptr<const Plan> inner;  // its groups begin with those of `by`
  double percent = 0;                 // of a percentile
  std::vector<Filter> rate_of;        // it is the fraction of the rows that meet these
  std::optional<Field> paired_with;   // it is the correlation of `field` with this

  std::vector<Filter> filters;  // its period among them
  std::optional<mart::ColumnId> time;
  std::vector<std::size_t> by;    // the plan's groups that it is broken down by
  Duration back;                  // how far before a row's time group it is read
  std::optional<Window> window;   // with `inner`, whose time group then goes by the unit, it is over its figures
  bool unknown_if_empty = false;  // a level that was not recorded is not zero
  bool at_end = false;            // as in Setting
  std::shared_ptr<const Following> following;  // it is a conversion or a retention, and has no scan

  [[nodiscard]] bool needs_groups() const { return window && !window->steps; }  // the result's, before it can be read
  [[nodiscard]] bool counts() const { return function == Function::count || function == Function::count_distinct; }
  [[nodiscard]] bool zero_if_empty() const { return counts() || function == Function::sum; }
};

struct Calculation {
  struct Read {
    std::size_t figure = 0;
  };
  // From the mart file: a formula, or a metric's `sql` around its aggregates. The operands stand at `places`.
  struct Written {
    const sql::Expr* root = nullptr;
    std::vector<const sql::Expr*> places;
    mart::Format format = mart::Format::unspecified;
    const mart::Metric* metric = nullptr;
  };
  // The second operand is the total, where the groups do not add up to it.
  struct Share {
    std::vector<std::size_t> within;
  };
  struct Running {
    std::size_t along = 0;
  };
  struct TimesHundred {};
  struct Constant {
    Field field;
    Sql value;
  };
  struct Rounded {
    int places = 0;  // of the stored number
  };
  struct Rank {
    std::vector<std::size_t> within;
    bool ascending = false;
  };
  std::variant<Read, Written, Measure::Arithmetic::Op, Share, Running, TimesHundred, Constant, Rounded, Rank> kind;
  std::vector<Calculation> operands;
};

struct Plan {
  struct Limit {
    std::size_t left = 0;  // a calculation
    Comparison op = Comparison::greater;
    std::variant<Value, std::size_t> right;
  };

  std::vector<Grouping> groups;
  std::vector<Group> lifting;  // the groups that lift table filters: its own, and those of any plan around it
  Namer names;                 // of its columns
  std::vector<Figure> figures;
  std::vector<Calculation> calculations;  // the measures, then what only thresholds need
  std::vector<std::string> calculation_names;
  std::vector<Limit> thresholds;
  std::vector<std::size_t> without_null;  // groups whose null is dropped, along with what fails a threshold

  // For the groups that have no rows.
  bool include_empty = false;
  std::vector<Filter> filters;
  std::optional<Period> period;

  [[nodiscard]] std::optional<std::size_t> time_group(const mart::Mart& mart) const;
  // A figure's groups, each with its field: the figure's own time column where it names none.
  [[nodiscard]] std::vector<Group> groups_of(const Figure& figure) const;
};

std::vector<std::size_t> first_indexes(std::size_t count);  // 0 up to `count`

// What the query and the measures around a figure say of its rows.
struct Setting {
  std::vector<Filter> filters;
  std::optional<Period> period;
  std::optional<mart::ColumnId> time;
  std::vector<std::size_t> by;
  Duration back;
  std::string suffix;  // tells its figures' names from others of the same metric
  std::optional<Window> window;
  bool every_step = false;  // a figure per group takes in the groups with no rows
  bool at_end = false;      // rows in force are counted on the last day, to match an amount that is read then
  bool in_formula = false;  // the caller may use a metric without those that it names
  std::optional<mart::MetricId> plain;  // a metric over time that now stands for its definition alone
};

// Adds a measure's figures to a plan that has its groups.
Calculation expand_measure(Job& job, Plan& plan, const Measure& measure, const Setting& setting);
// Adds the query's measures and thresholds to a plan that has its groups.
void add_measures(Job& job, Plan& plan, const BoundQuestion& query);

}  // namespace martlet::metrics
