// The children of each kind of node.
#include "sql/walk.h"

namespace martlet::sql {
namespace {

struct Children {
  Callback<void(const Expr&)> visit;

  void one(const Expr* expr) const {
    if (expr != nullptr) visit(*expr);
  }
  void one(const OrderItem& item) const { one(item.expr); }
  void one(const Argument& argument) const { one(argument.value); }
  void one(const StarReplacement& replacement) const { one(replacement.expr); }
  void one(const When& when) const { each(when.condition, when.result); }
  void one(const Window* window) const {
    if (window == nullptr) return;
    each(window->partition_by, window->order_by, window->start.offset);
    if (window->end != nullptr) one(window->end->offset);
  }
  template <class T>
  void one(List<T> items) const {
    for (const T& item : items) one(item);
  }
  void each(const auto&... parts) const { (one(parts), ...); }

  void operator()(const Literal& /*node*/) const {}
  void operator()(const TypedLiteral& /*node*/) const {}
  void operator()(const ColumnRef& /*node*/) const {}
  void operator()(const Parameter& /*node*/) const {}
  void operator()(const Subquery& /*node*/) const {}
  void operator()(const Interval& node) const { each(node.value); }
  void operator()(const Star& node) const { each(node.replace); }
  void operator()(const Unary& node) const { each(node.operand); }
  void operator()(const Binary& node) const { each(node.left, node.right); }
  void operator()(const Logical& node) const { each(node.operands); }
  void operator()(const Is& node) const { each(node.operand); }
  void operator()(const Between& node) const { each(node.operand, node.low, node.high); }
  void operator()(const Like& node) const { each(node.operand, node.pattern, node.escape); }
  void operator()(const In& node) const { each(node.operand, node.list, node.collection); }
  void operator()(const Quantified& node) const { each(node.left, node.collection); }
  void operator()(const Case& node) const { each(node.operand, node.whens, node.otherwise); }
  void operator()(const Cast& node) const { each(node.operand); }
  void operator()(const Collate& node) const { each(node.operand); }
  void operator()(const Call& node) const {
    each(node.receiver, node.arguments, node.order_by, node.within_group, node.filter, node.over);
  }
  void operator()(const Collection& node) const { each(node.items); }
  void operator()(const Subscript& node) const { each(node.operand, node.begin, node.end, node.step); }
  void operator()(const Field& node) const { each(node.operand); }
  void operator()(const Lambda& node) const { each(node.body); }
  void operator()(const Comprehension& node) const { each(node.element, node.source, node.condition); }
};

}  // namespace

void for_each_child_of_any(const Expr& expr, Callback<void(const Expr&)> visit) {
  std::visit(Children{visit}, expr.node);
}

void for_each_child(const Window& window, Callback<void(const Expr&)> visit) { Children{visit}.one(&window); }

void walk(const Expr& expr, Callback<bool(const Expr&)> visit) {
  if (visit(expr)) for_each_child(expr, [&](const Expr& child) { walk(child, visit); });
}

const Select* first_select(const Query& query) {
  if (const auto* operation = query.as<SetOperation>()) return first_select(*operation->first);
  if (const auto* bracketed = query.as<Bracketed>()) return first_select(*bracketed->query);
  return query.as<Select>();
}

std::vector<const Expr*> conjuncts(const Expr* expr) {
  std::vector<const Expr*> found;
  if (expr == nullptr) return found;
  walk(*expr, [&](const Expr& part) {
    const auto* logical = part.as<Logical>();
    const bool conjunction = logical != nullptr && logical->op == Logical::Op::conjunction;
    if (!conjunction) found.push_back(&part);
    return conjunction;
  });
  return found;
}

}  // namespace martlet::sql
