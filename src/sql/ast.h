// The tree of one SELECT statement, for every dialect.
//
// 1. A Tree owns its text and all its nodes; every pointer, span and string_view in it lives as long as it does.
// 2. A tree is never changed once parsed, and may be shared between threads.
// 3. It keeps what the engine would notice: parentheses, quoting, the spelling of names and literals.
// 4. Every Expr has an id below Tree::expression_count, so that later stages can keep side tables.
// 5. No path from the root is longer than max_height (parser.h), so passes may recurse.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "sql/dialect.h"

namespace martlet::sql {

template <class T>
using List = std::span<const T>;

// Byte offsets into Tree::text.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

enum class Quote : std::uint8_t { none, double_quote, backtick, bracket, single_quote };

struct Name {
  std::string_view text;  // without quotes or escapes, in the case that was written
  Quote quote = Quote::none;
  Span span;

  // An absent name; `""` is present.
  [[nodiscard]] bool absent() const { return text.empty() && quote == Quote::none; }
};

struct Expr;
struct Query;

// Normalised to single spaces, and made only of tokens that the parser checked: "DECIMAL(18, 2)", "INT[]".
struct TypeName {
  std::string_view text;
  Span span;
};

struct OrderItem {
  enum class Direction : std::uint8_t { unspecified, ascending, descending };
  enum class Nulls : std::uint8_t { unspecified, first, last };
  const Expr* expr = nullptr;  // null for ORDER BY ALL
  Direction direction = Direction::unspecified;
  Nulls nulls = Nulls::unspecified;
};

struct FrameBound {
  enum class Kind : std::uint8_t { unbounded_preceding, preceding, current_row, following, unbounded_following };
  Kind kind = Kind::current_row;
  const Expr* offset = nullptr;
};

struct Window {
  Name base;               // OVER w, or OVER (w ORDER BY x)
  bool name_only = false;  // OVER w
  List<const Expr*> partition_by;
  List<OrderItem> order_by;
  std::string_view frame_unit;  // "ROWS", "RANGE", "GROUPS", or empty for no frame
  FrameBound start;
  const FrameBound* end = nullptr;
  std::string_view exclude;  // "CURRENT ROW", "GROUP", "TIES", "NO OTHERS", or empty
};

// ---- Expressions ----

struct Literal {
  enum class Kind : std::uint8_t { null, boolean, integer, decimal, string, blob };
  Kind kind = Kind::null;
  // A number as written, "TRUE" or "FALSE", a blob's hex digits, or a string's content with escapes resolved.
  std::string_view text;
};

// DATE '2026-07-01', TIMESTAMP WITH TIME ZONE '…'
struct TypedLiteral {
  TypeName type;
  std::string_view text;
};

// INTERVAL '1 day', INTERVAL '1' DAY, INTERVAL 30 DAY, INTERVAL (n) DAY
struct Interval {
  const Expr* value = nullptr;
  std::string_view unit;  // upper case: "DAY", "YEAR TO MONTH"; or empty
};

// a, t.a, schema.t.a. In DuckDB and Trino the last parts may be fields of a struct, which the binder decides.
struct ColumnRef {
  List<Name> parts;
};

// :name, in a mart's row filters alone.
struct Parameter {
  Name name;
};

struct StarReplacement {
  const Expr* expr = nullptr;
  Name column;
};
struct StarRename {
  Name from;
  Name to;
};
// *, t.*, with DuckDB's EXCLUDE, REPLACE and RENAME. Only a select item or an argument, as in count(*).
struct Star {
  List<Name> qualifier;
  List<ColumnRef> exclude;
  List<StarReplacement> replace;
  List<StarRename> rename;
};

struct Unary {
  enum class Op : std::uint8_t { minus, plus, bit_not, logical_not };
  Op op = Op::minus;
  const Expr* operand = nullptr;
};

enum class BinaryOp : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  integer_divide,
  modulo,
  power,
  concat,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  distinct_from,      // IS DISTINCT FROM; SQLite's IS NOT x
  not_distinct_from,  // IS NOT DISTINCT FROM; SQLite's IS x
  at_time_zone,
  other,  // any further operator of the dialect: ->>, ~, &, @>, OVERLAPS
};
constexpr bool is_comparison(BinaryOp op) { return op >= BinaryOp::equal && op <= BinaryOp::not_distinct_from; }

