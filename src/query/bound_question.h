// A Question whose names have been resolved to the mart's ids. Parts are immutable and shared between copies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/date.h"
#include "base/value.h"
#include "mart/mart.h"

namespace martlet::query {

struct BoundQuestion;
struct Derivation;
struct Measure;
using QuestionPointer = std::shared_ptr<const BoundQuestion>;
using MeasurePointer = std::shared_ptr<const Measure>;
// Every part is equal by content, these two included.
bool operator==(const QuestionPointer& one, const QuestionPointer& other);
bool operator==(const MeasurePointer& one, const MeasurePointer& other);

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
  struct Derived {
    std::shared_ptr<const Derivation> how;
    bool operator==(const Derived& other) const;  // by content
  };
  std::variant<mart::ColumnId, Computed, Entity, Derived> target;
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
    bool operator==(const OneOf&) const = default;
  };
  struct Compare {  // a number is in stored units
    Field field;
    Comparison op = Comparison::equal;
    std::variant<Value, Field> other;
    bool operator==(const Compare&) const = default;
  };
  struct Text {  // without regard to case
    enum class Match : std::uint8_t { contains, starts_with, ends_with };
    Field field;
    Match match = Match::contains;
    std::string text;
    bool operator==(const Text&) const = default;
  };
  struct IsNull {
    Field field;
    bool operator==(const IsNull&) const = default;
  };
  struct During {  // on a date column that the question chose
    Field field;
    Period period;
    bool in_force = false;  // the compiler's own: `field` starts a validity range, which must meet the period
    bool operator==(const During&) const = default;
  };
  struct InSegment {
    mart::SegmentId segment = 0;
    bool operator==(const InSegment&) const = default;
  };
  // The row of `of` has a row of `table`, below it or across a bridge, that meets `where` and falls in `period`.
  // Negated, it is "never" and "with no". "Both X and Y" is two of these.
  struct Has {
    mart::TableId of = 0;
    mart::TableId table = 0;
    std::vector<Filter> where;
    std::optional<Period> period;
    std::optional<mart::JoinId> via;  // as in Field
    bool only = false;                // and none of its rows in `period` fails `where`
    bool operator==(const Has&) const = default;
  };
  // Among the rows that `has` finds is every value that `each` takes in the rows of its own table that meet `among`:
  // "customers who bought every product of a category".
  struct HasEvery {
    Has has;
    Field each;
    std::vector<Filter> among;
    bool operator==(const HasEvery&) const = default;
  };
  // The field is among the values of the question's first column; an entity is matched by its key. With a ranking, it
  // is "in the top 3"; with a listing cut for each parent, "is the customer's first order".
  struct In {
    Field field;
    QuestionPointer question;
    bool operator==(const In&) const = default;
  };
  struct AnyOf {
    std::vector<Filter> filters;
    bool operator==(const AnyOf&) const = default;
  };
  struct AllOf {
    std::vector<Filter> filters;
    bool operator==(const AllOf&) const = default;
  };
  std::variant<OneOf, Compare, Text, IsNull, During, InSegment, Has, HasEvery, In, AnyOf, AllOf> test;
  bool negated = false;  // the complement, nulls included
  bool operator==(const Filter&) const = default;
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

enum class Operator : std::uint8_t { add, subtract, multiply, divide };
enum class TimeUnit : std::uint8_t { second, minute, hour, day, week, month, quarter, year };

