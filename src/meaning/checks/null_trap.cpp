// null_trap: a comparison with NULL, or NOT IN over values among which is a null. Neither is ever true.
//
//   flags        SELECT id FROM vans WHERE id NOT IN (SELECT van_id FROM parcels)
//   lets pass    SELECT id FROM vans WHERE id NOT IN (SELECT van_id FROM parcels WHERE van_id IS NOT NULL)
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/nulls.h"

namespace martlet::meaning {
namespace {

bool is_null_literal(const sql::Expr* expr) {
  while (const auto* cast = expr->as<sql::Cast>()) expr = cast->operand;
  const auto* literal = expr->as<sql::Literal>();
  return literal != nullptr && literal->kind == sql::Literal::Kind::null;
}

void check_null_comparison(Analysis& analysis, const Comparison& comparison) {
  if (comparison.op == sql::BinaryOp::distinct_from || comparison.op == sql::BinaryOp::not_distinct_from) return;
  if (std::ranges::none_of(comparison.others, is_null_literal)) return;
  const std::string repair =
      cat(analysis.written(*comparison.subject), comparison.is_inequality() ? " IS NOT NULL" : " IS NULL");
  const bool is_list = comparison.others.size() > 1;
  analysis.report(comparison.site->expr->span,
                  cat("nothing is equal or unequal to NULL, so ",
                      is_list && comparison.is_inequality() ? "this NOT IN" : "a comparison with it",
                      " is never true; ", is_list ? "take it out of the list, and " : "", "write ", repair),
                  {repair});
}

bool keeps_out_nulls(const Analysis& analysis, Term column) {
  const Frame& frame = *column.frame;
  const auto is_it = [&](Term other) { return other.is_column(column); };
  const auto is_inner = [](const bind::BoundJoin& join) { return join.syntax->kind == sql::Join::Kind::inner; };
  const auto rejects = [&](const bind::Condition& condition) {
    const bool applies = condition.join == nullptr || is_inner(*condition.join);
    return applies && rejects_nulls(analysis, {&frame, condition.expr}, is_it);
  };
  const auto equates = [&](const bind::BoundJoin& join) {
    const bind::Slot slot{column.source->relation, column.column};
    return std::ranges::any_of(join.equated,
                               [&](const auto& pair) { return pair.first == slot || pair.second == slot; }) &&
           is_inner(join);
  };
  const sql::Expr* having = frame.block->select->having;
  return std::ranges::any_of(frame.conditions, rejects) || std::ranges::any_of(frame.block->joins, equates) ||
         (having != nullptr && rejects_nulls(analysis, {&frame, having}, is_it));
}

// Whether WHERE keeps only the rows in which an outer join found this source.
bool is_always_found(const Analysis& analysis, const Source& source) {
  return std::ranges::any_of(source.frame->conditions, [&](const bind::Condition& condition) {
    return condition.join == nullptr &&
           rejects_nulls(analysis, {source.frame, condition.expr}, [&](Term other) { return other.source == &source; });
  });
}

// Why a subquery's column may be null; empty if there is no reason to think so.
std::string cause_of_nulls(Analysis& analysis, Term column) {
  if (column.source == nullptr || !analysis.spend() || keeps_out_nulls(analysis, column)) return "";
  const Source& source = *column.source;
  if (source.relation->nullable && !is_always_found(analysis, source)) {
    return cat("the outer join gives nulls where it finds no row of ", Analysis::called(source));
  }
  std::string cause;
  if (source.inner != nullptr) {
    analysis.lineage().for_each_definition(*source.inner, column.column, [&](Term definition) {
      if (cause.empty()) cause = cause_of_nulls(analysis, definition);
    });
  }
  const auto id = column.column_id();
  if (!id) return cause;
  const mart::Column& described = analysis.mart().column(*id);
  if (described.nullable) return cat(analysis.name(*id), " can be null");
  if (described.not_null || analysis.mart().tables[id->table].key == std::vector{id->column}) return "";
  return analysis.lookup().holds_nulls(*id).value_or(false) ? cat(analysis.name(*id), " holds nulls") : "";
}

bool is_exclusion(const Site& site) {
  if (const auto* all = site.as<sql::Quantified>()) return all->all && all->op == sql::BinaryOp::not_equal;
  const auto* in = site.as<sql::In>();
  const auto* negation = site.parent != nullptr ? site.parent->as<sql::Unary>() : nullptr;
  return in != nullptr && in->negated != (negation != nullptr && negation->op == sql::Unary::Op::logical_not);
}

void check_exclusion(Analysis& analysis, const Site& site) {
  const Frame* inner = analysis.lineage().subquery(*site.frame, *site.expr);
  if (inner == nullptr || inner->block->outputs.size() != 1) return;
  analysis.lineage().for_each_definition(*inner, 0, [&](Term column) {
    const std::string cause = analysis.full() ? "" : cause_of_nulls(analysis, column);
    if (cause.empty()) return;
    const std::string repair = cat(analysis.spelled(*column.source, column.column), " IS NOT NULL");
    analysis.report(site.expr->span,
                    cat(cause, ", and one null makes NOT IN true for no row at all; write NOT EXISTS, or add ", repair,
                        " to the subquery's WHERE"),
                    {repair});
  });
}

}  // namespace

void check_null_trap(Analysis& analysis) {
  for_each_comparison(analysis.sites(),
                      [&](const Comparison& comparison) { check_null_comparison(analysis, comparison); });
  for (const Site* site : analysis.sites()) {
    if (is_exclusion(*site)) check_exclusion(analysis, *site);
  }
}

}  // namespace martlet::meaning