struct Binary {
  BinaryOp op = BinaryOp::other;
  std::string_view spelling;  // as it is printed: "!=", "IS NOT", "->>"
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

// A chain of ANDs or of ORs, held flat so that a long one is not deep.
struct Logical {
  enum class Op : std::uint8_t { conjunction, disjunction };
  Op op = Op::conjunction;
  List<const Expr*> operands;
};

// IS [NOT] NULL, TRUE, FALSE or UNKNOWN; also ISNULL and NOTNULL.
struct Is {
  enum class Test : std::uint8_t { null, true_value, false_value, unknown };
  const Expr* operand = nullptr;
  Test test = Test::null;
  bool negated = false;
};

struct Between {
  const Expr* operand = nullptr;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  bool negated = false;
  bool symmetric = false;
};

struct Like {
  std::string_view keyword;  // "LIKE", "ILIKE", "GLOB", "SIMILAR TO", "REGEXP"
  const Expr* operand = nullptr;
  const Expr* pattern = nullptr;
  const Expr* escape = nullptr;
  bool negated = false;
};

// Has a list (which SQLite lets be empty), a query, or a DuckDB list value. SQLite's `x IN table` is refused.
struct In {
  const Expr* operand = nullptr;
  List<const Expr*> list;
  const Query* query = nullptr;
  const Expr* collection = nullptr;
  bool negated = false;
};

// x > ALL (query), x = ANY (array), x LIKE ANY (array)
struct Quantified {
  BinaryOp op = BinaryOp::equal;
  std::string_view spelling;
  bool all = false;
  const Expr* left = nullptr;
  const Query* query = nullptr;
  const Expr* collection = nullptr;
};

struct Subquery {
  enum class Kind : std::uint8_t { scalar, exists, array };
  Kind kind = Kind::scalar;
  const Query* query = nullptr;
};

struct When {
  const Expr* condition = nullptr;
  const Expr* result = nullptr;
};
struct Case {
  const Expr* operand = nullptr;
  List<When> whens;
  const Expr* otherwise = nullptr;
};

struct Cast {
  enum class Form : std::uint8_t { cast, try_cast, colons };
  Form form = Form::cast;
  const Expr* operand = nullptr;
  TypeName type;
};

struct Collate {
  const Expr* operand = nullptr;
  List<Name> collation;
};

struct Argument {
  const Expr* value = nullptr;
  Name name;                 // name := value, name => value
  std::string_view keyword;  // stands before the value in place of a comma: "FROM", "FOR", "IN", "PLACING"
};

// Every function call, whatever its syntax, so that one allow-list covers them all. EXTRACT(hour FROM x) has the
// lead "hour" and one argument with the keyword "FROM"; count(*) has a Star argument; CURRENT_DATE is `bare`.
struct Call {
  // The parts before the name: a schema, or in DuckDB a column that is the first argument, as in t.name.upper().
  List<Name> qualifier;
  const Expr* receiver = nullptr;  // DuckDB's (expression).f()
  Name name;
  std::string_view function;  // the name in lower case
  std::string_view lead;      // words that open the brackets: EXTRACT's field, TRIM's "LEADING"
  List<Argument> arguments;
  bool bare = false;
  bool distinct = false;
  List<OrderItem> order_by;
  List<OrderItem> within_group;
  std::string_view null_treatment;     // "IGNORE NULLS", "RESPECT NULLS", or empty
  const Literal* separator = nullptr;  // group_concat(x SEPARATOR ',')
  const Expr* filter = nullptr;
  const Window* over = nullptr;
};

// (a, b), ROW(a, b), [a, b], ARRAY[a, b], {'k': a}, MAP {k: v}. Only GROUP BY has the last three kinds, and ().
struct Collection {
  enum class Kind : std::uint8_t { tuple, row, list, array, structure, map, rollup, cube, grouping_sets };
  Kind kind = Kind::tuple;
  List<const Expr*> items;  // a map alternates keys and values
  List<Name> keys;          // a structure's
};

// x[i], x[i:j], x[i:j:k]
struct Subscript {
  const Expr* operand = nullptr;
  const Expr* begin = nullptr;
  const Expr* end = nullptr;
  const Expr* step = nullptr;
  bool slice = false;
};

// (expression).field
struct Field {
  const Expr* operand = nullptr;
  Name name;
};

// x -> x + 1, lambda x: x + 1. Only an argument of a call. A DuckDB list comprehension is a Comprehension.
struct Lambda {
  List<Name> parameters;
  const Expr* body = nullptr;
  bool keyword_form = false;
};

// [x + 1 FOR x IN xs IF x > 0]
struct Comprehension {
  const Expr* element = nullptr;
  List<Name> parameters;
  const Expr* source = nullptr;
  const Expr* condition = nullptr;
};

struct Expr {
  using Node = std::variant<Literal, TypedLiteral, Interval, ColumnRef, Parameter, Star, Unary, Binary, Logical, Is,
                            Between, Like, In, Quantified, Subquery, Case, Cast, Collate, Call, Collection, Subscript,
                            Field, Lambda, Comprehension>;
  Node node;
  Span span;  // takes in its own parentheses
  std::uint32_t id = 0;
  std::uint16_t height = 1;
  bool parenthesized = false;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
};

// ---- FROM ----

struct TableRef;

// A table or a CTE. DuckDB's FROM 'file.csv' is a single part in single quotes.
struct NamedTable {
  List<Name> parts;
};

struct DerivedTable {
  const Query* query = nullptr;
  bool lateral = false;
};

// unnest(x), generate_series(1, 9), json_each(x)
struct TableFunction {
  const Expr* call = nullptr;  // a Call
  bool lateral = false;
  bool with_ordinality = false;
};

struct Join {
  // `inner` may have no condition in SQLite.
  enum class Kind : std::uint8_t { comma, cross, inner, left, right, full, semi, anti, positional };
  Kind kind = Kind::inner;
  bool natural = false;
  bool asof = false;
  const TableRef* left = nullptr;
  const TableRef* right = nullptr;
  const Expr* on = nullptr;
  List<Name> using_columns;
};

struct TableRef {
  std::variant<NamedTable, DerivedTable, TableFunction, Join> node;
  Name alias;
  List<Name> column_aliases;
  Span span;
  bool parenthesized = false;  // a join in brackets; only such a join can have an alias

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
};

// ---- Queries ----

struct SelectItem {
  const Expr* expr = nullptr;
  Name alias;
};

struct NamedWindow {
  Name name;
  Window window;
};

// DuckDB's FROM-first form is read into the same fields, with a star where it has no SELECT. `TABLE t` is likewise.
struct Select {
  bool distinct = false;
  List<const Expr*> distinct_on;
  List<SelectItem> items;
  const TableRef* from = nullptr;  // commas are joins, grouped as the dialect groups them
  const Expr* where = nullptr;
  List<const Expr*> group_by;
  bool group_by_all = false;
  bool group_by_distinct = false;
  const Expr* having = nullptr;
  List<NamedWindow> windows;
  const Expr* qualify = nullptr;
};

struct Values {
  List<List<const Expr*>> rows;
};

struct SetStep {
  enum class Op : std::uint8_t { set_union, intersect, except };
  Op op = Op::set_union;
  bool all = false;
  bool by_name = false;
  const Query* query = nullptr;
};

// first, then each step in turn from the left. Where INTERSECT binds tighter, it is a nested Query.
struct SetOperation {
  const Query* first = nullptr;
  List<SetStep> steps;
};

// A query in brackets: (SELECT … LIMIT 1), as a branch of a set operation or as the whole.
struct Bracketed {
  const Query* query = nullptr;
};

struct Cte {
  Name name;
  List<Name> columns;
  std::string_view materialized;  // "MATERIALIZED", "NOT MATERIALIZED", or empty
  const Query* query = nullptr;
};

// LIMIT and FETCH FIRST both fill it.
struct Limit {
  const Expr* count = nullptr;  // null for none, and for LIMIT ALL
  const Expr* offset = nullptr;
  bool with_ties = false;
  bool percent = false;
};

struct Query {
  bool recursive = false;
  List<Cte> ctes;
  std::variant<Select, Values, SetOperation, Bracketed> body;
  List<OrderItem> order_by;
  Limit limit;
  Span span;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&body);
  }
};

// Cheap to copy: copies share the nodes.
struct Tree {
  Dialect dialect;
  std::string_view text;
  const Query* query = nullptr;      // from parse_query
  const Expr* expression = nullptr;  // from parse_expression
  std::uint32_t expression_count = 0;
  std::shared_ptr<const void> storage;

  [[nodiscard]] std::string_view source(Span span) const { return text.substr(span.begin, span.end - span.begin); }
};

}  // namespace martlet::sql
