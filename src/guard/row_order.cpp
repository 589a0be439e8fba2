#include "guard/row_order.h"

#include <algorithm>

#include "bind/lineage.h"
#include "sql/functions.h"
#include "sql/rules/scoping.h"

namespace martlet::guard {
namespace {

// A sum of doubles depends a little on their order, and constants could be chosen to make that plain.
bool ignores_order(const sql::Expr& aggregate) {
  const sql::Call& call = *aggregate.as<sql::Call>();
  if (bind::is_call(&call, {"count", "min", "max"})) return true;
  if (!bind::is_call(&call, {"sum", "avg"}) || call.arguments.empty()) return false;
  bool plain = true;
  sql::walk(*call.arguments.front().value, [&](const sql::Expr& expr) {
    const auto* binary = expr.as<sql::Binary>();
    plain =
        plain && (expr.as<sql::ColumnRef>() != nullptr || (binary != nullptr && binary->op <= sql::BinaryOp::multiply));
    return plain;
  });
  return plain;
}

bool is_group_key(const bind::BoundQuery& query, const sql::Expr& expr, const bind::Output& key) {
  const auto* alias = std::get_if<bind::OutputRef>(&query.binding(expr));
  const sql::Expr* meant = alias != nullptr ? alias->block->outputs[alias->index].expr : &expr;
  if (key.slot) return query.slot(expr) == key.slot;
  return meant != nullptr && key.expr != nullptr &&
         query.tree().source(meant->span) == query.tree().source(key.expr->span);
}

// SQLite and MySQL take a column that is not grouped by from the first row that they read.
bool has_bare_column(const bind::BoundQuery& query, const bind::Block& block) {
  bool found = std::ranges::contains(block.outputs, nullptr, &bind::Output::expr);
  bind::for_each_expression(block, [&](const sql::Expr& root, bind::Clause clause) {
    if (clause != bind::Clause::output && clause < bind::Clause::having) return;
    sql::walk(root, [&](const sql::Expr& expr) {
      const auto is_it = [&](const bind::Output& key) { return is_group_key(query, expr, key); };
      if (std::ranges::contains(block.aggregates, &expr) || std::ranges::any_of(block.group_by, is_it)) return false;
      found = found || std::holds_alternative<bind::Slot>(query.binding(expr)) || query.subquery(expr) != nullptr;
      return !found;
    });
  });
  return found;
}

}  // namespace

bool may_show_row_order(const bind::BoundQuery& query, const bind::Block& block) {
  if (!block.aggregated || !std::ranges::all_of(block.aggregates, [](const auto* one) { return ignores_order(*one); }))
    return true;
  if (query.dialect()->scoping.bare_columns) return has_bare_column(query, block);
  // PostgreSQL's groups come out of a hash table, where the first of two that collide stays first.
  bool has_window = false;
  bind::for_each_expression(block, [&](const sql::Expr& root, bind::Clause) {
    sql::walk(root, [&](const sql::Expr& expr) {
      has_window = has_window || (expr.as<sql::Call>() != nullptr && expr.as<sql::Call>()->over != nullptr);
      return !has_window;
    });
  });
  return has_window || !std::ranges::all_of(block.group_by, [&](const bind::Output& key) {
           return std::ranges::any_of(block.query->order_by, [&](const sql::OrderItem& item) {
             return item.expr != nullptr && is_group_key(query, *item.expr, key);
           });
         });
}

}  // namespace martlet::guard
