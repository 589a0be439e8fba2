// Grows a tree of joins, and writes fields and the mart's expressions against it.
#include "metrics/lower/rows.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/currency.h"
#include "metrics/lower/derived.h"
#include "metrics/plan/metric_time.h"
#include "metrics/text/spelling.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

class Qualifier : public sql::Rewriter {
 public:
  Qualifier(Rows& rows, Node node, const mart::Expression& whole) : rows_(rows), node_(node), whole_(whole) {}

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    has_subquery |= sql::subquery_of(expr) != nullptr;
    const auto* reference = expr.as<sql::ColumnRef>() ? whole_.reference(expr) : nullptr;
    if (!reference) return false;
    const Node holder = rows_.follow(node_, upward(reference->path));
    const bool converts = std::ranges::contains(converted, &expr);
    last = converts ? converted_column(rows_, holder, reference->column.column)
                    : rows_.column(holder, reference->column.column);
    nullable |= last.nullable;
    printer.write(converts ? last.at(Precedence::atom) : last.text);
    return true;
  }

  std::vector<const sql::Expr*> converted;  // the amounts to read in the mart's currency
  Sql last;
  bool nullable = false;  // any of its columns is
  bool has_subquery = false;

 private:
  Rows& rows_;
  Node node_;
  const mart::Expression& whole_;
};

bool is_declared(const mart::Join& join, const mart::Mart& mart) {
  const auto* from = std::get_if<std::size_t>(&mart.tables[join.from].origin);
  const auto* to = std::get_if<std::size_t>(&mart.tables[join.to].origin);
  if (!from || !to) return false;
  return std::ranges::any_of(mart.schema.tables[*from].foreign_keys, [&](const db::ForeignKey& key) {
    const auto same = [&](const std::string& name, std::size_t column) {
      return iequals(name, mart.column({join.from, column}).name);
    };
    return iequals(key.to_table, mart.schema.tables[*to].name) &&
           std::ranges::equal(key.columns, join.from_columns, same);
  });
}

// Only the source's own constraints promise a parent, and only to a caller who sees all of the parents.
bool always_matches(const mart::Join& join, const Job& job) {
  const auto not_null = [&](std::size_t column) { return job.mart.column({join.from, column}).not_null; };
  return join.is_plain() && std::ranges::all_of(join.from_columns, not_null) && is_declared(join, job.mart) &&
         job.policy.scope(join.to).where.empty();
}

// Whether an expression has a value wherever all of its columns do.
bool keeps_values(const sql::Expr& expr) {
  if (const auto* literal = expr.as<sql::Literal>()) return literal->kind != sql::Literal::Kind::null;
  const auto* binary = expr.as<sql::Binary>();
  if (!binary) return expr.as<sql::ColumnRef>() != nullptr;
  return binary->op <= sql::BinaryOp::multiply && keeps_values(*binary->left) && keeps_values(*binary->right);
}

Type type_of(const sql::Expr& expr, Dialect dialect) {
  if (const auto* cast = expr.as<sql::Cast>()) return dialect.type_named(cast->type.text);
  if (const auto* choice = expr.as<sql::Case>()) return type_of(*choice->whens.front().result, dialect);
  const auto* literal = expr.as<sql::Literal>();
  const auto* binary = expr.as<sql::Binary>();
  const bool text =
      (literal && literal->kind == sql::Literal::Kind::string) || (binary && binary->op == sql::BinaryOp::concat);
  return text ? Type::text : Type::unknown;
}

}  // namespace

std::optional<Route> choose_route(Job& job, mart::TableId from, mart::TableId to, std::optional<mart::JoinId> via) {
  std::vector<Route> found = routes(from, to, via, job.mart);
  if (found.size() == 1) return std::move(found.front());
  const std::string ends = cat(" from ", job.mart.tables[from].name, " to ", job.mart.tables[to].name);
  job.require(job.policy.table_access(to), job.mart.tables[to].name);
  if (found.empty()) {
    job.refuse("no declared join leads" + ends);
  } else {
    job.obstruct({Obstacle::Kind::ambiguous_path, "more than one way leads" + ends, {}, telling_joins(found)});
  }
  return std::nullopt;
}

