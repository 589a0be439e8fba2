// SQL in the mart file: parsing it, placing its mistakes, and resolving its names.
#include "mart/expressions.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "base/text.h"
#include "mart/names.h"
#include "sql/functions.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/rules/grammar.h"
#include "sql/rules/spelling.h"
#include "sql/walk.h"

namespace martlet::mart {
namespace {

// Only a `|` block keeps the file's lines; elsewhere the key's line stands for all the text.
Place place_in(const Node& node, sql::Span span) {
  if (node.block_line == 0) return node.place;
  const std::size_t trimmed = trim(node.text).data() - node.text.data();
  return {node.place.file, node.block_line + locate(node.text, trimmed + span.begin).line - 1};
}

Result<sql::Tree> parsed(sql::OrRefusal<sql::Tree> tree, const Node& node) {
  if (tree) return *std::move(tree);
  const sql::Refusal& refusal = tree.error();
  return bad_input(cat("bad SQL in ", shown(node.key), ": ", refusal.message), place_in(node, refusal.span),
                   refusal.suggestions);
}

// A column's name may stand alone without quotes, even if it holds spaces or is a keyword.
std::string as_sql(const Mart& mart, TableId table, std::string text) {
  const Table& own = mart.tables[table];
  if (const auto column = own.find_column(text)) return sql::identifier(own.columns[*column].name, mart.dialect);
  const auto column = find_qualified_column(mart, text);
  if (!column) return text;
  return cat(sql::identifier(mart.tables[column->table].name, mart.dialect), '.',
             sql::identifier(mart.column(*column).name, mart.dialect));
}

// A function that the mart adds may be an aggregate for all we know; one that nobody allows is reported later, by name.
bool may_aggregate(const sql::Call& call, Dialect dialect) {
  return sql::is_aggregate(call, dialect) || (!call.bare && !sql::function_kind(call.function, dialect));
}

class Resolver {
 public:
  Resolver(const Mart& mart, TableId table, const Node& node, Use use, sql::Tree tree)
      : mart_(mart), table_(table), node_(node), use_(use), result_{.tree = std::move(tree), .place = node.place} {}

