// The rules that keys, clauses and conditions give a Grain.
#include <algorithm>

#include "bind/grain.h"

namespace martlet::bind {
namespace {

bool is_literal(const sql::Expr* expr, std::string_view text) {
  const auto* literal = expr != nullptr ? expr->as<sql::Literal>() : nullptr;
  return literal != nullptr && literal->text == text;
}

// `a IS NULL`, or several such joined by AND: the other half of a null-safe equality.
bool tests_only_nulls(const sql::Expr* expr) {
  if (const auto* logical = expr->as<sql::Logical>()) return std::ranges::all_of(logical->operands, tests_only_nulls);
  const auto* test = expr->as<sql::Is>();
  return test != nullptr && test->test == sql::Is::Test::null && !test->negated;
}

bool has_no_wildcard(const sql::Like& like) {
  const auto* pattern = like.pattern->as<sql::Literal>();
  return pattern != nullptr && pattern->text.find_first_of("%*") == std::string_view::npos;
}

sql::List<const sql::Expr*> members(const sql::Expr* const& expr) {
  const auto* tuple = expr->as<sql::Collection>();
  return tuple != nullptr ? tuple->items : sql::List<const sql::Expr*>(&expr, 1);
}

}  // namespace

void Grain::add_input(const Frame& frame) {
  for (const Source& source : frame.sources) add_source(source);
  for (const BoundJoin& join : frame.block->joins) add_join(frame, join);
  for (const Condition& condition : frame.conditions) {
    if (restricts(frame, condition)) add_condition(lineage_.term(frame, *condition.expr), always);
  }
}

void Grain::add_frame(const Frame& frame) {
  if (frame.block->select != nullptr) add_select(frame);
  for (const Frame* branch : frame.branches) add_frame(*branch);
  if (frame.arm != nullptr && frame.arm != &frame) {
    add_rule({output(*frame.branches.front())}, result(frame));
    add_rule({result(frame)}, output(*frame.branches.front()));
  }
  add_rule({result(frame)}, output(frame));
  if (!frame.distinct) add_rule({output(frame)}, result(frame));
  const sql::Limit& limit = frame.block->query->limit;
  if (is_literal(limit.count, "1") && !limit.percent) add_rule({always}, output(frame));
  const auto* rows = frame.block->query->as<sql::Values>();
  if (rows != nullptr && rows->rows.size() == 1) add_rule({always}, output(frame));
}

void Grain::add_select(const Frame& frame) {
  add_input(frame);
  const Block& block = *frame.block;
  Facts parts = no_facts();
  if (block.aggregated) {
    for (const Output& key : block.group_by) parts.push_back(value(lineage_.term(frame, key)));
  } else {
    for (const Source& source : frame.sources) {
      if (!source.only_filters && !is_absent(source)) parts.push_back(row(source));
    }
  }
  add_rule(parts, result(frame));
  for (const Fact part : parts) add_rule({result(frame)}, part);
  if (!block.select->distinct_on.empty()) add_rule(values(frame, block.select->distinct_on), result(frame));
  for (const sql::Expr* clause : {block.select->having, block.select->qualify}) {
    if (clause != nullptr) add_condition(lineage_.term(frame, *clause), always);
  }
}

void Grain::add_source(const Source& source) {
  if (const auto table = source.table()) return add_table(source, *table);
  bool has_no_repeats = false;
  if (source.inner != nullptr) {
    add_frame(*source.inner);
    has_no_repeats = source.inner->distinct;
  } else if (const auto* function = source.relation->syntax->as<sql::TableFunction>()) {
    has_no_repeats = is_call(function->call->as<sql::Call>(), {"generate_series", "range"});
  }
  if (!has_no_repeats) return;
  Facts columns = no_facts();
  for (std::size_t i = 0; i < source.relation->column_count(); ++i) columns.push_back(value(Term::of(source, i)));
  add_rule(columns, row(source));
}

void Grain::add_table(const Source& source, mart::TableId table) {
  tables_.push_back(&source);
  const mart::Table& described = mart_.tables[table];
  Facts columns = no_facts();
  for (const auto& key : described.unique_keys) {
    columns.clear();
    for (const std::size_t column : key) columns.push_back(value(Term::of(source, column)));
    add_rule(columns, row(source));
  }
  const auto label = described.label ? described.label->only_column() : std::nullopt;
  if (label && label->table == table) add_rule({value(Term::of(source, label->column))}, row(source));
  // In a table of a key and one text, the text is a label whether or not the mart says so.
  if (described.columns.size() != 2 || described.key.size() != 1) return;
  const std::size_t other = 1 - described.key.front();
  if (described.columns[other].type == Type::text) add_rule({value(Term::of(source, other))}, row(source));
}

void Grain::add_join(const Frame& frame, const BoundJoin& join) {
  if (join.syntax == nullptr || join.syntax->kind == sql::Join::Kind::anti) return;
  for (const auto& [left, right] : join.equated) {
    add_equality(Lineage::term(frame, left), Lineage::term(frame, right), always);
  }
  if (!join.syntax->asof && join.syntax->kind != sql::Join::Kind::positional) return;
  Facts left = no_facts();
  for (std::size_t i = join.begin; i < join.middle; ++i) left.push_back(row(frame.sources[i]));
  for (std::size_t i = join.middle; i < join.end; ++i) add_rule(left, row(frame.sources[i]));
}

// An outer join's ON removes no rows from the side that the join keeps.
bool Grain::restricts(const Frame& frame, const Condition& condition) const {
  if (condition.join == nullptr) return true;
  const sql::Join::Kind kind = condition.join->syntax->kind;
  if (kind == sql::Join::Kind::anti) return false;
  if (kind != sql::Join::Kind::left && kind != sql::Join::Kind::right) return true;
  bool names_optional_side = false;
  lineage_.for_each_input({&frame, condition.expr}, [&](Term column) {
    if (column.frame != &frame) return;
    const bool on_right = column.source >= &frame.sources[condition.join->middle];
    names_optional_side = names_optional_side || on_right == (kind == sql::Join::Kind::left);
  });
  return names_optional_side;
}

void Grain::add_condition(Term condition, Fact premise) {
  if (condition.source != nullptr) {
    add_rule({premise}, value(condition));
    const Term flag = lineage_.resolve(condition);
    if (flag.as<sql::Binary>() != nullptr) add_comparison(*flag.frame, *flag.as<sql::Binary>(), premise);
    return;
  }
  if (condition.expr == nullptr) return;
  const Frame& frame = *condition.frame;
  const auto term = [&](const sql::Expr* expr) { return lineage_.term(frame, *expr); };
  if (const auto* logical = condition.as<sql::Logical>()) {
    add_logical(frame, *logical, premise);
  } else if (const auto* binary = condition.as<sql::Binary>()) {
    add_comparison(frame, *binary, premise);
  } else if (const auto* in = condition.as<sql::In>(); in != nullptr && !in->negated) {
    if (in->list.size() == 1) add_equality(term(in->operand), term(in->list.front()), premise);
    add_membership(condition, *in->operand, premise);
  } else if (const auto* any = condition.as<sql::Quantified>(); any != nullptr && any->op == sql::BinaryOp::equal) {
    add_membership(condition, *any->left, premise);
  } else if (const auto* between = condition.as<sql::Between>(); between != nullptr && !between->negated) {
    if (fingerprint(frame, *between->low) != fingerprint(frame, *between->high)) return;
    add_equality(term(between->operand), term(between->low), premise);
  } else if (const auto* like = condition.as<sql::Like>(); like != nullptr && !like->negated) {
    if (has_no_wildcard(*like)) add_rule({premise}, value(term(like->operand)));
  } else if (const auto* is = condition.as<sql::Is>(); is != nullptr && !is->negated) {
    if (is->test == sql::Is::Test::null) return add_null_test(term(is->operand), premise);
    add_rule({premise}, value(term(is->operand)));
  } else if (const auto* negation = condition.as<sql::Unary>()) {
    if (term(negation->operand).source != nullptr) add_rule({premise}, value(term(negation->operand)));
  } else if (const Frame* exists = lineage_.subquery(frame, *condition.expr); exists && condition.as<sql::Subquery>()) {
    if (premise == always) add_frame(*exists);
  }
}

void Grain::add_logical(const Frame& frame, const sql::Logical& logical, Fact premise) {
  const bool is_choice = logical.op == sql::Logical::Op::disjunction;
  const auto choices = static_cast<std::ptrdiff_t>(logical.operands.size());
  if (is_choice && choices - std::ranges::count_if(logical.operands, tests_only_nulls) != 1) return;
  for (const sql::Expr* operand : logical.operands) {
    if (!is_choice || !tests_only_nulls(operand)) add_condition(lineage_.term(frame, *operand), premise);
  }
}

void Grain::add_comparison(const Frame& frame, const sql::Binary& comparison, Fact premise) {
  if (comparison.op == sql::BinaryOp::equal || comparison.op == sql::BinaryOp::not_distinct_from) {
    const auto left = members(comparison.left);
    const auto right = members(comparison.right);
    for (std::size_t i = 0; i < left.size() && left.size() == right.size(); ++i) {
      add_equality(lineage_.term(frame, *left[i]), lineage_.term(frame, *right[i]), premise);
    }
  } else if ((comparison.op == sql::BinaryOp::less_equal && is_literal(comparison.right, "1")) ||
             (comparison.op == sql::BinaryOp::less && is_literal(comparison.right, "2"))) {
    add_first_rank(lineage_.term(frame, *comparison.left), premise);
  }
}

// Each row that passes has a match in the subquery, which is as good as being joined to one.
void Grain::add_membership(Term condition, const sql::Expr& operand, Fact premise) {
  const Frame* inner = lineage_.subquery(*condition.frame, *condition.expr);
  if (inner == nullptr || inner->arm == nullptr) return;
  add_frame(*inner);
  const sql::Expr* whole = &operand;
  const auto tested = members(whole);
  const auto& outputs = inner->arm->block->outputs;
  for (std::size_t i = 0; i < tested.size() && i < outputs.size(); ++i) {
    const Term found = lineage_.term(*inner->arm, outputs[i]);
    add_rule({output(*inner)}, value(found));
    add_equality(lineage_.term(*condition.frame, *tested[i]), found, premise);
  }
}

// The null that an outer join fills in says nothing of the columns that its ON equates with this one.
void Grain::add_null_test(Term operand, Fact premise) {
  if (operand.source == nullptr) return;
  for (const Term column : {operand, lineage_.resolve(operand)}) {
    if (column.source == nullptr || !column.source->relation->nullable) continue;
    if (premise == always) absent_.push_back(column.source);
    return;
  }
  add_rule({premise}, value(operand));
}

void Grain::add_equality(Term left, Term right, Fact premise) {
  const Fact a = value(left);
  const Fact b = value(right);
  add_rule({premise, a}, b);
  add_rule({premise, b}, a);
  if (a == always || b == always) return add_first_rank(a == always ? right : left, premise);
  if (premise != always) return;
  nodes_[representative(a)].representative = representative(b);
  nodes_[representative(b)].joined = true;
}

// One place in a ranking is one row of each partition, ties aside.
void Grain::add_first_rank(Term rank, Fact premise) {
  rank = lineage_.resolve(rank);
  const auto* call = rank.as<sql::Call>();
  if (!is_call(call, {"row_number", "rank", "dense_rank"}) || call->over == nullptr) return;
  Facts partition = values(*rank.frame, partition_of(*call->over, *rank.frame->block));
  partition.push_back(premise);
  add_rule(partition, result(*rank.frame));
}

}  // namespace martlet::bind
