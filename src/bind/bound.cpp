#include "bind/bound.h"

#include "bind/state.h"

namespace martlet::bind {

const sql::Tree& BoundQuery::tree() const { return state_->tree; }
const Block& BoundQuery::root() const { return *state_->blocks.back(); }
sql::List<const Block*> BoundQuery::blocks() const { return state_->blocks; }
const Binding& BoundQuery::binding(const sql::Expr& expr) const { return state_->bindings[expr.id]; }
const Block* BoundQuery::subquery(const sql::Expr& expr) const { return state_->subqueries[expr.id]; }
Slot BoundQuery::slot(const sql::Expr& expr) const { return slot_of(*state_, expr); }
sql::List<Slot> BoundQuery::columns_read() const { return state_->columns_read; }

Slot slot_of(const BoundQuery::State& state, const sql::Expr& expr) {
  const Binding& binding = state.bindings[expr.id];
  if (const auto* slot = std::get_if<Slot>(&binding)) return *slot;
  if (const auto* output = std::get_if<OutputRef>(&binding)) return output->block->outputs[output->index].slot;
  return {};
}

Slot origin(Slot slot) {
  while (slot && slot.relation->block != nullptr && !slot.relation->recursive) {
    const Block* block = slot.relation->block;
    while (block->branches.size() == 1) block = block->branches.front();
    const Slot inner = block->outputs[slot.column].slot;
    if (!inner) break;
    slot = inner;
  }
  return slot;
}

std::optional<mart::ColumnId> mart_column(Slot slot) {
  if (!slot || slot.relation->table == nullptr || !slot.relation->table->id) return std::nullopt;
  return mart::ColumnId{*slot.relation->table->id, slot.column};
}

}  // namespace martlet::bind
