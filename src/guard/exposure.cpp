#include "guard/exposure.h"

#include <algorithm>

#include "base/text.h"
#include "sql/functions.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"
#include "sql/vocabulary.h"
#include "sql/walk.h"

namespace martlet::guard {
namespace {

using sql::Expr;
using Kind = sql::Join::Kind;

// Judges which expressions cannot fail, whatever a row holds.
class Judge {
 public:
  Judge(const bind::BoundQuery& query, const policy::Policy& policy) : query_(query), mart_(policy.mart()) {}

  // The column as the engine stores it; null for a computed one, and for one of a derived table, which may be.
  [[nodiscard]] const db::ColumnInfo* stored(bind::Slot slot) const {
    const auto column = bind::mart_column(bind::origin(slot));
    const auto* table = column ? std::get_if<std::size_t>(&mart_.tables[column->table].origin) : nullptr;
    return table != nullptr ? &mart_.schema.tables[*table].columns[column->column] : nullptr;
  }
  [[nodiscard]] const db::ColumnInfo* stored(const Expr& expr) const { return stored(query_.slot(expr)); }

  // Whether two columns compare without a cast that could fail.
  [[nodiscard]] bool alike(const db::ColumnInfo* left, const db::ColumnInfo* right) const {
    if (left == nullptr || right == nullptr) return false;
    if (query_.dialect()->semantics.dynamic_types) return true;
    if (left->type == Type::other) return is_uuid(*left) && is_uuid(*right);
    return left->type_name == right->type_name || (is_small_integer(*left) && is_small_integer(*right));
  }

  // Whether it is the literal that gets cast, if anything does.
  [[nodiscard]] bool suits(const db::ColumnInfo* column, const Expr& value) const {
    if (column == nullptr) return false;
    const auto* minus = value.as<sql::Unary>();
    const auto* literal =
        (minus != nullptr && minus->op == sql::Unary::Op::minus ? *minus->operand : value).as<sql::Literal>();
    if (query_.dialect()->semantics.dynamic_types)
      return literal != nullptr || std::holds_alternative<bind::QuotedString>(query_.binding(value));
    if (const auto* typed = value.as<sql::TypedLiteral>()) {
      const Type type = type_named(typed->type.text);
      const bool plain = !typed->type.text.contains('_') && !typed->type.text.contains('(') && is_plain_time(*column);
      return is_time(type) && is_time(column->type) && plain && type <= column->type;
    }
    if (literal == nullptr) return false;
    switch (literal->kind) {
      case sql::Literal::Kind::null: return true;
      case sql::Literal::Kind::boolean: return column->type == Type::boolean;
      case sql::Literal::Kind::string:
        return minus == nullptr && (column->type == Type::text || is_time(column->type) || is_uuid(*column));
      case sql::Literal::Kind::integer:
        return (is_small_integer(*column) || column->type == Type::real) && parse_integer(literal->text).has_value();
      case sql::Literal::Kind::decimal: return column->type == Type::real;
      case sql::Literal::Kind::blob: return false;
    }
    return false;
  }

  // The column that a condition holds against literals, if it is no more than that. Such a condition rejects nulls.
  [[nodiscard]] const Expr* against_literals(const Expr& condition) const {
    if (const auto* binary = condition.as<sql::Binary>()) {
      if (binary->op < sql::BinaryOp::equal || binary->op > sql::BinaryOp::greater_equal) return nullptr;
      if (suits(stored(*binary->left), *binary->right)) return binary->left;
      return suits(stored(*binary->right), *binary->left) ? binary->right : nullptr;
    }
    if (const auto* between = condition.as<sql::Between>()) {
      const auto* column = stored(*between->operand);
      return suits(column, *between->low) && suits(column, *between->high) ? between->operand : nullptr;
    }
    const auto* in = condition.as<sql::In>();
    if (in == nullptr || in->list.empty()) return nullptr;
    const auto* column = stored(*in->operand);
    return std::ranges::all_of(in->list, [&](const Expr* item) { return suits(column, *item); }) ? in->operand
                                                                                                 : nullptr;
  }

  [[nodiscard]] bool harmless(const Expr& condition) const {
    if (const auto* logical = condition.as<sql::Logical>()) {
      return std::ranges::all_of(logical->operands, [&](const Expr* operand) { return harmless(*operand); });
    }
    if (const auto* negation = condition.as<sql::Unary>();
        negation != nullptr && negation->op == sql::Unary::Op::logical_not) {
      return harmless(*negation->operand);
    }
    if (const auto* is = condition.as<sql::Is>())
      return is->test == sql::Is::Test::null && stored(*is->operand) != nullptr;
    if (const auto* binary = condition.as<sql::Binary>(); binary != nullptr && sql::is_comparison(binary->op)) {
      if (alike(stored(*binary->left), stored(*binary->right))) return true;
      if (is_folded(*binary->left) && (is_folded(*binary->right) || binary->right->as<sql::Literal>() != nullptr))
        return true;
    }
    if (const auto* column = stored(condition)) return column->type == Type::boolean;
    return condition.as<sql::Literal>() != nullptr || against_literals(condition) != nullptr;
  }

