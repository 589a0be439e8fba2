// The one place that knows which children each node has.
#pragma once

#include <type_traits>
#include <vector>

#include "sql/ast.h"

namespace martlet::sql {

// A callable that is borrowed for the length of a call.
template <class Signature>
class Callback;
template <class Return, class... Arguments>
class Callback<Return(Arguments...)> {
 public:
  template <class F>
    requires(!std::is_same_v<F, Callback>)
  Callback(const F& f)
      : target_(&f), call_([](const void* target, Arguments... arguments) -> Return {
          return (*static_cast<const F*>(target))(arguments...);
        }) {}
  Return operator()(Arguments... arguments) const { return call_(target_, arguments...); }

 private:
  const void* target_;
  Return (*call_)(const void*, Arguments...);
};

// The expressions directly under one, in the order written, those of FILTER, ORDER BY and OVER included.
// It does not enter a subquery.
void for_each_child_of_any(const Expr& expr, Callback<void(const Expr&)> visit);
// The same, with no indirect call for the commonest nodes.
void for_each_child(const Expr& expr, const auto& visit) {
  if (const auto* binary = expr.as<Binary>()) {
    visit(*binary->left);
    visit(*binary->right);
  } else if (expr.as<ColumnRef>() == nullptr && expr.as<Literal>() == nullptr) {
    for_each_child_of_any(expr, visit);
  }
}
void for_each_child(const Window& window, Callback<void(const Expr&)> visit);
// The subquery directly under an expression (Subquery, In, Quantified), or null.
inline const Query* subquery_of(const Expr& expr) {
  if (const auto* subquery = expr.as<Subquery>()) return subquery->query;
  if (const auto* in = expr.as<In>()) return in->query;
  if (const auto* quantified = expr.as<Quantified>()) return quantified->query;
  return nullptr;
}
// An expression and all under it, outside subqueries, parents first. Return false to skip a node's children.
void walk(const Expr& expr, Callback<bool(const Expr&)> visit);
// The SELECT that names a query's columns, through brackets and set operations; null if VALUES does.
const Select* first_select(const Query& query);
// The conditions that an AND joins, through brackets; the expression itself if it is no AND; none for null.
std::vector<const Expr*> conjuncts(const Expr* expr);

}  // namespace martlet::sql