std::optional<Location> locate(Job& job, mart::TableId from, const Field& field) {
  if (std::holds_alternative<Field::Derived>(field.target)) {
    Location whole{field};
    for (const Field& leaf : leaves_of(field)) {
      const auto location = locate(job, from, leaf);
      if (!location) return std::nullopt;
      if (repeats_rows(location->route) && location->route.size() > whole.route.size()) whole.route = location->route;
    }
    return whole;
  }
  const Field meant = as_seen_from(from, field, job.mart);
  return choose_route(job, from, table_of(meant, job.mart), meant.via).transform([&](Route route) {
    // A thing with a history is one thing, and goes by its current name.
    if (std::holds_alternative<Field::Entity>(meant.target) && !route.empty() && !route.back().down)
      route.back().current = job.mart.joins[route.back().join].as_of.has_value();
    return Location{meant, std::move(route)};
  });
}

Rows::Rows(Job& job, mart::TableId table, std::string_view outer_alias, Route behind)
    : job_(job), behind_(std::move(behind)) {
  job_.require(job_.policy.table_access(table), job_.mart.tables[table].name);
  aliases_.reserve(outer_alias);
  nodes_.push_back({table, fresh_alias(table, "")});
}

// A table goes by its own name where it can: that reads well, and is what subqueries in the mart file call it.
std::string Rows::fresh_alias(mart::TableId table, std::string_view join_name) {
  const std::string& name = job_.mart.tables[table].name;
  if (!join_name.empty()) return aliases_.fresh(snake_case(join_name));
  if (aliases_.taken(name)) return aliases_.fresh("other_" + snake_case(name));
  aliases_.reserve(name);
  return name;
}

bool Rows::repeats() const {
  return std::ranges::any_of(nodes_, [](const Joined& joined) { return joined.step.down; });
}

std::optional<Location> Rows::locate(Field field) const {
  if (field.via && std::ranges::contains(behind_, *field.via, &Step::join)) field.via.reset();
  if (!std::holds_alternative<Field::Derived>(field.target) || behind_.empty())
    return metrics::locate(job_, table(), field);
  Location whole{field};
  for (const Field& leaf : leaves_of(field)) {
    const auto location = locate(leaf);
    if (!location) return std::nullopt;
    if (repeats_rows(location->route)) whole.route = location->route;
  }
  return whole;
}

std::optional<Node> Rows::child(Node node, Step step) const {
  for (Node other = 1; other < nodes_.size(); ++other) {
    if (nodes_[other].parent == node && nodes_[other].step == step && nodes_[other].cte.empty()) return other;
  }
  return std::nullopt;
}

Node Rows::follow(Node node, const Route& route) {
  for (const Step& step : route) {
    if (const auto known = child(node, step)) {
      node = *known;
      continue;
    }
    const mart::Join& join = job_.mart.joins[step.join];
    const mart::TableId table = step.destination(job_.mart);
    job_.require(job_.policy.table_access(table), job_.mart.tables[table].name);
    job_.require(job_.policy.join_access(step.join), cat("the join to ", job_.mart.tables[table].name));
    // The table that holds the date must be joined first.
    if (join.as_of && !step.down && !step.current)
      follow(node, upward(job_.mart.paths(join.from, join.as_of->table).front()));
    nodes_.push_back({table, fresh_alias(table, step.down ? "" : join.name), node, step, always_matches(join, job_)});
    const Node parent = std::exchange(node, nodes_.size() - 1);
    auto bounds = join_bounds(step, {*this, step.down ? node : parent}, {*this, step.down ? parent : node});
    nodes_[node].bounds = std::move(bounds);
    if (step.down) require(node);
  }
  return node;
}

