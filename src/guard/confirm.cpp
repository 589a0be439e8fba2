// The second look at scoped text. It shares nothing with the first but the parser and the binder.
#include <algorithm>

#include "base/text.h"
#include "bind/binder.h"
#include "guard/scoping.h"
#include "policy/permissions.h"
#include "sql/parser.h"

namespace martlet::guard {
namespace {

std::unexpected<sql::Refusal> unconfirmed(std::string_view cause) {
  return std::unexpected(
      sql::Refusal{sql::Reason::syntax, cat("the scoping of this query could not be confirmed: ", cause)});
}

bool inside(sql::Span outer, std::uint32_t offset) { return outer.begin <= offset && offset < outer.end; }

bool is_faithful(const bind::Relation& relation, mart::TableId table, const policy::Policy& policy,
                 const sql::Tree& tree) {
  const policy::Scope& scope = policy.scope(table);
  const auto& columns = policy.catalog().tables()[table].columns;
  if (scope.where.empty() && scope.columns.empty()) return true;
  const bind::Block* block = relation.block;
  // DuckDB's barrier is a query around the scope.
  while (block != nullptr && block->select != nullptr && block->select->where == nullptr &&
         block->relations.size() == 1 && tree.source(block->query->span).ends_with("TABLESAMPLE system(100%)")) {
    block = block->relations.front()->block;
  }
  if (block == nullptr || block->select == nullptr || block->relations.size() != 1) return false;
  if (!scope.where.empty()) {
    const sql::Expr* where = block->select->where;
    const auto* chain = where != nullptr ? where->as<sql::Logical>() : nullptr;
    const bool loosened = chain != nullptr && chain->op == sql::Logical::Op::disjunction && !where->parenthesized;
    if (where == nullptr || loosened || !tree.source(where->span).starts_with(scope.where)) return false;
  }
  return scope.columns.empty() || std::ranges::all_of(block->outputs, [&](const bind::Output& output) {
           if (!output.slot) return true;
           const auto column = std::ranges::find(columns, output.slot.relation->column_name(output.slot.column),
                                                 &bind::CatalogColumn::name);
           // A view that `grants` made gives the mask itself.
           const auto* source = output.slot.relation->table;
           const bool is_mask =
               source != nullptr && policy::is_made_by_grants(policy.mart().schema.tables[*source->stored]);
           return column != columns.end() &&
                  (policy::usable(column->access) || (is_mask && column->access == bind::Access::masked));
         });
}

}  // namespace

sql::OrRefusal<void> confirm(const ScopedText& scoped, const policy::Policy& policy, const bind::Catalog& physical) {
  const auto bound =
      sql::parse_query(scoped.text, physical.dialect(), {.printed = true}).and_then([&](const sql::Tree& tree) {
        return bind::bind(tree, physical);
      });
  // The cause could name physical tables, which are not the caller's to know.
  if (!bound && bound.error().reason == sql::Reason::too_large) {
    return std::unexpected(sql::Refusal{sql::Reason::too_large, "with its tables scoped, the query is too large"});
  }
  if (!bound) return unconfirmed("its printed form does not read back");

  std::size_t confirmed = 0;
  for (const bind::Block* block : bound->blocks()) {
    for (const bind::Relation* relation : block->relations) {
      const std::uint32_t at = relation->syntax->span.begin;
      const auto next =
          std::ranges::upper_bound(scoped.replacements, at, {}, [](const auto& one) { return one.span.begin; });
      if (next == scoped.replacements.begin() || !inside(next[-1].span, at)) {
        if (relation->table != nullptr) return unconfirmed("it reads a table outside any scope");
        continue;
      }
      const ScopedText::Replacement& replacement = next[-1];
      if (relation->cte != nullptr && !inside(replacement.span, relation->cte->name.span.begin)) {
        return unconfirmed("a CTE captures a name of a scope");
      }
      if (at != replacement.span.begin) continue;
      if (!is_faithful(*relation, replacement.table, policy, bound->tree()))
        return unconfirmed("a scope lacks its filter");
      ++confirmed;
    }
  }
  if (confirmed != scoped.replacements.size()) return unconfirmed("a scope is not where it was put");
  return {};
}

}  // namespace martlet::guard
