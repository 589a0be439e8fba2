#include "guard/enums.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "bind/lineage.h"
#include "meaning/listed_values.h"
#include "sql/rules/grammar.h"
#include "sql/rules/semantics.h"
#include "sql/splice.h"

namespace martlet::guard {
namespace {

using Operands = std::vector<const sql::Expr*>;
using EnumColumn = std::optional<mart::ColumnId>;

constexpr std::size_t most_members_looked_up = 32;

// The operands whose type an expression takes.
Operands typed_operands(const sql::Expr& expr) {
  Operands operands;
  if (const auto* choice = expr.as<sql::Case>()) {
    for (const sql::When& when : choice->whens) operands.push_back(when.result);
    if (choice->otherwise != nullptr) operands.push_back(choice->otherwise);
  }
  const auto* call = expr.as<sql::Call>();
  if (call == nullptr || call->receiver != nullptr || !call->qualifier.empty()) return operands;
  for (const sql::OrderItem& item : call->within_group) {
    if (bind::is_call(call, {"mode", "percentile_disc"})) operands.push_back(item.expr);
  }
  const bool all = bind::is_call(call, {"coalesce", "nullif", "greatest", "least"});
  const bool shifts = bind::is_call(call, {"lag", "lead"});
  const bool first =
      (call->arguments.size() == 1 && bind::is_call(call, {"min", "max", "mode", "median", "any_value", "first", "last",
                                                           "first_value", "last_value"})) ||
      (call->arguments.size() == 2 && bind::is_call(call, {"nth_value", "arg_min", "arg_max", "min_by", "max_by"}));
  for (std::size_t i = 0; i < call->arguments.size(); ++i) {
    if (all || (shifts && i != 1) || (first && i == 0)) operands.push_back(call->arguments[i].value);
  }
  return operands;
}

class EnumFinder {
 public:
  EnumFinder(const bind::BoundQuery& query, const policy::Policy& policy, meaning::Lookup& lookup)
      : query_(query), policy_(policy), lookup_(lookup) {}

  sql::OrRefusal<Expressions> find() && {
    sql::for_each_expression(query_.tree(), [&](const sql::Expr& expr) { all_.push_back(&expr); });
    for (const sql::Expr* expr : all_) keep_operands(*expr);
    // Parents come after the blocks that they hold, and are the ones to say what becomes of their outputs.
    for (const bind::Block* block : query_.blocks()) look_at_block(*block);
    for (const bind::Block* block : query_.blocks()) keep_outputs(*block);
    Expressions cast;
    for (const sql::Expr* expr : all_) {
      check_nameless(*expr);
      if (of(*expr) && !kept_.contains(expr)) cast.insert(expr);
    }
    if (refusal_) return std::unexpected(*std::move(refusal_));
    return cast;
  }

 private:
  // ---- What is of an ENUM type ----

  EnumColumn of(bind::Slot slot) {
    if (const auto column = bind::mart_column(slot)) return policy_.hides_members(*column) ? column : std::nullopt;
    const bind::Block* block = slot ? slot.relation->block : nullptr;
    if (block == nullptr) return std::nullopt;
    return of(slot.relation->recursive ? *block->branches.front() : *block, slot.column);
  }

  EnumColumn of(const bind::Block& block, std::size_t index) {
    if (index >= block.outputs.size()) return std::nullopt;
    const bind::Output& output = block.outputs[index];
    if (block.branches.empty()) return output.expr != nullptr ? of(*output.expr) : of(output.slot);
    if (const auto known = of_branches_.find({&block, index}); known != of_branches_.end()) return known->second;
    return of_branches_[{&block, index}] = of_branches(block, index);
  }

  EnumColumn of_branches(const bind::Block& block, std::size_t index) {
    const auto* operation = block.query->as<sql::SetOperation>();
    if (operation != nullptr && std::ranges::any_of(operation->steps, &sql::SetStep::by_name)) return std::nullopt;
    EnumColumn found;
    for (const bind::Block* branch : block.branches) found = found ? found : of(*branch, index);
    const auto fits = [&](const bind::Block* branch) {
      const sql::Expr* expr = index < branch->outputs.size() ? branch->outputs[index].expr : nullptr;
      return of(*branch, index) || (expr != nullptr && is_member(*expr, *found));
    };
    return found && std::ranges::all_of(block.branches, fits) ? found : std::nullopt;
  }

