// integer_division: a ratio that the dialect truncates. DuckDB's / never does.
//
//   flags        SELECT sum(minutes) / count(*) FROM scans
//   lets pass    SELECT minutes / 10 * 10, count(*) FROM scans GROUP BY 1
#include <algorithm>

#include "meaning/addends.h"
#include "meaning/checks.h"
#include "meaning/vocabulary.h"
#include "sql/functions.h"
#include "sql/rules/semantics.h"

namespace martlet::meaning {
namespace {

// PostgreSQL sums a narrow integer into a wide one, and a wide one into a decimal. The greater of two kinds is the
// kind of their sum or product.
enum class Whole : std::uint8_t { narrow, wide, no };

Whole kind_named(std::string_view type, Dialect dialect) {
  if (dialect.type_named(type) != Type::integer) return Whole::no;
  return has_word(type, {"bigint", "bigserial"}) || iequals(type, "int8") ? Whole::wide : Whole::narrow;
}

class Typer {
 public:
  explicit Typer(Analysis& analysis) : analysis_(analysis) {}

  Whole of(const Frame& frame, const sql::Expr* expr) {
    if (expr == nullptr || depth_ > max_trace_depth || !analysis_.spend()) return Whole::no;
    ++depth_;
    const Whole kind = of(analysis_.resolved(frame, expr));
    --depth_;
    return kind;
  }

 private:
  Whole of(Term term) {
    const Frame& frame = *term.frame;
    if (const auto id = term.column_id()) {
      const mart::Column& column = analysis_.mart().column(*id);
      if (column.type != Type::integer) return Whole::no;
      return kind_named(column.type_name, analysis_.dialect()) == Whole::wide ? Whole::wide : Whole::narrow;
    }
    if (term.source != nullptr) return of_result(term.source->inner, term.column);
    if (const auto* literal = term.as<sql::Literal>()) {
      return literal->kind == sql::Literal::Kind::integer || literal->kind == sql::Literal::Kind::null ? Whole::narrow
                                                                                                       : Whole::no;
    }
    if (const auto* cast = term.as<sql::Cast>()) return of_cast(frame, *cast);
    if (const auto* unary = term.as<sql::Unary>()) return of(frame, unary->operand);
    if (const auto* choice = term.as<sql::Case>()) {
      Whole kind = choice->otherwise != nullptr ? of(frame, choice->otherwise) : Whole::narrow;
      for (const sql::When& when : choice->whens) kind = std::max(kind, of(frame, when.result));
      return kind;
    }
    if (const auto* call = term.as<sql::Call>()) return of_call(frame, *call);
    if (term.expr == nullptr) return Whole::no;
    if (term.as<sql::Subquery>() != nullptr) return of_result(analysis_.lineage().subquery(frame, *term.expr), 0);
    if (is_test(*term.expr) || term.as<sql::Is>() != nullptr || term.as<sql::Logical>() != nullptr)
      return Whole::narrow;
    const auto* binary = term.as<sql::Binary>();
    if (binary == nullptr || binary->op > sql::BinaryOp::modulo) return Whole::no;
    if (binary->op == sql::BinaryOp::divide && !analysis_.dialect()->semantics.whole_division) return Whole::no;
    const Whole right = of(frame, binary->right);
    return right == Whole::no ? right : std::max(of(frame, binary->left), right);
  }

  // SQLite has no decimals, and a cast to one leaves an integer as it is.
  Whole of_cast(const Frame& frame, const sql::Cast& cast) {
    const std::string type = lower(cast.type.text);
    if (analysis_.dialect()->semantics.dynamic_types && (type.starts_with("dec") || type.starts_with("num"))) {
      return of(frame, cast.operand);
    }
    return kind_named(cast.type.text, analysis_.dialect());
  }

  Whole of_result(const Frame* inner, std::size_t column) {
    if (inner == nullptr) return Whole::no;
    Whole kind = Whole::narrow;
    analysis_.lineage().for_each_definition(*inner, column, [&](Term definition) {
      kind = analysis_.spend() ? std::max(kind, of(analysis_.lineage().resolve(definition))) : Whole::no;
    });
    return kind;
  }

  Whole of_call(const Frame& frame, const sql::Call& call) {
    if (is_count(&call) || is_call(&call, {"row_number", "rank", "dense_rank", "approx_distinct"})) return Whole::wide;
    if (is_call(&call, {"length", "char_length"})) return Whole::narrow;
    if (call.function == "sum") {
      const Whole summed = of(frame, first_argument(call));
      if (!analysis_.dialect()->semantics.sums_widen) return summed;
      return summed == Whole::narrow ? Whole::wide : Whole::no;
    }
    if (is_call(&call, {"abs", "nullif", "lag", "lead", "first_value", "last_value"}))
      return of(frame, first_argument(call));
    const bool is_choice = is_call(&call, {"if", "iif"});
    if (!is_choice && !is_call(&call, {"coalesce", "ifnull", "min", "max", "greatest", "least"})) return Whole::no;
    Whole kind = Whole::narrow;
    for (std::size_t i = is_choice ? 1 : 0; i < call.arguments.size(); ++i)
      kind = std::max(kind, of(frame, call.arguments[i].value));
    return kind;
  }

