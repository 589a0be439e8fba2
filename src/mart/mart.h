// A mart file joined with its source's typed schema. It is immutable once loaded and may be shared between threads.
// Every id in it is valid. It holds everything, hidden and denied things too: policy::Policy says what a caller sees.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/date.h"
#include "base/result.h"
#include "db/schema.h"
#include "sql/ast.h"
#include "sql/dialect.h"

namespace martlet::mart {

inline constexpr int format_version = 1;

// Indexes into Mart's vectors.
using TableId = std::size_t;
using JoinId = std::size_t;
using MetricId = std::size_t;
using DimensionId = std::size_t;
using SegmentId = std::size_t;

struct ColumnId {
  TableId table = 0;
  std::size_t column = 0;
  auto operator<=>(const ColumnId&) const = default;
};

// Joins followed from their many side to their one side.
using JoinPath = std::vector<JoinId>;

// SQL from the mart file, parsed, with its columns resolved. Columns inside its subqueries are not resolved here.
struct Expression {
  struct Reference {
    const sql::Expr* node = nullptr;  // a ColumnRef in `tree`
    ColumnId column;
    JoinPath path;  // from the expression's own table; empty for one of its own columns
  };
  sql::Tree tree;
  std::vector<Reference> references;
  Place place;

  [[nodiscard]] std::string_view text() const { return tree.text; }
  [[nodiscard]] const sql::Expr& root() const { return *tree.expression; }
  [[nodiscard]] const Reference* reference(const sql::Expr& node) const;
  [[nodiscard]] std::optional<ColumnId> only_column() const;  // if it is nothing but a column
};

// What every named thing has.
struct Named {
  std::string name;
  std::string description;
  std::vector<std::string> synonyms;
  Place place;
};

struct ListedValue {
  std::string text;
  std::vector<std::string> synonyms;
};

enum class Stock : std::uint8_t { none, start, end };

// How a number is aggregated when a question does not say.
enum class Agg : std::uint8_t { unspecified, sum, average, level, running_total, none };

// The span of time that one row, or one figure, stands for.
enum class Grain : std::uint8_t { day, week, month, quarter, year };
std::string_view grain_name(Grain grain);

// How a time column is written: as a date or timestamp; as 2026; or as '2026-03' or 202603.

// The values of a status column whose date another column of its table holds: `end_date` is the date of "canceled".
struct DatedStatus {
  std::size_t column = 0;
  std::vector<std::string> values;
};

struct Column : Named {  // `name` is spelled as in the source
  Type type = Type::unknown;
  std::string type_name;
  bool not_null = false;  // the source declares it, or the file says `nullable: false`
  bool nullable = false;  // the file says `nullable: true`
  bool hidden = false;
  std::vector<ListedValue> values;  // the closed list; empty for none
  std::optional<std::string> null_label;
  std::variant<std::monostate, std::string, ColumnId> unit;  // none, fixed, or read from a column here or on a parent
  int minor_units = 0;
  Stock stock = Stock::none;   // never `none` for a level or a running total
  Agg agg = Agg::unspecified;  // `level` where the file gives only `stock`
  // Of a level or running total: the columns that name a thing, if each thing is read on its own last (or first) date.
  // Empty if all are read on the table's.
  std::vector<std::size_t> window_groupings;
  std::vector<std::string> verbs;  // of a date column: what happened then
  std::optional<DatedStatus> date_of;
  DateForm date_form = DateForm::date;
  bool has_totals = false;     // some of its values are totals of the others, and the table's filter leaves them out
  bool case_variants = false;  // some of its values differ only in case, accents or stray spaces
  std::optional<ColumnId> belongs_to;  // an entity's column, which questions read in its place
};

// Two columns of one table that bound a range. The start is inside it, and a null at either end leaves that end open.
struct Range {
  std::size_t start = 0;
  std::size_t end = 0;
  bool end_included = false;
  std::optional<Date> open_end;  // a date that is stored in place of a null end
};

// When each row of a table is in force.
struct Validity {
  Range range;
  std::optional<Expression> current;  // true of the rows in force now; without it, today's date decides
  std::vector<std::size_t> key;       // of a type-2 history: the columns that the versions of one thing share
};

struct Tenancy {
  enum class Kind : std::uint8_t { none, column, via, shared };
  Kind kind = Kind::none;
  std::size_t column = 0;  // for `column`
  JoinId join = 0;         // for `via`: the first join on the way to that table, from this one
};

struct Table : Named {
  // Where its rows are: an entry of Mart::schema.tables, or a query over physical tables.
  std::variant<std::size_t, sql::Tree> origin;
  std::vector<Column> columns;                        // all of the source's, in its order
  std::vector<std::size_t> key;                       // the file's, else the source's primary key, else empty
  std::vector<std::vector<std::size_t>> unique_keys;  // every known one: `key`, declared ones, the `to` of joins
  std::optional<Expression> label;
  std::vector<Expression> display;
  // Its own, or the nearest joined table's (see Mart::paths); nothing for `none`, or where two are equally near.
  std::optional<ColumnId> time;
  std::optional<Expression> filter;
  Tenancy tenancy;
  std::optional<Validity> validity;  // its start is the table's `time`, unless the file names another
  std::optional<Grain> grain;
  bool cascade_filter = false;       // `filter` also holds for every table that joins up to this one
  std::optional<TableId> entity_of;  // the flat table that it is drawn from, with a row for each value of its key

  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column) const;  // exact, else any ASCII case
};