// A value worked out for each row. Its operands may be of several tables, if one of those joins up to the others.
struct Derivation {
  struct Literal {
    Value value;
    bool operator==(const Literal&) const = default;
  };
  struct Today {
    bool operator==(const Today&) const = default;
  };
  // Whole numbers in the caller's zone; a weekday is 1 for Monday to 7 for Sunday. `weekend` is yes or no.
  struct DatePart {
    enum class Part : std::uint8_t { year, quarter, month, day, weekday, weekend, hour };
    Part part = Part::year;
    Field of;
    bool operator==(const DatePart&) const = default;
  };
  struct StartOf {  // the first day of the week, month or the like that holds a date
    TimeGrain grain = TimeGrain::month;
    Field of;
    bool operator==(const StartOf&) const = default;
  };
  // Up to a week, the exact length, with its fraction. From a month up, whole ones completed, as ages are counted.
  struct Elapsed {
    TimeUnit unit = TimeUnit::day;
    Field from;
    Field to;
    bool operator==(const Elapsed&) const = default;
  };
  struct Arithmetic {  // true division, and null on zero
    Operator op = Operator::add;
    Field left;
    Field right;
    bool operator==(const Arithmetic&) const = default;
  };
  // The lower edge of the range that holds it: a multiple of `width`, or one of `edges` (null below the first).
  struct Bucket {
    Field of;
    std::variant<Value, std::vector<Value>> width_or_edges;
    bool operator==(const Bucket&) const = default;
  };
  struct Rounded {  // half away from zero
    Field of;
    int places = 0;
    bool operator==(const Rounded&) const = default;
  };
  struct Scalar {  // the one value of a question that gives one row and one column: "the average price"
    QuestionPointer question;
    bool operator==(const Scalar&) const = default;
  };
  // A figure over the rows that belong to one row of `entity`: an order's revenue, the date of a customer's first
  // order. The filters and period of the question around it do not reach it.
  struct FigureOf {
    mart::TableId entity = 0;
    MeasurePointer figure;
    std::optional<mart::JoinId> via;  // as in Field
    bool operator==(const FigureOf&) const = default;
  };
  std::variant<Literal, Today, DatePart, StartOf, Elapsed, Arithmetic, Bucket, Rounded, Scalar, FigureOf> kind;
  bool operator==(const Derivation&) const = default;
};

inline Field derived(Derivation how) { return {Field::Derived{std::make_shared<const Derivation>(std::move(how))}}; }

// How a field is worked out, if it is derived in this way.
template <class Kind>
const Kind* derived_as(const Field& field) {
  const auto* worked_out = std::get_if<Field::Derived>(&field.target);
  return worked_out ? std::get_if<Kind>(&worked_out->how->kind) : nullptr;
}

struct Group {
  std::optional<Field> field;  // nothing, with a grain: each measure's own time column
  std::optional<TimeGrain> grain;
  bool operator==(const Group&) const = default;
};

// A percentile is interpolated, as the median is. The standard deviation is that of a sample.
enum class Function : std::uint8_t {
  count,
  count_distinct,
  sum,
  average,
  minimum,
  maximum,
  median,
  percentile,
  standard_deviation,
};

struct Threshold {
  MeasurePointer measure;
  Comparison op = Comparison::greater;
  std::variant<Value, MeasurePointer> other;  // a number is in stored units
  bool operator==(const Threshold&) const = default;
};