void Rows::require(Node node) {
  for (; node != 0; node = nodes_[node].parent) nodes_[node].inner = true;
}

bool Rows::optional(Node node) const { return node != 0 && (!nodes_[node].inner || optional(nodes_[node].parent)); }

Sql Rows::unchecked(Node node, std::size_t index) const {
  const mart::Table& holder = job_.mart.tables[table(node)];
  const mart::Column& column = holder.columns[index];
  const bool filled = column.not_null || (holder.key == std::vector{index} && !column.nullable);
  return {cat(job_.identifier(alias(node)), '.', job_.identifier(column.name)), Precedence::atom,
          stored_type(column, job_.dialect), !filled || optional(node), column.date_form};
}

Sql Rows::column(Node node, std::size_t index) {
  const mart::ColumnId id{table(node), index};
  const bind::Access access = job_.policy.column_access(id);
  if (!policy::usable(access) && !(showing_ && access == bind::Access::masked))
    job_.require(access, job_.mart.full_name(id));
  columns_named_.push_back(job_.mart.column(id).name);
  return unchecked(node, index);
}

Sql Rows::present(Node node) {
  return null_test(unchecked(node, job_.mart.joins[nodes_[node].step.join].to_columns.front()), false);
}

std::vector<Sql> Rows::key(Node node) {
  std::vector<Sql> columns;
  for (const std::size_t index : key_of(job_.mart.tables[table(node)])) columns.push_back(column(node, index));
  return columns;
}

Sql Rows::expression(Node node, const mart::Expression& whole, const sql::Expr* part) {
  const sql::Expr& root = part ? *part : whole.root();
  const bool showing = std::exchange(showing_, showing_ && root.as<sql::ColumnRef>());
  Qualifier qualifier(*this, node, whole);
  if (!showing_) qualifier.converted = converted_in(job_, whole, root);
  std::string text = sql::print(root, job_.dialect, &qualifier);
  showing_ = showing;
  if (root.as<sql::ColumnRef>()) return qualifier.last;
  if (qualifier.has_subquery) {
    const std::string& name = job_.mart.tables[table(node)].name;
    job_.require(job_.policy.expression_access(whole), cat("a definition on ", name));
    if (alias(node) != name) job_.refuse(cat("a definition with a subquery cannot be used on a second ", name));
  }
  return {std::move(text), precedence_of(root), type_of(root, job_.dialect), qualifier.nullable || !keeps_values(root)};
}

// A parent's key is in its child's row already, so reading it needs no join.
Rows::Reached Rows::column_along(Node from, Route route, std::size_t index) {
  while (!route.empty() && !route.back().down) {
    const mart::Join& join = job_.mart.joins[route.back().join];
    if (join.to_columns != std::vector{index} || join.range) break;
    job_.require(job_.policy.column_access({join.to, index}), job_.mart.full_name({join.to, index}));
    index = join.from_columns.front();
    route.pop_back();
  }
  const Node node = follow(from, route);
  return {showing_ ? column(node, index) : converted_column(*this, node, index), node};
}

Rows::Reached Rows::label(const Location& entity, Node from) {
  const Route& route = entity.route;
  if (!route.empty() && !route.back().down && job_.mart.joins[route.back().join].to_version)
    return latest_label(*this, follow(from, {route.begin(), route.end() - 1}), route.back().join);
  const Node node = follow(from, route);
  return {expression(node, *job_.mart.tables[table(node)].label), node};
}

Rows::Reached Rows::entity(const Location& location, Node from) {
  const mart::TableId id = table_of(location.field, job_.mart);
  const mart::Table& holder = job_.mart.tables[id];
  const std::vector<std::size_t>& columns = key_of(holder);
  if (!has_label(job_, id) && columns.size() == 1) return column_along(from, location.route, columns.front());
  if (has_label(job_, id)) return label(location, from);
  const Node node = follow(from, location.route);
  if (columns.empty()) job_.refuse(cat("rows of ", holder.name, " have no key or label to tell them apart"));
  std::vector<std::string> parts;
  for (const Sql& part : key(node)) {
    if (!parts.empty()) parts.emplace_back("', '");
    parts.push_back(as_text(part, job_.dialect).text);
  }
  return {job_.dialect->spelling.concatenated(parts), node};
}