struct Join {  // many to one
  TableId from = 0;
  TableId to = 0;
  std::vector<std::size_t> from_columns;
  std::vector<std::size_t> to_columns;
  std::string name;  // empty for the default way between its two tables
  Place place;
  // A join to the key of a type-2 history leads to the version in force at `as_of`, or else to the current one.
  bool to_version = false;
  std::optional<ColumnId> as_of;  // of `from`, or of a table that it joins to
  // Of a range join. The last of `from_columns` falls in it, and the last of `to_columns` is its start.
  std::optional<Range> range;

  [[nodiscard]] bool is_plain() const { return !to_version && !range; }  // equal columns are its whole condition
};

enum class Format : std::uint8_t { unspecified, number, money, percent };

struct Aggregation {
  TableId table = 0;
  Expression sql;
  std::optional<Expression> where;
  std::optional<ColumnId> time;  // the metric's own, else its table's
  bool own_time = false;         // the metric states `time`
  // With this, `sql` is a value of each row, and the metric is that percentile of it, from 0 to 100.
  std::optional<double> percentile;
  Stock stock = Stock::none;                  // this metric is a level, whatever its columns are
  std::vector<std::size_t> window_groupings;  // with `stock`: as a column's
};

// Arithmetic over other metrics, without cycles.
struct Formula {
  sql::Tree tree;
  std::vector<std::pair<const sql::Expr*, MetricId>> operands;  // each ColumnRef in `tree`
};

struct Interval {  // "7 days"
  int count = 1;
  Grain grain = Grain::day;
};

// The definition's value an interval earlier, or on the first day of the month or the like.
struct Offset {
  std::variant<Interval, Grain> back;
};

enum class PeriodAgg : std::uint8_t { last, first, average };

// The definition over all time, a trailing interval, or the month or the like so far. It has a value for each day.
struct Cumulative {
  std::variant<std::monostate, Interval, Grain> window;
  PeriodAgg period_agg = PeriodAgg::last;  // which of those days stand for a longer period
};

// The rows of another metric, each credited to the latest row of the definition, the base, that it follows in time.
struct Conversion {
  struct Match {
    ColumnId base;
    ColumnId conversion;
  };
  MetricId metric = 0;               // one count or sum
  std::optional<ColumnId> distinct;  // the column, if that is a distinct count
  std::vector<Match> matched;        // the entity, then the constant properties
  std::optional<Interval> window;
  bool rate = true;  // divided by the definition
};

// When an entity joined its cohort: a date of its own row, or else that of its first row in the table being measured.
struct CohortStart {
  TableId entity = 0;
  std::optional<ColumnId> column;
  bool operator==(const CohortStart&) const = default;
};

// The definition's value for each entity at two times. An entity is present where that value is above zero.
struct Retention {
  enum class Calculation : std::uint8_t { retention_rate, churn_rate, retained, churned, net, gross };
  std::vector<ColumnId> entity;
  std::optional<Interval> window;  // between the two times; by default, one period of the question. A cohort has one
  Calculation calculation = Calculation::retention_rate;
  std::optional<CohortStart> cohort;  // periods then pick the entities by their start, and not the later time

  [[nodiscard]] bool counts() const {
    return calculation == Calculation::retained || calculation == Calculation::churned;
  }
  [[nodiscard]] bool of_amounts() const { return calculation == Calculation::net || calculation == Calculation::gross; }
};

