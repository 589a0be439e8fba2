// Which tables and columns a role may name, and how restrictions follow into derived tables.
#include <algorithm>

#include "policy/owner_sql.h"
#include "policy/policy.h"
#include "sql/walk.h"

namespace martlet::policy {
namespace {

using bind::Access;
using Tables = std::vector<bind::CatalogTable>;

void restrict(Access& access, Access to) { access = std::max(access, to); }

void apply(const mart::Selection& selection, Access access, Tables& tables) {
  for (const mart::TableId table : selection.tables) {
    if (access != Access::masked) restrict(tables[table].access, access);
    for (auto& column : tables[table].columns) restrict(column.access, access);
  }
  for (const mart::ColumnId column : selection.columns)
    restrict(tables[column.table].columns[column.column].access, access);
}

void apply_allow(const mart::Selection& allow, Tables& tables) {
  for (bind::CatalogTable& table : tables) {
    if (std::ranges::contains(allow.tables, *table.id)) continue;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!std::ranges::contains(allow.columns, mart::ColumnId{*table.id, i}))
        restrict(table.columns[i].access, Access::denied);
    }
  }
}

// A mask cannot be computed with. A hidden column that the owner computes with is one that the owner chose to use.
Access computed_from(Access input) {
  if (input == Access::hidden) return Access::visible;
  return input == Access::masked ? Access::denied : input;
}

bool compares_whole_rows(const bind::Block& block) {
  const auto* operation = block.query->as<sql::SetOperation>();
  const auto compares = [](const sql::SetStep& step) { return !step.all || step.op != sql::SetStep::Op::set_union; };
  return (block.select != nullptr && block.select->distinct) ||
         (operation != nullptr && std::ranges::any_of(operation->steps, compares)) ||
         std::ranges::contains(block.query->order_by, nullptr, &sql::OrderItem::expr);
}

// How restricted each part of a derived table's query is, given the mart's tables over the same physical ones.
class Lineage {
 public:
  Lineage(const mart::Mart& mart, const Tables& tables, const bind::BoundQuery& query)
      : mart_(mart), tables_(tables), query_(query) {}

  // What decides which rows there are: every table read, and every column that filters, joins, groups or cuts.
  [[nodiscard]] Access of_rows() const {
    Access access = Access::visible;
    for (const bind::Block* block : query_.blocks()) {
      for (const bind::Relation* relation : block->relations) {
        for_each_twin(relation->table, [&](const bind::CatalogTable& twin) { restrict(access, twin.access); });
        if (const auto* function = relation->syntax->as<sql::TableFunction>()) restrict(access, of(function->call));
        // In a recursion, any column may come to carry any other.
        if (!relation->recursive) continue;
        for (const bind::Slot slot : query_.columns_read()) restrict(access, computed_from(of(slot)));
      }
      restrict(access, of_clauses(*block));
    }
    return access;
  }

  [[nodiscard]] Access of(const bind::Block& block, std::size_t index) const {
    const bind::Output& output = block.outputs[index];
    Access access = output.slot ? of(output.slot) : of(output.expr);
    const auto* operation = block.query->as<sql::SetOperation>();
    const bool by_name = operation != nullptr && std::ranges::any_of(operation->steps, &sql::SetStep::by_name);
    for (const bind::Block* branch : block.branches) {
      for (std::size_t i = 0; i < branch->outputs.size(); ++i) {
        if (by_name || i == index) restrict(access, of(*branch, i));
      }
    }
    if (const auto* values = block.query->as<sql::Values>()) {
      for (const auto& row : values->rows) restrict(access, index < row.size() ? of(row[index]) : Access::visible);
    }
    return access;
  }

 private:
  void for_each_twin(const bind::CatalogTable* physical, const auto& visit) const {
    for (mart::TableId id = 0; physical != nullptr && id < tables_.size(); ++id) {
      const auto* stored = std::get_if<std::size_t>(&mart_.tables[id].origin);
      if (stored == nullptr) continue;
      const db::TableInfo& info = mart_.schema.tables[*stored];
      if (info.name == physical->name && info.schema == physical->schema) visit(tables_[id]);
    }
  }

  [[nodiscard]] Access of_clauses(const bind::Block& block) const {
    Access access = Access::visible;
    const auto add = [&](Access input) { restrict(access, computed_from(input)); };
    for (const bind::BoundJoin& join : block.joins) {
      add(of(join.syntax->on));
      for (const auto& [left, right] : join.equated) add(std::max(of(left), of(right)));
    }
    for (const bind::Output& group : block.group_by) add(group.slot ? of(group.slot) : of(group.expr));
    add(of(block.query->limit.count));
    for (const sql::OrderItem& item : block.query->order_by) add(of(item.expr));
    for (std::size_t i = 0; compares_whole_rows(block) && i < block.outputs.size(); ++i) add(of(block, i));
    if (block.select == nullptr) return access;
    for (const sql::Expr* clause : {block.select->where, block.select->having, block.select->qualify}) add(of(clause));
    for (const sql::Expr* key : block.select->distinct_on) add(of(key));
    for (const sql::NamedWindow& named : block.select->windows) {
      sql::for_each_child(named.window, [&](const sql::Expr& child) { add(of(&child)); });
    }
    return access;
  }