  EnumColumn of(const sql::Expr& expr) {
    if (const auto known = of_.find(&expr); known != of_.end()) return known->second;
    const bind::Binding& binding = query_.binding(expr);
    const auto* subquery = expr.as<sql::Subquery>();
    EnumColumn found;
    if (const auto* slot = std::get_if<bind::Slot>(&binding)) {
      found = of(*slot);
    } else if (const auto* output = std::get_if<bind::OutputRef>(&binding)) {
      found = of(*output->block, output->index);
    } else if (subquery != nullptr && subquery->kind == sql::Subquery::Kind::scalar) {
      found = of(*query_.subquery(expr), 0);
    } else {
      found = shared_by(typed_operands(expr));
    }
    return of_[&expr] = found;
  }

  EnumColumn first_among(const Operands& operands) {
    EnumColumn found;
    for (const sql::Expr* operand : operands) found = found ? found : of(*operand);
    return found;
  }

  EnumColumn shared_by(const Operands& operands) {
    const EnumColumn found = first_among(operands);
    const auto fits = [&](const sql::Expr* operand) { return of(*operand) || is_member(*operand, *found); };
    return found && std::ranges::all_of(operands, fits) ? found : std::nullopt;
  }

  // Null, or text that the caller's own rows show to be a member. DuckDB takes no text for one.
  bool is_member(const sql::Expr& expr, mart::ColumnId column) {
    const auto* literal = expr.as<sql::Literal>();
    if (literal == nullptr || literal->kind == sql::Literal::Kind::null) return literal != nullptr;
    return literal->kind == sql::Literal::Kind::string && query_.dialect()->semantics.enum_literals &&
           ++looked_up_ <= most_members_looked_up &&
           meaning::holds(policy_, lookup_, column, literal->text).value_or(false);
  }

  // ---- Where it may stay one ----

  void keep(const sql::Expr* expr) {
    kept_.insert(expr);
    if (expr != nullptr && expr->as<sql::Collection>() != nullptr && in_group_by_)
      sql::for_each_child(*expr, [&](const sql::Expr& member) { keep(&member); });
  }

  void keep_window(const sql::Window& window) {
    for (const sql::Expr* key : window.partition_by) keep(key);
    for (const sql::OrderItem& item : window.order_by) keep(item.expr);
  }

  void keep_operands(const sql::Expr& expr) {
    Operands children;
    sql::for_each_child(expr, [&](const sql::Expr& child) { children.push_back(&child); });
    const auto* call = expr.as<sql::Call>();
    if (of(expr)) kept_.insert_range(typed_operands(expr));
    if (expr.as<sql::Is>() != nullptr || expr.as<sql::Cast>() != nullptr || bind::is_call(call, {"count", "grouping"}))
      kept_.insert_range(children);
    if (call != nullptr) {
      for (const sql::OrderItem& item : call->order_by) keep(item.expr);
      if (call->over != nullptr) keep_window(*call->over);
      if (call->arguments.size() > 1 && bind::is_call(call, {"arg_min", "arg_max", "min_by", "max_by"}))
        keep(call->arguments[1].value);
    }
    keep_compared(expr, children);
  }

  void keep_compared(const sql::Expr& expr, const Operands& children) {
    if (const bind::Block* inner = query_.subquery(expr)) {
      const auto* subquery = expr.as<sql::Subquery>();
      const bool stays =
          subquery != nullptr ? subquery->kind != sql::Subquery::Kind::array : of(*children.front()) && of(*inner, 0);
      if (stays) kept_.insert_range(children);
      for (std::size_t i = 0; !stays && i < inner->outputs.size(); ++i) as_text(*inner, i);
      return;
    }
    const auto* binary = expr.as<sql::Binary>();
    const bool compares = binary != nullptr && sql::is_comparison(binary->op);
    const bool by_order = expr.as<sql::Between>() != nullptr ||
                          (compares && binary->op >= sql::BinaryOp::less && binary->op <= sql::BinaryOp::greater_equal);
    const EnumColumn column = first_among(children);
    if (!column || (!compares && !by_order)) return;
    const auto is_enum = [&](const sql::Expr* child) { return of(*child).has_value(); };
    if (by_order ? shared_by(children).has_value() : std::ranges::all_of(children, is_enum)) {
      kept_.insert_range(children);
    } else if (by_order && query_.dialect()->semantics.enum_literals) {
      refuse(*column, "can be compared by order only with a value that your rows hold", expr.span);
    }
  }