  Analysis& analysis_;
  int depth_ = 0;
};

bool is_folded(const Analysis& analysis, const sql::Call* call) {
  return call != nullptr && sql::function_kind(call->function, analysis.dialect()) == sql::FunctionKind::aggregate;
}

// Whether what is done to the quotient shows that a whole number is wanted.
bool is_kept_whole(const Analysis& analysis, const Site& site, const sql::Binary& division) {
  if (site.clause == Clause::group) return true;
  const Site* parent = site.parent;
  if (parent == nullptr) return false;
  if (is_call(parent->as<sql::Call>(), {"floor", "trunc", "truncate"})) return true;
  if (const auto* cast = parent->as<sql::Cast>())
    return analysis.dialect().type_named(cast->type.text) == Type::integer;
  const auto* outer = parent->as<sql::Binary>();
  if (outer == nullptr || outer->op == sql::BinaryOp::modulo) return outer != nullptr;
  const sql::Expr& other = *(outer->left == site.expr ? outer->right : outer->left);
  return outer->op == sql::BinaryOp::multiply && analysis.written(other) == analysis.written(*division.right);
}

bool is_grouped(Analysis& analysis, const Site& site) {
  const Site* top = &site;
  while (top->parent != nullptr) top = top->parent;
  const Frame& frame = *site.frame;
  const auto& outputs = frame.block->outputs;
  if (!analysis.spend(outputs.size())) return true;
  const auto output = std::ranges::find(outputs, top->expr, &bind::Output::expr);
  if (output != outputs.end() && frame.reader != nullptr &&
      analysis.is_used(Term::of(*frame.reader, static_cast<std::size_t>(output - outputs.begin())), {Use::grouped})) {
    return true;
  }
  const std::string text = analysis.written(*site.expr);
  return std::ranges::any_of(frame.block->group_by, [&](const bind::Output& key) {
    return key.expr != nullptr && analysis.spend() &&
           (key.expr == top->expr || analysis.written(*key.expr).contains(text));
  });
}

// Dividing each row's value by a constant makes bands of it, unless the result is added up or is money.
bool makes_bands(Analysis& analysis, const Site& site, const sql::Binary& division) {
  const auto divisor = parse_integer(analysis.literal(analysis.term(*site.frame, division.right)).value_or(""));
  if (!divisor) return false;
  if (const auto dividend = parse_integer(analysis.literal(analysis.term(*site.frame, division.left)).value_or(""))) {
    return *divisor <= 0 || *dividend % *divisor == 0;
  }
  for (const Site* above = site.parent; above != nullptr; above = above->parent) {
    const auto* call = above->as<sql::Call>();
    if (is_sum(call) || is_average(call)) return false;
    if (is_test(*above->expr)) return true;  // the middle row's number, or a band picked by its own
  }
  // A subquery that halves a count finds the middle row for the query around it.
  if (*divisor == 1 || (*divisor == 2 && site.frame->parent != nullptr)) return true;
  const auto addends = addends_of(analysis, analysis.term(*site.frame, division.left));
  return std::ranges::none_of(addends, [&](const Addend& addend) {
    return std::ranges::any_of(addend.factors,
                               [&](const Factor& factor) {
                                 const auto id = factor.term.column_id();
                                 if (!id)
                                   return is_folded(analysis, factor.term.as<sql::Call>()) ||
                                          factor.term.as<sql::Subquery>() != nullptr;
                                 return factor.passage == Passage::summed ||
                                        analysis.mart().column(*id).minor_units > 0;
                               }) ||
           (addend.factors.empty() && !addend.provisos.empty());
  });
}

}  // namespace

void check_integer_division(Analysis& analysis) {
  const bool on_request = !analysis.dialect()->semantics.whole_division;
  for (const Site* site : analysis.sites()) {
    const auto* division = site->as<sql::Binary>();
    if (division == nullptr || division->op != (on_request ? sql::BinaryOp::integer_divide : sql::BinaryOp::divide))
      continue;
    if (analysis.full()) return;
    Typer typer(analysis);
    if (typer.of(*site->frame, division->right) == Whole::no || typer.of(*site->frame, division->left) == Whole::no)
      continue;
    // A // or DIV asks for a whole number, which is a mistake only where the divisor is not a constant.
    if (on_request && analysis.literal(analysis.term(*site->frame, division->right))) continue;
    if (is_kept_whole(analysis, *site, *division) || makes_bands(analysis, *site, *division) ||
        is_grouped(analysis, *site))
      continue;
    const std::string_view real = analysis.dialect()->semantics.fraction_type;
    const std::string left = analysis.written(*division->left);
    const std::string repair =
        cat(on_request ? left : cat("CAST(", left, " AS ", real, ")"), " / ", analysis.written(*division->right));
    analysis.report(site->expr->span,
                    cat("both sides of this division are integers, so ", name_of(analysis.dialect()),
                        " drops its fraction; write ", repair),
                    {repair});
  }
}

}  // namespace martlet::meaning
