// Follows a null up through a condition. Whatever is not known to pass a null on is taken to stop it.
#include "meaning/nulls.h"

#include <algorithm>

namespace martlet::meaning {
namespace {

using IsNull = sql::Callback<bool(Term)>;

bool yields_null(const Analysis& analysis, const Frame& frame, const sql::Expr* expr, IsNull is_null) {
  const auto from = [&](const sql::Expr* operand) { return yields_null(analysis, frame, operand, is_null); };
  if (expr->as<sql::ColumnRef>() != nullptr) {
    const Term column = analysis.term(frame, expr);
    return column.source != nullptr && is_null(column);
  }
  if (const auto* binary = expr->as<sql::Binary>()) {
    using enum sql::BinaryOp;
    if (binary->op == distinct_from || binary->op == not_distinct_from || binary->op == other) return false;
    return from(binary->left) || from(binary->right);
  }
  if (const auto* logical = expr->as<sql::Logical>()) return std::ranges::all_of(logical->operands, from);
  if (const auto* unary = expr->as<sql::Unary>()) return from(unary->operand);
  if (const auto* cast = expr->as<sql::Cast>()) return from(cast->operand);
  if (const auto* collate = expr->as<sql::Collate>()) return from(collate->operand);
  if (const auto* like = expr->as<sql::Like>()) return from(like->operand);
  if (const auto* in = expr->as<sql::In>()) return from(in->operand);
  if (const auto* any = expr->as<sql::Quantified>()) return from(any->left);
  if (const auto* between = expr->as<sql::Between>()) {
    return from(between->operand) || (!between->negated && (from(between->low) || from(between->high)));
  }
  const auto* call = expr->as<sql::Call>();
  return is_call(call, {"abs",       "date",    "date_diff", "date_format", "date_part", "date_trunc",
                        "datetime",  "day",     "extract",   "julianday",   "length",    "lower",
                        "month",     "quarter", "round",     "starts_with", "strftime",  "substr",
                        "substring", "to_char", "trim",      "upper",       "year"}) &&
         std::ranges::any_of(call->arguments, [&](const sql::Argument& argument) { return from(argument.value); });
}

}  // namespace

bool rejects_nulls(const Analysis& analysis, Term condition, IsNull is_null) {
  const Frame& frame = *condition.frame;
  const auto rejects = [&](const sql::Expr* operand) { return rejects_nulls(analysis, {&frame, operand}, is_null); };
  if (const auto* logical = condition.as<sql::Logical>()) {
    return logical->op == sql::Logical::Op::conjunction ? std::ranges::any_of(logical->operands, rejects)
                                                        : std::ranges::all_of(logical->operands, rejects);
  }
  if (const auto* is = condition.as<sql::Is>()) {
    const bool wants_null = is->test == sql::Is::Test::null || is->test == sql::Is::Test::unknown;
    return wants_null == is->negated && yields_null(analysis, frame, is->operand, is_null);
  }
  if (const auto* negation = condition.as<sql::Unary>()) {
    const auto* is = negation->operand->as<sql::Is>();
    if (is != nullptr && is->test == sql::Is::Test::null && !is->negated)
      return yields_null(analysis, frame, is->operand, is_null);
  }
  return yields_null(analysis, frame, condition.expr, is_null);
}

}  // namespace martlet::meaning