using OverTime = std::variant<std::monostate, Offset, Cumulative, Conversion, Retention>;

struct Metric : Named {
  std::variant<Aggregation, Formula> definition;
  bool requires_time_window = false;
  Format format = Format::unspecified;
  std::string label;  // its name for people, or empty
  std::string unit;   // in place of that of its columns, or empty
  std::optional<int> minor_units;
  std::optional<Grain> grain;  // it is defined for one such span at a time, as weekly active users are
  bool hidden = false;         // only formulas may name it
  OverTime over_time;          // what is then done with `definition`; see mart/over_time.h
};

// The number of calendar months, or the like, from a cohort's start to the time of a row.
struct Age {
  CohortStart since;
  Grain grain = Grain::month;
};

struct Dimension : Named {
  TableId table = 0;
  Expression sql;
  std::optional<Age> age;  // the compiler works it out, and `sql` is only a constant of its type
};

struct Segment : Named {
  TableId table = 0;
  Expression where;
};

struct Ambiguity : Named {
  std::vector<std::variant<MetricId, ColumnId>> between;
  std::string missing;
};

struct Verified {
  std::string question;
  std::string sql;
  Place place;
};

// Things named in a role's allow, deny, mask or approve.
struct Selection {
  std::vector<TableId> tables;
  std::vector<ColumnId> columns;
  std::vector<MetricId> metrics;
};

struct RowRule {
  struct All {};
  struct Via {
    // The declared join between this table and the other, whichever of them is its many side.
    JoinId join = 0;
  };
  TableId table = 0;
  std::variant<Expression, Via, All> rule;  // an Expression may hold sql::Parameter nodes, and only its own columns
  Place place;
};

struct Role : Named {
  bool all_tenants = false;
  std::optional<Selection> allow;
  Selection deny;
  Selection mask;
  Selection approve;
  std::vector<RowRule> rows;
};

// Converts amounts whose unit is read from a column. A rate holds from its date until the next one of its currency.
struct ExchangeRates {
  TableId table = 0;
  std::size_t currency = 0;
  std::size_t rate = 0;  // units of `to` for one of the currency, or the other way round if `inverse`
  std::size_t date = 0;
  std::optional<std::size_t> to_currency;  // where the table has rates into several currencies
  std::string to;
  bool inverse = false;
  std::vector<ColumnId> applies_to;  // the columns that hold an amount's currency
};

struct Limits {
  std::size_t rows = 500;
  double seconds = 10;
  int memory_mb = 2048;
  std::size_t result_mb = 64;
};

enum class Severity : std::uint8_t { off, warn, refuse };

struct Mart {
  std::string path;  // of the file
  std::string name;
  std::string description;
  Dialect dialect;
  db::Schema schema;

  std::variant<std::string, ColumnId> time_zone = std::string("UTC");
  std::optional<Date> today;
  int fiscal_year_start = 1;  // a month
  int week_start = 0;         // Monday is 0
  std::string documents;      // a folder, or empty
  Limits limits;
  std::vector<std::string> functions;        // `functions:`, allowed besides the dialect's own; in lower case
  std::map<std::string, Severity> findings;  // `findings:`, by code; the rest are `warn`

  std::vector<Table> tables;
  std::vector<Join> joins;
  std::optional<ExchangeRates> exchange_rates;
  std::vector<Metric> metrics;
  std::vector<Dimension> dimensions;
  std::vector<Segment> segments;
  std::vector<Ambiguity> ambiguous;
  std::vector<Verified> verified;
  std::vector<Role> roles;
  std::optional<std::size_t> default_role;

  [[nodiscard]] const Column& column(ColumnId id) const { return tables[id.table].columns[id.column]; }
  [[nodiscard]] std::string full_name(ColumnId id) const;                         // "orders.state"
  [[nodiscard]] std::optional<TableId> find_table(std::string_view table) const;  // exact, else any ASCII case
  [[nodiscard]] std::optional<MetricId> find_metric(std::string_view metric) const;
  [[nodiscard]] bool has_tenants() const;

  // The shortest ways from one table up to another along many-to-one joins. Named joins are taken only where there is
  // no way without them, and self-joins never. One empty path if the tables are the same; none if there is no way.
  [[nodiscard]] std::vector<JoinPath> paths(TableId from, TableId to) const;
};

}  // namespace martlet::mart
