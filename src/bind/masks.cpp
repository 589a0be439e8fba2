// A masked column may be shown, and passed up through subqueries to be shown. The scoped table holds only the mask, so
// any other use could leak nothing; it is refused because it would give a wrong answer without a word.
#include <algorithm>

#include "bind/pass.h"

namespace martlet::bind {

bool Pass::masked(Slot slot) {
  const Block* block = slot.relation->block;
  return block != nullptr ? block->outputs[slot.column].masked : access_of(slot) == Access::masked;
}

bool Pass::masked(const Binding& binding) {
  if (const auto* slot = std::get_if<Slot>(&binding)) return masked(*slot);
  const auto* output = std::get_if<OutputRef>(&binding);
  return output != nullptr && output->block->outputs[output->index].masked;
}

bool Pass::masked(const sql::Expr& expr) const {
  const Block* block = state_.subqueries[expr.id];
  if (block == nullptr) return masked(state_.bindings[expr.id]);
  return block->role != Block::Role::exists && std::ranges::any_of(block->outputs, &Output::masked);
}

void Pass::refuse_if_masked(const sql::Expr& expr) const {
  if (!masked(expr)) return;
  if (const Block* block = state_.subqueries[expr.id]) {
    refuse_mask(std::ranges::find_if(block->outputs, &Output::masked)->name, expr.span);
  }
  refuse_mask(state_.tree.source(expr.span), expr.span);
}

// All masks are equal, so rows that differ only there would merge, unless their table's key keeps them apart.
void Pass::check_masks_kept_apart(const Vector<Output>& columns, std::string_view clause, sql::Span span) {
  const auto first_mask = std::ranges::find_if(columns, &Output::masked);
  if (first_mask == columns.end()) return;
  spend({columns.size() * std::ranges::count_if(columns, &Output::masked)}, span);
  for (const Output& column : columns) {
    if (!column.masked) continue;
    const Slot first = origin(column.slot);
    const CatalogTable* table = first ? first.relation->table : nullptr;
    const auto present = [&](std::size_t key) {
      return std::ranges::any_of(columns, [&](const Output& other) {
        return !other.masked && other.slot.relation == column.slot.relation &&
               origin(other.slot) == Slot{first.relation, key};
      });
    };
    if (table != nullptr && !table->key.empty() && std::ranges::all_of(table->key, present)) continue;
    refuse(sql::Reason::access_denied,
           cat(column.name, " is masked for this role, so ", clause, " can take it only beside its table's key"),
           column.expr != nullptr ? column.expr->span : span);
  }
}

void Pass::refuse_mask(std::string_view column, sql::Span span) {
  refuse(sql::Reason::access_denied,
         cat(column, " is masked for this role: it can be selected, but not filtered, joined, sorted or computed with"),
         span);
}

}  // namespace martlet::bind