Rows::Reached Rows::value(const Location& location, Node from) {
  return std::visit(Overloaded{[&](mart::ColumnId id) { return column_along(from, location.route, id.column); },
                               [&](Field::Computed computed) {
                                 const Node node = follow(from, location.route);
                                 const mart::Dimension& dimension = job_.mart.dimensions[computed.dimension];
                                 if (dimension.age) return value({age_field(dimension, job_.mart)}, node);
                                 return Reached{expression(node, dimension.sql), node};
                               },
                               [&](Field::Entity) { return entity(location, from); },
                               [&](const Field::Derived&) {
                                 const bool showing = std::exchange(showing_, false);
                                 Reached reached = derived_value(*this, location.field, from);
                                 showing_ = showing;
                                 return reached;
                               }},
                    location.field.target);
}

std::vector<Sql> Rows::identity(const Location& location) {
  const auto* row = std::get_if<Field::Entity>(&location.field.target);
  if (!row) return {value(location).value};
  const std::vector<std::size_t>& columns = key_of(job_.mart.tables[row->table]);
  if (columns.empty() || (columns.size() == 1 && !has_label(job_, row->table))) return {value(location).value};
  // The rows of a thing that has no current version are still its own.
  if (columns.size() == 1 && is_history(job_.mart.tables[row->table]))
    return {column_along(0, location.route, columns.front()).value};
  return key(follow(0, location.route));
}

std::vector<Rows::Reached> Rows::key_at(const Location& entity, Node from) {
  const std::vector<std::size_t>& columns = key_of(job_.mart.tables[table_of(entity.field, job_.mart)]);
  if (columns.size() == 1) return {column_along(from, entity.route, columns.front())};
  const Node node = follow(from, entity.route);
  std::vector<Reached> parts;
  for (const std::size_t index : columns) parts.push_back({column(node, index), node});
  return parts;
}

Sql Rows::value(const Field& field) {
  const auto location = locate(field);
  return location ? value(*location).value : Sql{"NULL"};
}

Rows::Reached Rows::tested(const Location& location) {
  const auto* row = std::get_if<Field::Entity>(&location.field.target);
  if (!row || !job_.mart.tables[row->table].label) return value(location);
  return label(location, 0);
}

Sql Rows::shown(const Location& location, Node from) {
  showing_ = true;
  Sql raw = value(location, from).value;
  showing_ = false;
  const auto label = null_label_of(location.field, job_.mart);
  if (!label || !policy::usable(job_.policy.column_access(*column_of(location.field, job_.mart)))) return raw;
  return {cat("coalesce(", as_text(raw, job_.dialect).text, ", ", job_.dialect.quote_text(*label), ')'),
          Precedence::atom, Type::text, false};
}

std::string Rows::table_text(Node node) const {
  const std::string& name = job_.mart.tables[table(node)].name;
  return cat(job_.identifier(name), alias(node) == name ? "" : " AS " + job_.identifier(alias(node)));
}

Node Rows::attach(Node node, const std::string& cte, const std::vector<std::pair<Sql, Sql>>& matches) {
  const auto same = [&](const Joined& other) { return other.cte == cte && other.matches == matches; };
  if (const auto known = std::ranges::find_if(nodes_, same); known != nodes_.end()) return known - nodes_.begin();
  const std::string name = std::ranges::contains(nodes_, cte, &Joined::cte) ? job_.cte_name("other_figures") : cte;
  nodes_.push_back({table(node), name, node, {}, matches.empty(), cte, matches});
  return nodes_.size() - 1;
}

Sql Rows::attached(Node node, Sql column) const {
  column.text.replace(0, nodes_[node].cte.size(), alias(node));
  column.nullable = true;
  return column;
}