// One figure for each group.
struct Measure {
  struct Named {
    mart::MetricId metric = 0;
    bool operator==(const Named&) const = default;
  };
  // Over the rows of `table` that pass its `filter`. With no field, it counts them.
  struct Aggregate {
    Function function = Function::count;
    mart::TableId table = 0;
    std::optional<Field> field;
    double percent = 0;  // of a percentile, from 0 to 100
    bool operator==(const Aggregate&) const = default;
  };
  // The fraction of the rows of `table` that meet `where`. Of a yes-or-no column, rows where it is null are left out.
  struct Rate {
    mart::TableId table = 0;
    std::vector<Filter> where;
    bool operator==(const Rate&) const = default;
  };
  struct Correlation {  // Pearson's, over the rows that have both
    mart::TableId table = 0;
    Field left;
    Field right;
    bool operator==(const Correlation&) const = default;
  };
  struct Constant {  // the same in every group: a Literal or a Scalar
    Field value;
    bool operator==(const Constant&) const = default;
  };
  struct Rounded {
    MeasurePointer of;
    int places = 0;
    bool operator==(const Rounded&) const = default;
  };
  // Division is true division, and null on zero. `growth` is (left - right) / right.
  struct Arithmetic {
    enum class Op : std::uint8_t { add, subtract, multiply, divide, growth };
    Op op = Op::divide;
    MeasurePointer left;
    MeasurePointer right;
    bool operator==(const Arithmetic&) const = default;
  };
  // Its part of the total over all groups, or over those that agree on the groups listed (indexes into `groups`).
  struct ShareOfTotal {
    MeasurePointer of;
    std::vector<std::size_t> within;
    bool operator==(const ShareOfTotal&) const = default;
  };
  // The same figure one step earlier along the query's time group, even where that lies before the query's period.
  struct Previous {
    MeasurePointer of;
    std::optional<TimeGrain> step;  // a year, for year on year by month; default: the group's own grain
    int steps = 1;
    bool operator==(const Previous&) const = default;
  };
  struct RunningTotal {
    MeasurePointer of;
    bool operator==(const RunningTotal&) const = default;
  };
  // Over the last `steps` of the time group, this one included, even where they lie before the query's period. With no
  // `function` it is the figure over all those rows, so a distinct count stays one; with one, that of each step's
  // figure.
  struct Rolling {
    MeasurePointer of;
    int steps = 1;
    std::optional<TimeGrain> step;  // default: the group's own grain
    std::optional<Function> function;
    bool operator==(const Rolling&) const = default;
  };
  struct ToDate {  // from the start of the month, year or the like to the end of each step; with no grain, since ever
    MeasurePointer of;
    std::optional<TimeGrain> grain;
    bool operator==(const ToDate&) const = default;
  };
  struct Rank {  // 1 for the highest; ties share a place. `within` is as in ShareOfTotal
    MeasurePointer of;
    std::vector<std::size_t> within;
    bool ascending = false;
    bool operator==(const Rank&) const = default;
  };
  // Two steps: a figure for each `per`, then a function over those that meet `having`. "Average spend per customer";
  // with `count` and no `of`, "how many customers spent over 45".
  struct PerGroup {
    Function function = Function::average;
    MeasurePointer of;
    std::vector<Group> per;
    std::vector<Threshold> having;
    double percent = 0;  // of a percentile
    bool operator==(const PerGroup&) const = default;
  };
  std::variant<Named, Aggregate, Rate, Correlation, Constant, Rounded, Arithmetic, ShareOfTotal, Previous, RunningTotal,
               Rolling, ToDate, Rank, PerGroup>
      kind;

  // These three reach every figure inside it.
  std::vector<Filter> filters;         // besides the query's
  std::optional<Period> period;        // in place of the query's
  std::optional<mart::ColumnId> time;  // in place of its own time column

  bool times_100 = false;  // a fraction, asked for from 0 to 100
  std::string name;        // its column's; made up if empty
  bool operator==(const Measure&) const = default;
};

// A column of the result, or something to sort by. A Field is a column of a listing; in a grouped query it must be
// fixed by the groups, as a customer's first name is by the customer.
struct Term {
  struct OfGroup {
    std::size_t index = 0;
    bool operator==(const OfGroup&) const = default;
  };
  struct OfMeasure {
    std::size_t index = 0;
    bool operator==(const OfMeasure&) const = default;
  };
  std::variant<OfGroup, OfMeasure, Field> of;
  bool operator==(const Term&) const = default;
};

struct Order {
  Term term;
  bool descending = false;
  bool operator==(const Order&) const = default;
};

struct BoundQuestion {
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

  std::vector<Term> columns;           // default: groups, then measures; for a listing, the table's `display`
  std::vector<Order> order;            // nulls go last, and ties by key; default: by the groups
  std::optional<std::size_t> limit;    // a limit of 1 after an order keeps all that tie
  std::size_t offset = 0;              // places skipped: 1 with a limit of 1 is "the second"
  std::vector<std::size_t> limit_per;  // indexes into `groups`: the limit holds within each of these
  std::vector<Field> rows_per;         // the same for a listing: "each customer's last order"

  // Set operations on its rows and those of other questions with like columns, from left to right. The rows that come
  // out are distinct, and sorted by their columns.
  struct Combination {
    enum class Op : std::uint8_t { union_of, intersection, difference };
    Op op = Op::union_of;
    QuestionPointer with;
    bool operator==(const Combination&) const = default;
  };
  std::vector<Combination> combined;

  // A stored value that groups and distinct counts take for another: "WILD" for "Wild". The defaults fill these in.
  struct Variant {
    mart::ColumnId column;
    std::string text;
    std::string usual;
    bool operator==(const Variant&) const = default;
  };
  std::vector<Variant> variants;
  bool operator==(const BoundQuestion&) const = default;
};

}  // namespace martlet::query
