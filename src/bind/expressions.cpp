// Binds expressions, and holds their functions and types to the allow-lists.
#include <algorithm>

#include "base/result.h"
#include "bind/pass.h"
#include "sql/functions.h"
#include "sql/rules/grammar.h"
#include "sql/walk.h"

namespace martlet::bind {
namespace {

Block::Role role_under(const sql::Expr& expr) {
  const auto* subquery = expr.as<sql::Subquery>();
  if (subquery == nullptr) return Block::Role::in;
  return subquery->kind == sql::Subquery::Kind::exists ? Block::Role::exists : Block::Role::scalar;
}

// Nodes that name nothing themselves. A new kind of node is in neither this list nor bind_node, and fails to compile.
template <class T, class... Listed>
concept OneOf = (std::is_same_v<T, Listed> || ...);
template <class T>
concept Plain = OneOf<T, sql::Literal, sql::Interval, sql::Parameter, sql::Unary, sql::Binary, sql::Logical, sql::Is,
                      sql::Between, sql::Like, sql::In, sql::Quantified, sql::Subquery, sql::Case, sql::Collate,
                      sql::Collection, sql::Subscript, sql::Field>;

}  // namespace

void Pass::bind_expression(const sql::Expr* expr, const Scope& scope) {
  if (expr == nullptr) return;
  bind_node(*expr, scope);
  refuse_if_masked(*expr);
}

void Pass::bind_children(const sql::Expr& expr, const Scope& scope) {
  sql::for_each_child(expr, [&](const sql::Expr& child) { bind_expression(&child, scope); });
}

void Pass::bind_node(const sql::Expr& expr, const Scope& scope) {
  ++depth_;
  spend({1}, expr.span);
  const auto inside = [&](sql::List<sql::Name> parameters) {
    return Scope{.parent = &scope, .block = scope.block, .parameters = parameters};
  };
  std::visit(Overloaded{
                 [&](const sql::ColumnRef& column) { state_.bindings[expr.id] = resolve(column.parts, scope); },
                 [&](const sql::Call& call) { bind_call(expr, call, scope); },
                 [&](const sql::TypedLiteral& literal) { check_type(literal.type); },
                 [&](const sql::Cast& cast) {
                   check_type(cast.type);
                   bind_children(expr, scope);
                 },
                 [&](const sql::Star& star) {
                   if (!star.replace.empty())
                     refuse(sql::Reason::syntax, "REPLACE belongs in the select list", expr.span);
                   for (const Slot slot : star_columns(expr, scope)) {
                     if (masked(slot)) refuse_mask(slot.relation->column_name(slot.column), expr.span);
                     read(slot);
                   }
                 },
                 [&](const sql::Lambda& lambda) { bind_expression(lambda.body, inside(lambda.parameters)); },
                 [&](const sql::Comprehension& list) {
                   bind_expression(list.source, scope);
                   bind_expression(list.element, inside(list.parameters));
                   bind_expression(list.condition, inside(list.parameters));
                 },
                 [&](const Plain auto&) { bind_children(expr, scope); },
             },
             expr.node);
  if (const sql::Query* query = sql::subquery_of(expr)) {
    const Block& block = bind_query(*query, role_under(expr), scope.block, &scope);
    state_.subqueries[expr.id] = &block;
    if (block.role == Block::Role::in) refuse_if_masked(expr);
  }
  --depth_;
}

void Pass::bind_call(const sql::Expr& expr, const sql::Call& call, const Scope& scope) {
  if (!sql::function_kind(call.function, dialect_) && !added_function(call.function)) {
    // Only a typo gets a suggestion; a look-alike of a forbidden function would mislead.
    auto suggestions = nearest(call.function, sql::function_names(dialect_));
    std::erase_if(suggestions, [&](const std::string& name) { return edit_distance(name, call.function, 2) > 2; });
    refuse(sql::Reason::forbidden_function,
           cat("the function ", in_quotes(call.name.text), " is not among those allowed in ", name_of(dialect_)),
           call.name.span, std::move(suggestions));
  }
  refuse_if_redefined(call);
  bind_call_qualifier(call, scope);
  if (sql::is_aggregate(call, dialect_)) scope.block->aggregates.push_back(&expr);

  sql::for_each_child(expr, [&](const sql::Expr& child) {
    const auto* star = child.as<sql::Star>();
    const bool counts_rows = star != nullptr && star->qualifier.empty() && call.function == "count" && !call.distinct &&
                             star->exclude.empty() && star->replace.empty();
    if (counts_rows) return;
    // To DuckDB, `column -> '$.path'` in a call may be JSON extraction and no lambda: then it reads the column.
    if (const auto* lambda = child.as<sql::Lambda>(); lambda != nullptr && !lambda->keyword_form) {
      for (const sql::Name& parameter : lambda->parameters) read_if_column(parameter, scope);
    }
    bind_expression(&child, scope);
  });
}

void Pass::read_if_column(const sql::Name& name, const Scope& scope) {
  if (!dialect_->syntax.method_calls) return;
  for (const Scope* level = &scope; level != nullptr; level = level->parent) {
    if (level->from == nullptr) continue;
    Found found;
    find_column(*level->from, name, found);
    if (found.first) read(found.first);
    sources_.clear();
    find_sources(*level->from, {&name, 1}, sources_);
    Vector<Slot> row(arena_);
    for (const FromItem* source : sources_) all_columns(*source, row);
    for (const Slot slot : row) read(slot);
  }
}

bool Pass::is_system_schema(const sql::Name& name) const {
  return !rules_.system_schema.empty() && means(name, rules_.system_schema, dialect_);
}

void Pass::bind_call_qualifier(const sql::Call& call, const Scope& scope) {
  const auto qualifier = call.qualifier;
  if (qualifier.empty()) return;
  if (qualifier.size() == 1 && is_system_schema(qualifier[0])) return read_if_column(qualifier[0], scope);
  if (dialect_->syntax.method_calls) {
    // name.upper() is upper(name).
    const Binding receiver = resolve(qualifier, scope);
    if (masked(receiver)) refuse_mask(qualifier.back().text, qualifier.back().span);
    return;
  }
  if (!added_function(call.function)) {
    refuse(sql::Reason::forbidden_function,
           cat("functions of the schema ", in_quotes(qualifier.back().text), " are not allowed"),
           qualifier.back().span);
  }
}

void Pass::check_type(const sql::TypeName& type) const {
  if (sql::is_allowed_type(type, dialect_) || added_function(lower(type.text))) return;
  refuse(sql::Reason::forbidden_function, cat("a cast to ", in_quotes(type.text), " is not allowed"), type.span);
}

void Pass::refuse_if_redefined(const sql::Call& call) const {
  if (!std::ranges::contains(catalog_.distrusted_functions(), call.function) || added_function(call.function)) return;
  refuse(sql::Reason::forbidden_function,
         cat("the database has a function of its own named ", in_quotes(call.name.text),
             ", which the mart's `functions` does not list"),
         call.name.span);
}

bool Pass::added_function(std::string_view function) const {
  return catalog_.trusted() || std::ranges::contains(catalog_.functions(), function);
}

}  // namespace martlet::bind
