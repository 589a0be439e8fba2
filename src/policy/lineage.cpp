#include "policy/lineage.h"

namespace martlet::policy {
namespace {

using bind::Access;
using OfTable = sql::Callback<const Restrictions&(const bind::CatalogTable&)>;

// DuckDB's name.upper(), as against the main.date_part(…) that it writes in a view's definition.
bool has_receiver(const sql::Call& call) {
  return !call.qualifier.empty() && (call.arguments.empty() || (call.qualifier.back().text != "main" &&
                                                                call.qualifier.back().text != "pg_catalog"));
}

bool compares_whole_rows(const bind::Block& block) {
  const auto* operation = block.query->as<sql::SetOperation>();
  const auto compares = [](const sql::SetStep& step) { return !step.all || step.op != sql::SetStep::Op::set_union; };
  return (block.select != nullptr && block.select->distinct && block.select->distinct_on.empty()) ||
         (operation != nullptr && std::ranges::any_of(operation->steps, compares)) ||
         std::ranges::contains(block.query->order_by, nullptr, &sql::OrderItem::expr);
}

// The output that gives each column, or fewer where that cannot be told. A star may cover a column that the source has
// lost and the mart still lists, which the engine passes over.
std::vector<std::size_t> outputs_behind(const std::vector<std::string_view>& columns, const bind::Block& block) {
  std::vector<std::size_t> found;
  const bool as_many = block.outputs.size() == columns.size();
  for (std::size_t i = 0; i < block.outputs.size(); ++i) {
    const bind::Output& output = block.outputs[i];
    if (as_many || (found.size() < columns.size() && output.name == columns[found.size()])) {
      found.push_back(i);
    } else if (output.expr != nullptr || !output.slot) {
      return {};
    }
  }
  return found;
}

class Lineage {
 public:
  Lineage(const bind::BoundQuery& query, OfTable of_table, bool through_expressions)
      : query_(query), of_table_(of_table), through_expressions_(through_expressions) {}

  // What decides which rows there are: every table read, and every column that filters, joins, groups or cuts.
  [[nodiscard]] Access of_rows() const {
    Access access = Access::visible;
    for (const bind::Block* block : query_.blocks()) {
      for (const bind::Relation* relation : block->relations) {
        if (relation->table != nullptr) restrict(access, of_table_(*relation->table).rows);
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
    if (const auto* function = relation.syntax->as<sql::TableFunction>()) return of(function->call);
    return of_table_(*relation.table).columns[slot.column];
  }

  [[nodiscard]] Access of(const sql::Expr* root) const {
    Access access = Access::visible;
    if (root == nullptr || !through_expressions_) return access;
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
      if (std::holds_alternative<bind::WholeRow>(binding) || (call != nullptr && has_receiver(*call)) ||
          (star != nullptr && !star->qualifier.empty()) || (lambda != nullptr && !lambda->keyword_form)) {
        for (const bind::Slot slot : query_.columns_read()) add(of(slot));
      }
      return true;
    });
    return access;
  }

  const bind::BoundQuery& query_;
  OfTable of_table_;
  bool through_expressions_;
};

}  // namespace

void Restrictions::add(const Restrictions& other) {
  restrict(rows, other.rows);
  for (std::size_t i = 0; i < columns.size(); ++i) restrict(columns[i], other.columns[i]);
}

Restrictions restrictions_of(const bind::BoundQuery& query, const std::vector<std::string_view>& columns,
                             OfTable of_table, Spread spread) {
  const Lineage lineage(query, of_table, spread.through_expressions);
  Restrictions result{.rows = spread.through_rows ? lineage.of_rows() : Access::visible};
  if (const auto outputs = outputs_behind(columns, query.root()); outputs.size() == columns.size()) {
    for (const std::size_t i : outputs) result.columns.push_back(std::max(result.rows, lineage.of(query.root(), i)));
    return result;
  }
  // Where the engine makes other columns of the query than the binder does, as by unnesting a struct, all share alike.
  Access shared = result.rows;
  for (std::size_t i = 0; i < query.root().outputs.size(); ++i)
    restrict(shared, computed_from(lineage.of(query.root(), i)));
  result.columns.assign(columns.size(), shared);
  return result;
}

}  // namespace martlet::policy
