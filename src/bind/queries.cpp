// Binds queries: WITH, the clauses of a SELECT, VALUES and set operations.
#include <algorithm>

#include "base/result.h"
#include "bind/pass.h"
#include "sql/functions.h"
#include "sql/printer.h"
#include "sql/rules/names.h"
#include "sql/walk.h"

namespace martlet::bind {
namespace {

const sql::Name* bare_name(const sql::Expr& expr) {
  const auto* column = expr.as<sql::ColumnRef>();
  return column != nullptr && column->parts.size() == 1 ? column->parts.data() : nullptr;
}

// Whether GROUP BY ALL groups by it: it reads a column, and folds no rows.
bool is_grouped_by_all(const Output& output, const BoundQuery::State& state) {
  if (output.expr == nullptr) return true;
  bool reads = false;
  bool folds = false;
  sql::walk(*output.expr, [&](const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (call != nullptr && (call->over != nullptr || sql::is_aggregate(*call, state.tree.dialect))) folds = true;
    if (const auto* alias = std::get_if<OutputRef>(&state.bindings[expr.id])) {
      (is_grouped_by_all(alias->block->outputs[alias->index], state) ? reads : folds) = true;
    } else if (expr.as<sql::ColumnRef>() != nullptr) {
      reads = true;
    }
    return !folds;
  });
  return reads && !folds;
}

Output passed_on(const Output& output) { return {.name = output.name, .aliased = true, .masked = output.masked}; }

}  // namespace

Block& Pass::new_block(const sql::Query& query, Block::Role role, const Block* parent) {
  auto& block = make<Block>(arena_);
  block.query = &query;
  block.select = query.as<sql::Select>();
  block.parent = parent;
  block.role = role;
  return block;
}

Block& Pass::bind_query(const sql::Query& query, Block::Role role, const Block* parent, const Scope* outer) {
  Block& block = new_block(query, role, parent);
  fill_block(block, outer);
  return block;
}

void Pass::fill_block(Block& block, const Scope* outer) {
  const sql::Query& query = *block.query;
  depth_ += block_depth;
  spend({block_work}, query.span);

  auto& entries = make_vector<CteScope::Entry>();
  entries.resize(query.ctes.size());
  const CteScope with{ctes_, &query, outer, &block, entries.data(), entries.size()};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].block == nullptr) bind_cte(with, i);
  }
  if (!entries.empty()) ctes_ = &with;

  std::visit(Overloaded{[&](const sql::Select&) { bind_select(block, outer); },
                        [&](const sql::Values& values) { bind_values(block, values, outer); },
                        [&](const sql::SetOperation& operation) { bind_set_operation(block, operation, outer); },
                        [&](const sql::Bracketed& inner) {
                          block.branches.push_back(&bind_query(*inner.query, Block::Role::branch, &block, outer));
                          for (const Output& output : block.branches[0]->outputs)
                            block.outputs.push_back(passed_on(output));
                        }},
             query.body);
  if (block.select == nullptr) bind_outer_order(block, outer);
  const Scope without_tables{.parent = outer, .block = &block};
  bind_expression(query.limit.count, without_tables);
  bind_expression(query.limit.offset, without_tables);

  for (const auto& entry : entries) {
    if (!entry.read) spend({entry.cost.work}, query.span);
  }
  spend({block.outputs.size()}, query.span);
  ctes_ = with.parent;
  depth_ -= block_depth;
  state_.blocks.push_back(&block);
}

void Pass::bind_cte(const CteScope& with, std::size_t index) {
  const sql::Query& query = *with.query;
  const sql::Cte& cte = query.ctes[index];
  names_.find(
      with.entries, index, [&](std::size_t i) { return query.ctes[i].name.text; }, cte.name.text,
      [&](std::size_t earlier) {
        if (!means(cte.name, defined(query.ctes[earlier].name), dialect_)) return true;
        refuse(sql::Reason::syntax, cat("two CTEs are named ", in_quotes(cte.name.text)), cte.name.span);
      });

  CteScope inside = with;
  const bool all = rules_.visible_ctes == sql::Names::Ctes::all ||
                   (rules_.visible_ctes == sql::Names::Ctes::all_if_recursive && query.recursive);
  inside.visible = all ? query.ctes.size() : index + (query.recursive ? 1 : 0);
  const CteScope* const around = std::exchange(ctes_, &inside);

  CteScope::Entry& entry = with.entries[index];
  entry.block = &new_block(*cte.query, Block::Role::cte, with.owner);
  entry.cost = measure([&] { fill_block(*entry.block, with.outer); });
  work_ -= entry.cost.work;  // it is paid for where it is read
  entry.done = true;
  ctes_ = around;
}