  [[nodiscard]] Access of(bind::Slot slot) const {
    const bind::Relation& relation = *slot.relation;
    if (relation.block != nullptr) return relation.recursive ? Access::visible : of(*relation.block, slot.column);
    Access access = Access::visible;
    for_each_twin(relation.table,
                  [&](const bind::CatalogTable& twin) { restrict(access, twin.columns[slot.column].access); });
    return access;
  }

  [[nodiscard]] Access of(const sql::Expr* root) const {
    Access access = Access::visible;
    if (root == nullptr) return access;
    const auto add = [&](Access input) { restrict(access, computed_from(input)); };
    sql::walk(*root, [&](const sql::Expr& expr) {
      const bind::Binding& binding = query_.binding(expr);
      if (const auto* slot = std::get_if<bind::Slot>(&binding)) add(of(*slot));
      if (const auto* field = std::get_if<bind::Opaque>(&binding); field != nullptr && field->of) add(of(field->of));
      if (const auto* alias = std::get_if<bind::OutputRef>(&binding)) add(of(*alias->block, alias->index));
      if (const bind::Block* block = query_.subquery(expr)) {
        for (std::size_t i = 0; i < block->outputs.size(); ++i) add(of(*block, i));
      }
      // These read columns that have no node of their own; any that the query reads may be among them.
      const auto* call = expr.as<sql::Call>();
      const auto* star = expr.as<sql::Star>();
      const auto* lambda = expr.as<sql::Lambda>();
      if (std::holds_alternative<bind::WholeRow>(binding) || (call != nullptr && !call->qualifier.empty()) ||
          (star != nullptr && !star->qualifier.empty()) || (lambda != nullptr && !lambda->keyword_form)) {
        for (const bind::Slot slot : query_.columns_read()) add(of(slot));
      }
      return true;
    });
    return access;
  }

  const mart::Mart& mart_;
  const Tables& tables_;
  const bind::BoundQuery& query_;
};

void follow_into_derived(const mart::Mart& mart, const bind::BoundQuery& query, mart::TableId id, Tables& tables) {
  const Lineage lineage(mart, tables, query);
  bind::CatalogTable& table = tables[id];
  Access rows = lineage.of_rows();
  const std::size_t outputs = query.root().outputs.size();
  // Where the engine makes other columns of the query than the binder does, as by unnesting a struct, all share alike.
  const bool aligned = outputs == table.columns.size();
  for (std::size_t i = 0; !aligned && i < outputs; ++i) restrict(rows, computed_from(lineage.of(query.root(), i)));
  restrict(table.access, rows);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    restrict(table.columns[i].access, aligned ? std::max(rows, lineage.of(query.root(), i)) : rows);
  }
}

}  // namespace

Result<bind::Catalog> catalog_for(const mart::Mart& mart, const mart::Role* role) {
  Tables tables;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    bind::CatalogTable& table = tables.emplace_back(whole_table(mart, id));
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (mart.column({id, i}).hidden) table.columns[i].access = Access::hidden;
    }
  }
  if (role != nullptr) {
    apply(role->approve, Access::approve, tables);
    apply(role->mask, Access::masked, tables);
    apply(role->deny, Access::denied, tables);
  }
  OwnerSql owner(mart);
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    if (std::holds_alternative<sql::Tree>(mart.tables[id].origin))
      follow_into_derived(mart, TRY(owner.bind_derived(id)), id, tables);
  }
  // `allow` comes last: a role may be given a derived table without the tables under it.
  if (role != nullptr && role->allow) apply_allow(*role->allow, tables);

  const RowConditions conditions = TRY(row_conditions(mart, role));
  bind::Catalog catalog(mart.dialect, mart.schema);
  catalog.allow_functions(mart.functions);
  for (bind::CatalogTable& table : tables) {
    const auto [least, most] = std::ranges::minmax_element(table.columns, {}, &bind::CatalogColumn::access);
    if (table.columns.empty() || least->access >= Access::denied) table.access = Access::denied;
    const auto* stored = std::get_if<std::size_t>(&mart.tables[*table.id].origin);
    table.has_rowid = table.access != Access::denied && most->access == Access::visible &&
                      conditions[*table.id].empty() && stored != nullptr && !mart.schema.tables[*stored].is_view;
    catalog.add(std::move(table));
  }
  return catalog;
}

}  // namespace martlet::policy