  // An expression outside any condition is computed after the rows are chosen, with one exception: engines push casts
  // of a column, written or implied, down into its scan.
  [[nodiscard]] bool computed_late(const Expr& root) const {
    bool late = true;
    sql::walk(root, [&](const Expr& expr) {
      if (!late || harmless(expr)) return false;
      const auto* binary = expr.as<sql::Binary>();
      const auto* call = expr.as<sql::Call>();
      const auto* cast = expr.as<sql::Cast>();
      const bool arithmetic = binary != nullptr && binary->op <= sql::BinaryOp::power;
      sql::for_each_child(expr, [&](const Expr& child) {
        const auto* column = stored(child);
        if (column == nullptr || is_time(column->type)) return;
        const bool counted =
            call != nullptr && call->arguments.size() == 1 && sql::is_aggregate(*call, query_.dialect());
        const bool carried = expr.as<sql::Case>() != nullptr || (call != nullptr && call->function == "coalesce");
        const bool labelled = call != nullptr && call->function == "coalesce" && call->arguments.size() == 2 &&
                              suits(column, *call->arguments[1].value);
        late = late && cast == nullptr && (counted || labelled || (is_number(column->type) && (arithmetic || carried)));
      });
      late = late && sql::subquery_of(expr) == nullptr;
      return late;
    });
    return late;
  }

 private:
  static bool is_uuid(const db::ColumnInfo& column) { return iequals(column.type_name, "uuid"); }
  static bool is_small_integer(const db::ColumnInfo& column) {
    return column.type == Type::integer && !sql::is_among(column.type_name, "hugeint uhugeint");
  }
  static bool is_plain_time(const db::ColumnInfo& column) {
    return !column.type_name.contains('_');
  }  // not TIMESTAMP_S

  // An aggregate has no value until its rows are chosen.
  [[nodiscard]] bool is_folded(const Expr& expr) const {
    const auto* call = expr.as<sql::Call>();
    return call != nullptr && sql::is_aggregate(*call, query_.dialect());
  }

  const bind::BoundQuery& query_;
  const mart::Mart& mart_;
};

bool is_exposed(const bind::Block& block, const Judge& judge, Dialect dialect) {
  // Set operations cast their branches, and VALUES may be lateral.
  if (block.select == nullptr) return true;
  for (const bind::Relation* relation : block.relations) {
    if (relation->table == nullptr && relation->block == nullptr) return true;
  }
  for (const bind::BoundJoin& join : block.joins) {
    if (join.syntax->on != nullptr && !judge.harmless(*join.syntax->on)) return true;
    for (const auto& [left, right] : join.equated) {
      if (!judge.alike(judge.stored(left), judge.stored(right))) return true;
    }
  }
  for (const Expr* clause : {block.select->where, block.select->having, block.select->qualify}) {
    if (clause != nullptr && !judge.harmless(*clause)) return true;
  }

  // A subquery that does not aggregate is merged into the query around it, and its expressions can end up anywhere.
  // Trino moves expressions below joins, and so below a scope that is itself a join.
  const bool last_step =
      (block.role == bind::Block::Role::root || block.aggregated) && !dialect->scoping.moves_expressions_below_joins;
  const auto exposed = [&](const Expr* expr) {
    if (expr == nullptr || expr->as<sql::ColumnRef>() != nullptr || expr->as<sql::Literal>() != nullptr) return false;
    const auto* call = expr->as<sql::Call>();
    const auto is_name = [](const sql::Argument& argument) { return argument.value->height == 1; };
    const bool plain_aggregate = call != nullptr && expr->height <= 2 && call->filter == nullptr &&
                                 sql::is_aggregate(*call, dialect) && std::ranges::all_of(call->arguments, is_name);
    return !(last_step || plain_aggregate) || !judge.computed_late(*expr);
  };
  return !block.select->windows.empty() || std::ranges::any_of(block.outputs, exposed, &bind::Output::expr) ||
         std::ranges::any_of(block.group_by, exposed, &bind::Output::expr) ||
         std::ranges::any_of(block.aggregates, exposed) || std::ranges::any_of(block.select->distinct_on, exposed) ||
         std::ranges::any_of(block.query->order_by, exposed, &sql::OrderItem::expr);
}

// Gathers, for the tables of one block, the conditions that may go inside their barriers.
class Copier {
 public:
  using Copies = std::unordered_map<const bind::Relation*, std::string>;
  Copier(const bind::BoundQuery& query, const policy::Policy& policy, Copies& copies)
      : query_(query), policy_(policy), judge_(query, policy), copies_(copies) {}

