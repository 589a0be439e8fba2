// A question in the mart's terms, before it is SQL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/date.h"
#include "base/value.h"
#include "mart/mart.h"

namespace martlet::metrics {

// Something that each row of a table has, and so each row of any table that joins up to it.
struct Field {
  struct Computed {
    mart::DimensionId dimension = 0;
    bool operator==(const Computed&) const = default;
  };
  // The row itself: grouped and counted by its key, shown and compared by its label (or key, if it has none).
  struct Entity {
    mart::TableId table = 0;
    bool operator==(const Entity&) const = default;
  };
  std::variant<mart::ColumnId, Computed, Entity> target;
  // A join that the way to it must take: a named one ("manager", "pickup shop"), or one of two equal ways.
  std::optional<mart::JoinId> via;

  bool operator==(const Field&) const = default;
};

// Whole days in the caller's zone: from `start` up to, and without, `end`. Either may be open.
struct Period {
  std::optional<Date> start;
  std::optional<Date> end;
  bool operator==(const Period&) const = default;
};

enum class Comparison : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

struct Filter {
  struct OneOf {  // values as they are stored
    Field field;
    std::vector<Value> values;
  };
  struct Compare {  // a number is in stored units
    Field field;
    Comparison op = Comparison::equal;
    std::variant<Value, Field> other;
  };
  struct Text {  // without regard to case
    enum class Match : std::uint8_t { contains, starts_with, ends_with };
    Field field;
    Match match = Match::contains;
    std::string text;
  };
  struct IsNull {
    Field field;
  };
  struct During {  // on a date column that the question chose
    Field field;
    Period period;
  };
  struct InSegment {
    mart::SegmentId segment = 0;
  };
  // The row of `of` has a row of `table`, somewhere below it, that meets `where` and falls in `period`.
  // Negated, it is "never" and "with no".
  struct Has {
    mart::TableId of = 0;
    mart::TableId table = 0;
    std::vector<Filter> where;
    std::optional<Period> period;
    std::optional<mart::JoinId> via;  // as in Field
  };
  struct AnyOf {
    std::vector<Filter> filters;
  };
  struct AllOf {
    std::vector<Filter> filters;
  };
  std::variant<OneOf, Compare, Text, IsNull, During, InSegment, Has, AnyOf, AllOf> test;
  bool negated = false;  // the complement, nulls included
};

enum class TimeGrain : std::uint8_t {
  day,
  week,
  month,
  quarter,
  half,
  year,
  fiscal_quarter,
  fiscal_year,  // each is the date of its first day
  hour_of_day,
  day_of_week,  // 0 to 23; the day's English name
};

struct Group {
  std::optional<Field> field;  // nothing, with a grain: each measure's own time column
  std::optional<TimeGrain> grain;
  bool operator==(const Group&) const = default;
};

enum class Function : std::uint8_t { count, count_distinct, sum, average, minimum, maximum, median };

struct Measure;
using MeasurePointer = std::shared_ptr<const Measure>;

struct Threshold {
  MeasurePointer measure;
  Comparison op = Comparison::greater;
  std::variant<Value, MeasurePointer> other;  // a number is in stored units
};

// One figure for each group.
struct Measure {
  struct Named {
    mart::MetricId metric = 0;
  };
  // Over the rows of `table` that pass its `filter`. With no field, it counts them.
  struct Aggregate {
    Function function = Function::count;
    mart::TableId table = 0;
    std::optional<Field> field;
  };
  // Division is true division, and null on zero. `growth` is (left - right) / right.
  struct Arithmetic {
    enum class Op : std::uint8_t { add, subtract, multiply, divide, growth };
    Op op = Op::divide;
    MeasurePointer left;
    MeasurePointer right;
  };
  // Its part of the total over all groups, or over those that agree on the groups listed (indexes into `groups`).
  struct ShareOfTotal {
    MeasurePointer of;
    std::vector<std::size_t> within;
  };
  // The same figure one step earlier along the query's time group, even where that lies before the query's period.
  struct Previous {
    MeasurePointer of;
    std::optional<TimeGrain> step;  // a year, for year on year by month; default: the group's own grain
  };
  struct RunningTotal {
    MeasurePointer of;
  };
  // Two steps: a figure for each `per`, then a function over those that meet `having`. "Average spend per customer";
  // with `count` and no `of`, "how many customers spent over 45".
  struct PerGroup {
    Function function = Function::average;
    MeasurePointer of;
    std::vector<Group> per;
    std::vector<Threshold> having;
  };
  std::variant<Named, Aggregate, Arithmetic, ShareOfTotal, Previous, RunningTotal, PerGroup> kind;

  // These three reach every figure inside it.
  std::vector<Filter> filters;         // besides the query's
  std::optional<Period> period;        // in place of the query's
  std::optional<mart::ColumnId> time;  // in place of its own time column

  bool times_100 = false;  // a fraction, asked for from 0 to 100
  std::string name;        // its column's; made up if empty
};

// A column of the result, or something to sort by. A Field is a column of a listing; in a grouped query it must be
// fixed by the groups, as a customer's first name is by the customer.
struct Term {
  struct OfGroup {
    std::size_t index = 0;
  };
  struct OfMeasure {
    std::size_t index = 0;
  };
  std::variant<OfGroup, OfMeasure, Field> of;
};

struct Order {
  Term term;
  bool descending = false;
};

struct MetricQuery {
  // Lists this table's rows, in place of aggregating. `filters`, `period`, `columns`, `order` and `limit` apply.
  std::optional<mart::TableId> listing;
  bool distinct = false;  // of a listing

  std::vector<Measure> measures;
  std::vector<Group> groups;
  std::vector<Filter> filters;
  std::optional<Period> period;
  std::optional<mart::ColumnId> time;  // the date column that `period` and time groups follow, if the question chose
  std::vector<Threshold> having;
  bool include_empty = false;  // keep groups with no rows: every entity, listed value or step of the period

  std::vector<Term> columns;  // default: groups, then measures; for a listing, the table's `display`
  std::vector<Order> order;   // nulls go last, and ties by key; default: by the groups
  std::optional<std::size_t> limit;
  std::vector<std::size_t> limit_per;  // indexes into `groups`: the limit holds within each of these
};

}  // namespace martlet::metrics