void Rows::join_last(const std::string& cte, const std::vector<Sql>& matches) {
  last_joins_.push_back(join_clause("JOIN " + cte, matches));
}

std::string Rows::attachment_text(Node node) const {
  const Joined& joined = nodes_[node];
  if (joined.matches.empty()) return "CROSS JOIN " + joined.cte;
  std::vector<Sql> tests;
  for (const auto& [theirs, ours] : joined.matches) tests.push_back(compared(attached(node, theirs), "=", ours));
  return join_clause(
      cat(joined.inner ? "JOIN " : "LEFT JOIN ", joined.cte, joined.alias == joined.cte ? "" : " AS " + joined.alias),
      tests);
}

void Rows::fill(Select& select) const {
  select.from = {table_text(0)};
  for (Node node = 1; node < nodes_.size(); ++node) {
    const Joined& joined = nodes_[node];
    if (!joined.cte.empty()) {
      select.from.push_back(attachment_text(node));
      continue;
    }
    const mart::Join& join = job_.mart.joins[joined.step.join];
    const auto side = [&](Node at, bool many) {
      std::vector<Sql> columns;
      for (const std::size_t index : many ? join.from_columns : join.to_columns)
        columns.push_back(unchecked(at, index));
      if (join.range) columns.pop_back();
      return columns;
    };
    std::vector<Sql> matches = joined.bounds;
    if (const auto own = side(node, joined.step.down); !own.empty())
      matches.insert(matches.begin(), join_condition(own, side(joined.parent, !joined.step.down)));
    select.from.push_back(cat(optional(node) ? "LEFT JOIN " : "JOIN ", table_text(node), " ON ", all_of(matches).text));
  }
  select.from.append_range(last_joins_);
  if (select.from.size() == 1 && behind_.empty()) select.sole_table = {job_.identifier(alias(0)), columns_named_};
}

bool has_label(const Job& job, mart::TableId table) {
  const mart::Table& holder = job.mart.tables[table];
  if (!holder.label || !policy::usable(job.policy.expression_access(*holder.label))) return false;
  const auto column = holder.label->only_column();
  return !column || column->table != table || key_of(holder) != std::vector{column->column};
}

std::optional<std::string> null_label_of(const Field& field, const mart::Mart& mart) {
  return column_of(field, mart).and_then([&](mart::ColumnId column) { return mart.column(column).null_label; });
}

// SQLite has no zoned type, but a column that is declared as one holds instants, in UTC unless they say otherwise.
Type stored_type(const mart::Column& column, Dialect dialect) {
  const bool plain = !dialect->semantics.dynamic_types || column.type != Type::timestamp;
  return !plain && type_named(column.type_name) == Type::timestamptz ? Type::timestamptz : column.type;
}

Precedence precedence_of(const sql::Expr& expr) {
  if (expr.parenthesized) return Precedence::atom;
  if (const auto* chain = expr.as<sql::Logical>()) {
    return chain->op == sql::Logical::Op::conjunction ? Precedence::conjunction : Precedence::disjunction;
  }
  if (const auto* binary = expr.as<sql::Binary>()) {
    using enum sql::BinaryOp;
    if (binary->op == add || binary->op == subtract) return Precedence::sum;
    return binary->op == multiply || binary->op == divide ? Precedence::product : Precedence::comparison;
  }
  const bool closed = expr.as<sql::ColumnRef>() || expr.as<sql::Literal>() || expr.as<sql::Call>() ||
                      expr.as<sql::Case>() || expr.as<sql::Cast>() || expr.as<sql::Star>();
  return closed ? Precedence::atom : Precedence::comparison;
}

Sql join_condition(const std::vector<Sql>& left, const std::vector<Sql>& right) {
  std::vector<Sql> matches;
  for (std::size_t i = 0; i < left.size(); ++i) matches.push_back(compared(left[i], "=", right[i]));
  return all_of(matches);
}

}  // namespace martlet::metrics
