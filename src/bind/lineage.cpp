// Unfolds a bound query into frames, and follows columns through them.
#include "bind/lineage.h"

#include <algorithm>
#include <functional>

#include "base/text.h"

namespace martlet::bind {
namespace {

const Frame* frame_of(const Frame& from, const Block* block) {
  const Frame* frame = &from;
  while (frame != nullptr && frame->block != block) frame = frame->parent;
  return frame;
}

bool is_subquery(const Block& block) {
  return block.role == Block::Role::scalar || block.role == Block::Role::exists || block.role == Block::Role::in;
}

void add_conjuncts(Frame& frame, const sql::Expr* expr, const BoundJoin* join) {
  if (expr == nullptr) return;
  const auto* logical = expr->as<sql::Logical>();
  if (logical == nullptr || logical->op != sql::Logical::Op::conjunction)
    return frame.conditions.push_back({expr, join});
  for (const sql::Expr* operand : logical->operands) add_conjuncts(frame, operand, join);
}

void collect_conditions(Frame& frame) {
  const Block& block = *frame.block;
  for (const BoundJoin& join : block.joins) {
    if (join.syntax == nullptr) continue;
    add_conjuncts(frame, join.syntax->on, &join);
    if (join.syntax->kind != sql::Join::Kind::semi && join.syntax->kind != sql::Join::Kind::anti) continue;
    for (std::size_t i = join.middle; i < join.end; ++i) frame.sources[i].only_filters = true;
  }
  add_conjuncts(frame, block.select->where, nullptr);
}

void describe_branches(Frame& frame) {
  frame.arm = frame.branches.front()->arm;
  const auto* operation = frame.block->query->as<sql::SetOperation>();
  if (operation == nullptr) return;
  for (const sql::SetStep& step : operation->steps) {
    if (step.op == sql::SetStep::Op::set_union) frame.arm = nullptr;
    frame.distinct = !step.all;
  }
}

}  // namespace

void for_each_expression(const Block& block, sql::Callback<void(const sql::Expr&, Clause)> visit) {
  const auto offer = [&](const sql::Expr* expr, Clause clause) {
    if (expr != nullptr) visit(*expr, clause);
  };
  if (const sql::Select* select = block.select) {
    for (const Output& output : block.outputs) offer(output.expr, Clause::output);
    for (const Relation* relation : block.relations) {
      const auto* function = relation->syntax != nullptr ? relation->syntax->as<sql::TableFunction>() : nullptr;
      if (function != nullptr) offer(function->call, Clause::from);
    }
    for (const BoundJoin& join : block.joins) offer(join.syntax != nullptr ? join.syntax->on : nullptr, Clause::join);
    offer(select->where, Clause::where);
    for (const sql::Expr* expr : select->group_by) offer(expr, Clause::group);
    offer(select->having, Clause::having);
    offer(select->qualify, Clause::qualify);
  }
  for (const sql::OrderItem& item : block.query->order_by) offer(item.expr, Clause::order);
}

sql::List<const sql::Expr*> partition_of(const sql::Window& window, const Block& block) {
  const sql::Window* current = &window;
  if (block.select == nullptr) return current->partition_by;
  // A named window can build only on an earlier one.
  for (std::size_t i = block.select->windows.size(); i-- > 0 && current->partition_by.empty();) {
    const sql::NamedWindow& named = block.select->windows[i];
    if (iequals(named.name.text, current->base.text)) current = &named.window;
  }
  return current->partition_by;
}

bool is_call(const sql::Call* call, std::initializer_list<std::string_view> functions) {
  return call != nullptr && std::ranges::contains(functions, call->function);
}

Lineage::Lineage(const BoundQuery& query, std::pmr::memory_resource* arena)
    : query_(query), arena_(arena), frames_(arena), subqueries_(arena), readings_(arena) {
  for (const Block* block : query.blocks()) {
    if (is_subquery(*block)) subqueries_.push_back(block);
  }
  std::ranges::sort(subqueries_, [](const Block* a, const Block* b) {
    return a->parent != b->parent ? std::less{}(a->parent, b->parent) : std::less{}(a, b);
  });
  unfold(query.root(), nullptr, nullptr);
}

const Frame* Lineage::unfold(const Block& block, const Frame* parent, const Source* reader) {
  Frame& frame = *std::pmr::polymorphic_allocator<>(arena_).new_object<Frame>(arena_);
  frame.block = &block;
  frame.parent = parent;
  frame.reader = reader;
  frame.id = static_cast<std::uint32_t>(frames_.size());
  frames_.push_back(&frame);
  if (block.select != nullptr) {
    frame.arm = &frame;
    frame.distinct = block.select->distinct && block.select->distinct_on.empty();
    unfold_sources(frame);
    collect_conditions(frame);
  }
  for (const Block* branch : block.branches) frame.branches.push_back(unfold(*branch, &frame, reader));
  if (!frame.branches.empty()) describe_branches(frame);
  auto subquery = std::ranges::lower_bound(subqueries_, &block, {}, &Block::parent);
  for (; subquery != subqueries_.end() && (*subquery)->parent == &block; ++subquery) {
    frame.subqueries.push_back(unfold(**subquery, &frame, nullptr));
  }
  frame.end = static_cast<std::uint32_t>(frames_.size());
  return &frame;
}

void Lineage::unfold_sources(Frame& frame) {
  frame.sources.reserve(frame.block->relations.size());
  for (const Relation* relation : frame.block->relations) {
    frame.sources.push_back({.relation = relation, .frame = &frame, .id = source_count_++});
  }
  for (Source& source : frame.sources) {
    const Block* inner = source.relation->block;
    if (inner == nullptr || source.relation->recursive) continue;
    if (source.relation->cte != nullptr && ++readings_[inner] > max_readings) continue;
    source.inner = unfold(*inner, &frame, &source);
  }
}

sql::List<const Frame*> Lineage::frames_under(const Frame& frame) const {
  return frames().subspan(frame.id, frame.end - frame.id);
}

std::size_t Lineage::readings(const Block& block) const {
  const auto found = readings_.find(&block);
  return found == readings_.end() ? 1 : found->second;
}

Term Lineage::term(const Frame& frame, const sql::Expr& expr) const {
  const Binding& binding = query_.binding(expr);
  if (const auto* slot = std::get_if<Slot>(&binding)) {
    Term column = term(frame, *slot);
    column.expr = &expr;
    return column;
  }
  if (const auto* alias = std::get_if<OutputRef>(&binding)) {
    const Frame* owner = frame_of(frame, alias->block);
    return owner != nullptr ? term(*owner, alias->block->outputs[alias->index]) : Term{&frame};
  }
  return {&frame, &expr};
}

Term Lineage::term(const Frame& frame, const Output& output) const {
  if (output.expr != nullptr) return term(frame, *output.expr);
  return output.slot ? term(frame, output.slot) : Term{&frame};
}

Term Lineage::term(const Frame& frame, Slot slot) {
  if (const Frame* owner = frame_of(frame, slot.relation->owner)) {
    for (const Source& source : owner->sources) {
      if (source.relation == slot.relation) return Term::of(source, slot.column);
    }
  }
  return {&frame};
}

const Frame* Lineage::subquery(const Frame& frame, const sql::Expr& expr) const {
  if (frame.subqueries.empty()) return nullptr;
  const Block* block = query_.subquery(expr);
  const auto found = std::ranges::lower_bound(frame.subqueries, block, {}, &Frame::block);
  return found != frame.subqueries.end() && (*found)->block == block ? *found : nullptr;
}

Term Lineage::resolve(Term value) const {
  while (value.source != nullptr && value.source->inner != nullptr && value.source->inner->arm != nullptr) {
    const Frame& arm = *value.source->inner->arm;
    if (value.column >= arm.block->outputs.size()) break;
    value = term(arm, arm.block->outputs[value.column]);
  }
  return value;
}

void Lineage::for_each_definition(const Frame& frame, std::size_t column, sql::Callback<void(Term)> visit) const {
  const auto& outputs = frame.block->outputs;
  if (column >= outputs.size()) return;
  if (frame.branches.empty()) return visit(term(frame, outputs[column]));
  const auto* operation = frame.block->query->as<sql::SetOperation>();
  for (std::size_t i = 0; i < frame.branches.size(); ++i) {
    const sql::SetStep* step = i > 0 ? &operation->steps[i - 1] : nullptr;
    if (step != nullptr && step->op != sql::SetStep::Op::set_union) continue;
    std::size_t position = column;
    if (step != nullptr && step->by_name) {
      const auto& own = frame.branches[i]->block->outputs;
      const auto same_name = [&](const Output& output) { return iequals(output.name, outputs[column].name); };
      position = static_cast<std::size_t>(std::ranges::find_if(own, same_name) - own.begin());
    }
    for_each_definition(*frame.branches[i], position, visit);
  }
}

void Lineage::for_each_column(Term value, sql::Callback<void(Term)> visit) const {
  for_each_column(value, visit, [](const sql::Expr&) { return true; });
}

void Lineage::for_each_column(Term value, sql::Callback<void(Term)> visit,
                              sql::Callback<bool(const sql::Expr&)> enter) const {
  if (value.source != nullptr) return visit(value);
  // Aliases may build on one another in a chain too long to recurse along.
  std::vector<Term> aliased;
  while (true) {
    if (value.expr != nullptr) {
      sql::walk(*value.expr, [&](const sql::Expr& node) {
        if (node.as<sql::ColumnRef>() == nullptr) return enter(node);
        const Term named = term(*value.frame, node);
        if (named.source != nullptr) {
          visit(named);
        } else if (named.expr != &node) {
          aliased.push_back(named);
        }
        return false;
      });
    }
    if (aliased.empty()) return;
    value = aliased.back();
    aliased.pop_back();
  }
}

void Lineage::for_each_outer_column(const Frame& frame, sql::Callback<void(Term)> visit) const {
  for (const Frame* under : frames_under(frame)) {
    for_each_expression(*under->block, [&](const sql::Expr& expr, Clause) {
      for_each_column({under, &expr}, [&](Term column) {
        if (!frame.holds(*column.frame)) visit(column);
      });
    });
  }
}

void Lineage::for_each_input(Term value, sql::Callback<void(Term)> visit) const {
  for_each_column(value, visit, [&](const sql::Expr& node) {
    if (const Frame* inner = subquery(*value.frame, node)) for_each_outer_column(*inner, visit);
    return true;
  });
}

}  // namespace martlet::bind