void Pass::bind_select(Block& block, const Scope* outer) {
  const sql::Select& select = *block.select;
  Scope scope{.parent = outer, .block = &block};
  if (select.from != nullptr) scope.from = &bind_from(*select.from, block, outer, outer);

  auto& costs = make_vector<Cost>();
  Scope with_aliases = scope;
  with_aliases.aliases = &costs;
  block.outputs.reserve(select.items.size());
  for (const sql::SelectItem& item : select.items) {
    const Cost cost = measure([&] { bind_item(item, rules_.aliases_in_select ? with_aliases : scope); });
    costs.resize(block.outputs.size(), item.expr->as<sql::Star>() != nullptr ? Cost{1, 1} : cost);
  }

  const Scope& clauses = rules_.aliases_in_where ? with_aliases : scope;
  if (rules_.on_sees_all_tables) {
    // SQLite moves ON into WHERE, where every table and alias is in sight.
    for (const BoundJoin& join : block.joins) bind_expression(join.syntax->on, clauses);
  }
  bind_expression(select.where, clauses);
  for (const sql::Expr* group : select.group_by)
    bind_group(*group, rules_.aliases_in_group_by == sql::Names::GroupAliases::anywhere ? with_aliases : scope,
               with_aliases);
  for (const Output& output : block.outputs) {
    if (select.group_by_all && is_grouped_by_all(output, state_)) block.group_by.push_back(output);
  }
  bind_expression(select.having, rules_.aliases_in_having ? with_aliases : scope);
  for (const sql::NamedWindow& named : select.windows) {
    sql::for_each_child(named.window, [&](const sql::Expr& child) { bind_expression(&child, clauses); });
  }
  bind_expression(select.qualify, clauses);

  Scope ordering = with_aliases;
  ordering.outputs_first = rules_.aliases_in_order_by == sql::Names::OrderAliases::before_columns;
  for (const sql::Expr* key : select.distinct_on) bind_order(*key, ordering);
  for (const sql::OrderItem& item : block.query->order_by) {
    if (item.expr != nullptr) bind_order(*item.expr, ordering);
    const auto mask = item.expr == nullptr ? std::ranges::find_if(block.outputs, &Output::masked) : block.outputs.end();
    if (mask != block.outputs.end()) refuse_mask(mask->name, block.query->span);
  }

  if (block.role == Block::Role::branch) branch_scopes_.emplace(&block, with_aliases);
  block.aggregated =
      !select.group_by.empty() || !block.group_by.empty() || select.having != nullptr || !block.aggregates.empty();
  check_masks_kept_apart(block.group_by, "GROUP BY", block.query->span);
  if (select.distinct && select.distinct_on.empty())
    check_masks_kept_apart(block.outputs, "DISTINCT", block.query->span);
}

void Pass::bind_item(const sql::SelectItem& item, const Scope& scope) {
  const sql::Expr& expr = *item.expr;
  if (expr.as<sql::Star>() != nullptr) return expand_star(expr, scope);
  bind_node(expr, scope);

  Block& block = *scope.block;
  Output output{.expr = &expr, .slot = slot_of(state_, expr), .aliased = !item.alias.absent(), .masked = masked(expr)};
  const auto* column = expr.as<sql::ColumnRef>();
  if (output.aliased) {
    output.name = defined(item.alias);
  } else if (column != nullptr && !std::holds_alternative<QuotedString>(state_.bindings[expr.id])) {
    output.name = defined(column->parts.back());
  } else if (rules_.result_names == sql::Names::ResultNames::source_text && expr.as<sql::Literal>() == nullptr) {
    output.name = state_.tree.source(expr.span);
  } else if (block.role != Block::Role::root || rules_.result_names != sql::Names::ResultNames::rendered) {
    // DuckDB's names are costly to render, and nothing can read those of the outermost block.
    output.name = keep(rules_.column_name(expr, block.outputs.size(), state_.tree));
    spend({output.name.size() / 4}, expr.span);
  }
  block.outputs.push_back(output);
}

bool Pass::bind_position(const sql::Expr& expr, const Block& block) {
  const auto* literal = expr.as<sql::Literal>();
  if (literal == nullptr || literal->kind != sql::Literal::Kind::integer) return false;
  // One that is out of range is left for the engine to complain of.
  const auto position = parse_integer(literal->text).value_or(0);
  if (position < 1 || std::cmp_greater(position, block.outputs.size())) return false;
  state_.bindings[expr.id] = OutputRef{&block, static_cast<std::size_t>(position - 1)};
  return true;
}