  void look_at_block(const bind::Block& block) {
    for (const sql::OrderItem& item : block.query->order_by) keep(item.expr);
    for (const bind::Block* branch : block.branches) {
      for (std::size_t i = 0; i < branch->outputs.size(); ++i) {
        if (!of(block, i)) as_text(*branch, i);
      }
    }
    if (block.select == nullptr) return;
    for (const sql::Expr* key : block.select->distinct_on) keep(key);
    for (const sql::NamedWindow& named : block.select->windows) keep_window(named.window);
    in_group_by_ = true;
    for (const sql::Expr* key : block.select->group_by) keep(key);
    in_group_by_ = false;
    for (const bind::BoundJoin& join : block.joins) {
      for (const auto& [left, right] : join.equated) {
        const bind::Slot other = bind::origin(of(left) ? right : left);
        const EnumColumn column = of(left) ? of(left) : of(right);
        if (column && !(of(left) && of(right)) && other.relation->table == nullptr)
          refuse(*column, "can be joined to this only with ON", join.span);
      }
    }
  }

  void as_text(const bind::Block& block, std::size_t index) {
    if (!as_text_.emplace(&block, index).second) return;
    for (const bind::Block* branch : block.branches) as_text(*branch, index);
  }

  void keep_outputs(const bind::Block& block) {
    for (std::size_t i = 0; block.select != nullptr && i < block.outputs.size(); ++i) {
      const sql::Expr* expr = block.outputs[i].expr;
      if (!as_text_.contains({&block, i})) {
        keep(expr);
      } else if (const EnumColumn column = of(block, i); column && expr == nullptr) {
        refuse(*column, "must be named here, and not taken in by a star", block.query->span);
      }
    }
  }

  // ---- Where there is nothing to cast ----

  EnumColumn in(const bind::Relation& relation) {
    EnumColumn found;
    for (std::size_t i = 0; !found && i < relation.column_count(); ++i) found = of({&relation, i});
    return found;
  }

  // Any column, alias or table that goes by this name; any at all, for none.
  EnumColumn named(std::optional<std::string_view> name) {
    const auto is_it = [&](std::string_view other) { return !name || iequals(*name, other); };
    for (const bind::Block* block : query_.blocks()) {
      for (std::size_t i = 0; i < block->outputs.size(); ++i) {
        if (is_it(block->outputs[i].name) && of(*block, i)) return of(*block, i);
      }
      for (const bind::Relation* relation : block->relations) {
        for (std::size_t i = 0; i < relation->column_count(); ++i) {
          if ((is_it(relation->alias) || is_it(relation->column_name(i))) && of({relation, i}))
            return of({relation, i});
        }
      }
    }
    return std::nullopt;
  }

  void check_nameless(const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (refusal_) return;
    if (call != nullptr && !call->qualifier.empty() && query_.dialect()->syntax.method_calls) {
      if (const EnumColumn column = named(call->qualifier.back().text))
        refuse(*column, "must be written inside the function's brackets", expr.span);
    }
    const bool makes_text =
        expr.as<sql::Cast>() != nullptr ||
        bind::is_call(call, {"count", "to_json", "to_jsonb", "row_to_json", "json_agg", "jsonb_agg"});
    sql::for_each_child(expr, [&](const sql::Expr& child) {
      if (makes_text) made_text_.insert(&child);
      const EnumColumn column = child.as<sql::Star>() != nullptr && !makes_text ? named(std::nullopt) : std::nullopt;
      if (column) refuse(*column, "must be named here, and not taken in by a star", child.span);
    });
    const auto* row = std::get_if<bind::WholeRow>(&query_.binding(expr));
    if (const EnumColumn column = row != nullptr && !made_text_.contains(&expr) ? in(*row->relation) : std::nullopt)
      refuse(*column, "must be named here, and not taken in by a whole row", expr.span);
  }

  void refuse(mart::ColumnId column, std::string_view what, sql::Span span) {
    if (!refusal_)
      refusal_ = {sql::Reason::access_denied, cat(policy_.mart().full_name(column), " is an ENUM, and ", what), span};
  }

  const bind::BoundQuery& query_;
  const policy::Policy& policy_;
  meaning::Lookup& lookup_;
  Operands all_;  // parents first
  std::unordered_map<const sql::Expr*, EnumColumn> of_;
  std::map<std::pair<const bind::Block*, std::size_t>, EnumColumn> of_branches_;
  std::set<std::pair<const bind::Block*, std::size_t>> as_text_;  // outputs that meet other types
  Expressions kept_;
  Expressions made_text_;
  bool in_group_by_ = false;
  std::size_t looked_up_ = 0;
  std::optional<sql::Refusal> refusal_;
};

}  // namespace

sql::OrRefusal<Expressions> enums_to_cast(const bind::BoundQuery& query, const policy::Policy& policy,
                                          meaning::Lookup& lookup) {
  const auto is_enum = [&](bind::Slot slot) { return policy.hides_members(*bind::mart_column(slot)); };
  if (std::ranges::none_of(query.columns_read(), is_enum)) return Expressions();
  return EnumFinder(query, policy, lookup).find();
}

}  // namespace martlet::guard