  void gather(const bind::Block& block) {
    // In these joins, dropping a row early changes which row another is paired with, or what a merged name means.
    const auto delicate = [](const bind::BoundJoin& join) {
      return join.syntax->asof || join.syntax->kind == Kind::positional ||
             (join.syntax->kind == Kind::full && !join.equated.empty());
    };
    if (block.select == nullptr || std::ranges::any_of(block.joins, delicate)) return;
    pinned_.clear();
    equated_.clear();
    for (const Expr* condition : sql::conjuncts(block.select->where)) take(*condition, block.relations, true);
    for (const bind::BoundJoin& join : block.joins) {
      const Kind kind = join.syntax->kind;
      if (kind != Kind::inner && kind != Kind::left) continue;
      const std::size_t begin = kind == Kind::left ? join.middle : join.begin;
      const auto droppable = sql::List<const bind::Relation*>(block.relations).subspan(begin, join.end - begin);
      for (const Expr* condition : sql::conjuncts(join.syntax->on)) take(*condition, droppable, false);
      for (const auto& [left, right] : join.equated) link(left, right, droppable);
    }
    // orders.id = 5 and items.order_id = orders.id give items.order_id = 5.
    for (std::size_t i = 0; i < pinned_.size() && i < most_followed; ++i) {
      for (const auto& [from, to] : equated_) {
        if (from != pinned_[i].first || std::ranges::contains(pinned_, to, &Pin::first)) continue;
        copy(to, *pinned_[i].second);
        pinned_.emplace_back(to, pinned_[i].second);
      }
    }
  }

 private:
  using Pin = std::pair<bind::Slot, const Expr*>;
  using Relations = sql::List<const bind::Relation*>;
  static constexpr std::size_t most_followed = 16;

  void take(const Expr& condition, Relations droppable, bool holds_for_result) {
    if (const Expr* column = judge_.against_literals(condition)) {
      const auto* slot = std::get_if<bind::Slot>(&query_.binding(*column));
      if (slot == nullptr || !std::ranges::contains(droppable, slot->relation)) return;
      copy(*slot, condition);
      if (holds_for_result && condition.span.end - condition.span.begin < 4096) pinned_.emplace_back(*slot, &condition);
    } else if (const auto* binary = condition.as<sql::Binary>();
               binary != nullptr && binary->op == sql::BinaryOp::equal) {
      link(query_.slot(*binary->left), query_.slot(*binary->right), droppable);
    }
  }

  void link(bind::Slot left, bind::Slot right, Relations droppable) {
    const auto* left_column = judge_.stored(left);
    const auto* right_column = judge_.stored(right);
    if (!judge_.alike(left_column, right_column) || equated_.size() > 1024) return;
    // Text may be equal under one collation and not under another.
    if (left_column->type != right_column->type ||
        (left_column->type != Type::integer && left_column->type != Type::other))
      return;
    if (std::ranges::contains(droppable, right.relation)) equated_.emplace_back(left, right);
    if (std::ranges::contains(droppable, left.relation)) equated_.emplace_back(right, left);
  }

  void copy(bind::Slot slot, const Expr& condition) {
    const auto column = bind::mart_column(slot);
    if (!column || policy_.hides_members(*column)) return;
    struct Renaming : sql::Rewriter {
      const bind::BoundQuery* query = nullptr;
      std::string name;
      bool expression(const Expr& expr, sql::Printer& printer) override {
        if (expr.as<sql::ColumnRef>() == nullptr) return false;
        const auto* text = std::get_if<bind::QuotedString>(&query->binding(expr));
        printer.write(text != nullptr ? query->dialect().quote_text(text->text) : name);
        return true;
      }
    } renaming;
    renaming.query = &query_;
    renaming.name = cat(policy_.scope(column->table).alias, '.',
                        sql::identifier(policy_.mart().column(*column).name, query_.dialect()));
    copies_[slot.relation] += cat(" AND ", sql::print(condition, query_.dialect(), &renaming));
  }

  const bind::BoundQuery& query_;
  const policy::Policy& policy_;
  Judge judge_;
  Copies& copies_;
  std::vector<Pin> pinned_;
  std::vector<std::pair<bind::Slot, bind::Slot>> equated_;
};

}  // namespace

bool needs_barriers(const bind::BoundQuery& query, const policy::Policy& policy) {
  const Judge judge(query, policy);
  return std::ranges::any_of(query.blocks(),
                             [&](const bind::Block* block) { return is_exposed(*block, judge, query.dialect()); });
}

std::unordered_map<const bind::Relation*, std::string> conditions_to_copy(const bind::BoundQuery& query,
                                                                          const policy::Policy& policy) {
  Copier::Copies copies;
  Copier copier(query, policy, copies);
  for (const bind::Block* block : query.blocks()) copier.gather(*block);
  return copies;
}

}  // namespace martlet::guard