  Result<Expression> resolve() && {
    TRY(visit(result_.root(), false));
    if (use_ == Use::aggregate && !aggregates_) {
      return mistake(result_.root(), "a metric's sql needs an aggregate, such as sum(…) or count(*)");
    }
    if (loose_column_ != nullptr) {
      return mistake(*loose_column_, cat(source(*loose_column_), " must be inside an aggregate, such as sum(…)"));
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string source(const sql::Expr& expr) const { return shown(result_.tree.source(expr.span)); }
  [[nodiscard]] std::unexpected<Error> mistake(const sql::Expr& expr, std::string message) const {
    return bad_input(std::move(message), place_in(node_, expr.span));
  }

  Status visit(const sql::Expr& expr, bool folded) {
    if (const auto* column = expr.as<sql::ColumnRef>()) return visit_column(expr, column->parts, folded);
    if (const auto* call = expr.as<sql::Call>()) {
      TRY(check_call(expr, *call));
      folded = folded || may_aggregate(*call, mart_.dialect);
    }
    aggregates_ = aggregates_ || folded || sql::subquery_of(expr) != nullptr;
    const auto* lambda = expr.as<sql::Lambda>();
    const auto* comprehension = expr.as<sql::Comprehension>();
    const auto parameters = lambda          ? lambda->parameters
                            : comprehension ? comprehension->parameters
                                            : sql::List<sql::Name>();
    Status status;
    sql::for_each_child(expr, [&](const sql::Expr& child) {
      const std::size_t outer = variables_.size();
      if (comprehension == nullptr || &child != comprehension->source) variables_.append_range(parameters);
      if (status) status = visit(child, folded);
      variables_.resize(outer);
    });
    return status;
  }

  [[nodiscard]] Status check_call(const sql::Expr& expr, const sql::Call& call) const {
    if (use_ != Use::aggregate && sql::is_aggregate(call, mart_.dialect)) {
      return mistake(expr, cat(shown(node_.key), " is about one row, and cannot hold the aggregate ", source(expr)));
    }
    // The column in DuckDB's column.f() has no node that a Reference could point to.
    if (mart_.dialect->syntax.method_calls && !call.qualifier.empty()) {
      return mistake(
          expr, cat("in a mart file, write ", call.function, '(', call.qualifier.back().text, ") for ", source(expr)));
    }
    return {};
  }

  Status visit_column(const sql::Expr& expr, sql::List<sql::Name> parts, bool folded) {
    const auto is_first = [&](const sql::Name& variable) { return iequals(variable.text, parts.front().text); };
    if (std::ranges::any_of(variables_, is_first)) return {};
    const Place place = place_in(node_, expr.span);
    JoinPath path = TRY(path_to(expr, parts));
    if (use_ == Use::row_filter && !path.empty()) {
      return mistake(expr, cat("a row filter can name only its own table's columns, not ", source(expr),
                               "; filter that table, and the filter flows down the join"));
    }
    const TableId owner = path.empty() ? table_ : mart_.joins[path.back()].to;
    const auto column = mart_.tables[owner].find_column(parts.back().text);
    if (!column) return missing_column(owner, parts.back(), place);
    result_.references.push_back({&expr, {owner, *column}, std::move(path)});
    if (use_ == Use::aggregate && !folded && loose_column_ == nullptr) loose_column_ = &expr;
    return {};
  }

  [[nodiscard]] std::unexpected<Error> missing_column(TableId owner, const sql::Name& name, const Place& place) const {
    auto missing = unknown_column(mart_, owner, name.text, place);
    if (name.quote == sql::Quote::double_quote && missing.error().suggestions.empty()) {
      return bad_input(cat("unknown column ", shown(name.text), " in table ", shown(mart_.tables[owner].name),
                           "; text goes in single quotes"),
                       place);
    }
    if (use_ == Use::aggregate && mart_.find_metric(name.text)) {
      return bad_input(cat(shown(name.text), " is a metric; only a \"formula\" can name metrics"), place);
    }
    return missing;
  }

  // What stands before the column is a table, perhaps with its schema, or the name of a join.
  [[nodiscard]] Result<JoinPath> path_to(const sql::Expr& expr, sql::List<sql::Name> parts) const {
    if (parts.size() == 1) return JoinPath();
    const Place place = place_in(node_, expr.span);
    const std::string_view qualifier = parts[parts.size() - 2].text;
    const auto table = mart_.find_table(qualifier);
    if (table && (parts.size() == 2 || in_schema(*table, parts[parts.size() - 3].text))) {
      return path_between(mart_, table_, *table, place);
    }
    if (const auto join = nearest_join_named(qualifier); join && parts.size() == 2) {
      JoinPath path = TRY(path_between(mart_, table_, mart_.joins[*join].from, place));
      path.push_back(*join);
      return path;
    }
    if (parts.size() == 2 && !mart_.tables[table_].find_column(qualifier))
      return unknown_table(mart_, qualifier, place);
    return mistake(expr, cat(source(expr), " is not a table.column; write a field of a column as (column).field"));
  }

  [[nodiscard]] bool in_schema(TableId table, std::string_view schema) const {
    const auto* physical = std::get_if<std::size_t>(&mart_.tables[table].origin);
    return physical != nullptr && iequals(mart_.schema.tables[*physical].schema, schema);
  }

  // Nothing if two of that name are equally near.
  [[nodiscard]] std::optional<JoinId> nearest_join_named(std::string_view name) const {
    std::vector<std::pair<std::size_t, JoinId>> found;  // distance, join
    for (JoinId id = 0; id < mart_.joins.size(); ++id) {
      if (name.empty() || !iequals(mart_.joins[id].name, name)) continue;
      const auto paths = mart_.paths(table_, mart_.joins[id].from);
      if (!paths.empty()) found.emplace_back(paths.front().size(), id);
    }
    std::ranges::sort(found);
    if (found.empty() || (found.size() > 1 && found[0].first == found[1].first)) return std::nullopt;
    return found.front().second;
  }

  const Mart& mart_;
  TableId table_;
  const Node& node_;
  Use use_;
  Expression result_;
  std::vector<sql::Name> variables_;  // of the lambdas around the node in hand
  bool aggregates_ = false;
  const sql::Expr* loose_column_ = nullptr;  // a metric's first column outside every aggregate
};

Status add_operand(const Mart& mart, const Node& node, const sql::Expr& expr, Formula& formula) {
  const std::string_view source = formula.tree.source(expr.span);
  const auto* call = expr.as<sql::Call>();
  if (sql::subquery_of(expr) != nullptr || (call != nullptr && sql::is_aggregate(*call, mart.dialect))) {
    return bad_input(cat("a formula is arithmetic over other metrics; make ", shown(source), " a metric of its own"),
                     place_in(node, expr.span));
  }
  const auto* reference = expr.as<sql::ColumnRef>();
  if (reference == nullptr) return {};
  const std::string_view name = reference->parts.size() == 1 ? reference->parts.front().text : source;
  const auto metric = mart.find_metric(name);
  if (!metric) return unknown("metric", name, place_in(node, expr.span), names_of(mart.metrics));
  formula.operands.emplace_back(&expr, *metric);
  return {};
}

// Collects the places where a tree says `today`, in subqueries too.
struct TodayFinder : sql::Rewriter {
  std::vector<sql::Span> found;

  bool expression(const sql::Expr& expr, sql::Printer& /*printer*/) override {
    const auto* column = expr.as<sql::ColumnRef>();
    if (column == nullptr || column->parts.size() != 1) return false;
    const sql::Name& name = column->parts.front();
    if (name.quote == sql::Quote::none && iequals(name.text, "today")) found.push_back(name.span);
    return false;
  }
};

std::string today_sql(const Mart& mart) {
  return mart.today ? mart.dialect.date_literal(*mart.today) : std::string(mart.dialect->spelling.today);
}

}  // namespace

Result<sql::Tree> with_today(const sql::Tree& tree, const Mart& mart, const Node& node, bool parameters) {
  TodayFinder finder;
  std::ignore = tree.query != nullptr ? sql::print(*tree.query, tree.dialect, &finder)
                                      : sql::print(*tree.expression, tree.dialect, &finder);
  if (finder.found.empty()) return tree;
  std::ranges::sort(finder.found, std::greater(), &sql::Span::begin);
  std::string text(tree.text);
  for (const sql::Span span : finder.found) text.replace(span.begin, span.end - span.begin, today_sql(mart));
  const auto parse = tree.query != nullptr ? sql::parse_query : sql::parse_expression;
  return parsed(parse(text, tree.dialect, {.parameters = parameters}), node);
}

Result<Expression> expression_of(const Mart& mart, TableId table, const Node& node, Use use) {
  const std::string text = as_sql(mart, table, TRY(text_of(node)));
  sql::Tree tree = TRY(parsed(sql::parse_expression(text, mart.dialect, {.parameters = use == Use::row_filter}), node));
  if (lower(text).contains("today") && columns_named(mart, "today").empty())
    tree = TRY(with_today(tree, mart, node, use == Use::row_filter));
  return Resolver(mart, table, node, use, std::move(tree)).resolve();
}

Result<Formula> formula_of(const Mart& mart, const Node& node) {
  const std::string text = TRY(text_of(node));
  Formula formula{.tree = TRY(parsed(sql::parse_expression(text, mart.dialect), node))};
  Status status;
  sql::walk(*formula.tree.expression, [&](const sql::Expr& expr) {
    if (status) status = add_operand(mart, node, expr, formula);
    return status.has_value();
  });
  TRY(status);
  if (formula.operands.empty()) return bad_input("a formula must name at least one other metric", node.place);
  return formula;
}

Result<sql::Tree> query_of(const Node& node, Dialect dialect) {
  const std::string text = TRY(text_of(node));
  return parsed(sql::parse_query(text, dialect), node);
}

}  // namespace martlet::mart
