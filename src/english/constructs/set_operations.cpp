// Reads:    "the phone numbers of customers and suppliers", "surnames used by both customers and staff",
//           "cities of customers but not of staff".
// Must not: "the names of customers and their orders".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using Combination = BoundQuestion::Combination;

// The column of another table that goes by the same words.
std::optional<Field> counterpart(const Draft& draft, const Piece& column, TableId table) {
  const Phrase* best = nullptr;
  for (const Phrase* other : draft.chart.starting_at(column->first)) {
    const bool fits = other->kind == Kind::attribute && other->last == column->last && other->table == table &&
                      other->fields.size() == 1;
    if (fits && (best == nullptr || other->score > best->score)) best = other;
  }
  return best != nullptr && best->score > column->score - 3 ? std::optional(best->field()) : std::nullopt;
}

}  // namespace

bool take_set_operations(Draft& draft) {
  auto& pieces = draft.pieces;
  const std::size_t first = pieces.empty() || !pieces[0].is(Mark::distinct) ? 0 : 1;
  const bool negated = pieces.size() == first + 4 && pieces[first + 2].is(Mark::negation);
  if (pieces.size() != first + 3 && !negated) return true;
  const Piece& column = pieces[first];
  const Piece& one = pieces[first + 1];
  Piece& other = pieces.back();
  if (!column.is(Kind::attribute) || column->fields.size() > 1 || !one.is(Kind::thing) || !other.is(Kind::thing) ||
      one->table != column->table || one->table == other->table ||
      (!negated && !other.after(Glue::and_) && !other.after(Glue::or_)) || other.after(Glue::their))
    return true;
  const auto second = counterpart(draft, column, *other->table);
  if (!second || type_name(draft.chart, *second) == "key" || draft.either()) return true;
  const Combination::Op op = negated                 ? Combination::Op::difference
                             : one.after(Glue::both) ? Combination::Op::intersection
                                                     : Combination::Op::union_of;
  const BoundQuestion with{.listing = other->table, .columns = {{*second}}};
  draft.question.combined.push_back({op, std::make_shared<const BoundQuestion>(with)});
  const bool joined =
      draft.schema.reaches(*one->table, *other->table) || draft.schema.reaches(*other->table, *one->table);
  draft.evidence.pay(joined ? 3 : 0, "set operation",
                     negated                 ? "not"
                     : one.after(Glue::both) ? "both"
                                             : name_of(other.first_glue),
                     joined ? "joined" : "");
  other.used = true;
  if (negated) pieces[first + 2].used = true;
  return true;
}

}  // namespace martlet::english
