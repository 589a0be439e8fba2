// Reads a table's filter back as a list of values, so that a question can add to it.
#include "rules/table_filter.h"

#include "rules/grammar.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

// The values that a table's own filter lets through, if it is no more than a list of them in this column.
std::optional<Filter> default_values(const Scene& scene, const Phrase& about) {
  const auto& filter = scene.mart().tables[scene.terrain.table_of(*about.field)].filter;
  if (!filter || filter->references.size() != 1 || Field{filter->references[0].column} != about.field)
    return std::nullopt;
  const auto* binary = filter->root().as<sql::Binary>();
  const auto* in = filter->root().as<sql::In>();
  if (binary ? binary->op != sql::BinaryOp::equal && binary->op != sql::BinaryOp::not_equal : !in) return std::nullopt;
  Filter::OneOf values{*about.field};
  for (const sql::Expr* item : binary ? sql::List<const sql::Expr*>(&binary->right, 1) : in->list) {
    const auto* literal = item->as<sql::Literal>();
    if (!literal || literal->kind != sql::Literal::Kind::string) return std::nullopt;
    values.values.emplace_back(std::string(literal->text));
  }
  return Filter{std::move(values), binary ? binary->op == sql::BinaryOp::not_equal : in->negated};
}

}  // namespace

void widen_table_filter(const Scene& scene, Phrases& phrases, std::size_t at) {
  const Phrase& next = phrases.peek(at + 1);
  const bool any_value = phrases[at].is(Cue::all) && next.is(Kind::field);
  const bool adds = phrases[at].is(Cue::include) && next.is(Kind::condition) && next.field;
  const std::optional<Filter> usual = any_value || adds ? default_values(scene, next) : std::nullopt;
  if (!usual) return;
  if (adds && phrases.peek(at + 2).is(Kind::table)) phrases[at + 2].implied = true;
  Phrase condition =
      condition_from(phrases[at], {Filter::AnyOf{{*usual, adds ? *next.filter : negation(*usual)}}}, next);
  condition.form = Form::plain;
  phrases.merge(at, at + 1, std::move(condition));
}

}  // namespace martlet::rules