void Pass::bind_group(const sql::Expr& expr, const Scope& scope, const Scope& with_aliases) {
  Block& block = *scope.block;
  using Kind = sql::Collection::Kind;
  if (const auto* set = expr.as<sql::Collection>();
      set != nullptr && (set->kind == Kind::tuple || set->kind >= Kind::rollup)) {
    block.grouping_sets = block.grouping_sets || set->kind != Kind::tuple;
    for (const sql::Expr* member : set->items) bind_group(*member, scope, with_aliases);
    return;
  }
  if (!bind_position(expr, block)) {
    bind_node(expr, bare_name(expr) != nullptr && rules_.aliases_in_group_by == sql::Names::GroupAliases::bare
                        ? with_aliases
                        : scope);
  }
  if (const auto* alias = std::get_if<OutputRef>(&state_.bindings[expr.id]);
      alias != nullptr && alias->block == &block) {
    block.group_by.push_back(block.outputs[alias->index]);
    return;
  }
  const Slot slot = slot_of(state_, expr);
  block.group_by.push_back({.name = slot ? slot.relation->column_name(slot.column) : "",
                            .expr = &expr,
                            .slot = slot,
                            .masked = masked(expr)});
}

void Pass::bind_order(const sql::Expr& expr, const Scope& scope) {
  if (!bind_position(expr, *scope.block)) {
    Scope chosen = scope;
    if (bare_name(expr) != nullptr) {
      chosen.outputs_first = true;
    } else if (rules_.aliases_in_order_by == sql::Names::OrderAliases::bare) {
      chosen.aliases = nullptr;
    }
    bind_node(expr, chosen);
  }
  refuse_if_masked(expr);
}

void Pass::bind_values(Block& block, const sql::Values& values, const Scope* outer) {
  const Scope scope{.parent = outer, .block = &block};
  for (const auto& row : values.rows) {
    for (const sql::Expr* cell : row) bind_expression(cell, scope);
  }
  const std::size_t width = values.rows.empty() ? 0 : values.rows.front().size();
  for (std::size_t i = 0; i < width; ++i) {
    block.outputs.push_back({.name = keep(rules_.values_column(i)), .aliased = true});
  }
}

void Pass::bind_set_operation(Block& block, const sql::SetOperation& operation, const Scope* outer) {
  // The first branch names the columns before the others are bound, as they may read a recursive CTE.
  block.branches.push_back(&bind_query(*operation.first, Block::Role::branch, &block, outer));
  for (const Output& output : block.branches[0]->outputs) block.outputs.push_back(passed_on(output));

  bool compares_rows = false;
  for (const sql::SetStep& step : operation.steps) {
    const Block& branch = bind_query(*step.query, Block::Role::branch, &block, outer);
    block.branches.push_back(&branch);
    compares_rows = compares_rows || !step.all || step.op != sql::SetStep::Op::set_union;
    for (std::size_t i = 0; i < branch.outputs.size(); ++i) {
      const Output& output = branch.outputs[i];
      std::size_t place = i;
      if (step.by_name) {
        const Binding named = find_output({output.name}, {.block = &block}, false);
        place = std::holds_alternative<OutputRef>(named) ? std::get<OutputRef>(named).index : block.outputs.size();
        if (place == block.outputs.size()) block.outputs.push_back(passed_on(output));
      }
      if (output.masked && place < block.outputs.size()) block.outputs[place].masked = true;
    }
  }
  const auto mask = std::ranges::find_if(block.outputs, &Output::masked);
  if (compares_rows && mask != block.outputs.end()) refuse_mask(mask->name, block.query->span);
}

// ORDER BY after a set operation, VALUES or brackets names a result column; SQLite and DuckDB also take an expression
// of one of the branches, and match it to a result column themselves.
void Pass::bind_outer_order(Block& block, const Scope* outer) {
  if (block.query->order_by.empty()) return;
  auto& costs = make_vector<Cost>();
  costs.resize(block.outputs.size());
  Scope scope{.parent = outer, .block = &block, .aliases = &costs, .outputs_first = true};

  std::vector<const Block*> selects(block.branches.begin(), block.branches.end());
  for (std::size_t i = 0; i < selects.size(); ++i) {
    const Block& branch = *selects[i];
    selects.insert(selects.end(), branch.branches.begin(), branch.branches.end());
  }
  // Only the first few are searched, which bounds the depth of the chain.
  selects.resize(std::min<std::size_t>(selects.size(), 32));
  for (auto branch = selects.rbegin(); branch != selects.rend(); ++branch) {
    const auto level = branch_scopes_.find(*branch);
    if (level == branch_scopes_.end()) continue;
    auto& around = make<Scope>(level->second);
    around.parent = scope.parent;
    scope.parent = &around;
  }
  for (const sql::OrderItem& item : block.query->order_by) {
    if (item.expr == nullptr) continue;
    if (!bind_position(*item.expr, block)) bind_node(*item.expr, scope);
    refuse_if_masked(*item.expr);
  }
  block.aggregates.clear();
}

}  // namespace martlet::bind
