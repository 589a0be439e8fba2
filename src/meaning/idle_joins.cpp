// Looks for what a frame names outside one join's ON.
#include "meaning/idle_joins.h"

#include <algorithm>

namespace martlet::meaning {
namespace {

bool is_named_outside(Analysis& analysis, const Frame& frame, const bind::BoundJoin& join,
                      sql::Callback<bool(Term)> wanted) {
  if (!analysis.spend(analysis.sites_of(frame).size() + frame.block->outputs.size())) return true;
  const bind::Lineage& lineage = analysis.lineage();
  bool named = false;
  const auto note = [&](Term column) { named = named || (column.source != nullptr && wanted(column)); };
  bind::for_each_expression(*frame.block, [&](const sql::Expr& expr, Clause) {
    if (&expr != join.syntax->on) lineage.for_each_input({&frame, &expr}, note);
  });
  for (const bind::Output& output : frame.block->outputs) note(lineage.term(frame, output));
  for (const bind::BoundJoin& other : frame.block->joins) {
    for (const auto& [left, right] : other.equated) {
      note(bind::Lineage::term(frame, left));
      note(bind::Lineage::term(frame, right));
    }
  }
  for (const Source& source : frame.sources) {
    if (source.inner != nullptr) lineage.for_each_outer_column(*source.inner, note);
  }
  return named;
}

bool makes_optional(const Frame& frame, const bind::BoundJoin& join, const Source& source) {
  if (source.frame != &frame || join.syntax == nullptr || join.syntax->on == nullptr) return false;
  const auto place = static_cast<std::size_t>(&source - frame.sources.data());
  if (join.syntax->kind == sql::Join::Kind::left) return join.middle <= place && place < join.end;
  return join.syntax->kind == sql::Join::Kind::right && join.begin <= place && place < join.middle;
}

bool is_idle(Analysis& analysis, const Frame& frame, const bind::BoundJoin& join) {
  const auto is_optional = [&](const Source& source) { return makes_optional(frame, join, source); };
  return std::ranges::any_of(frame.sources, is_optional) &&
         !is_named_outside(analysis, frame, join, [&](Term column) { return is_optional(*column.source); });
}

}  // namespace

bool is_idle(Analysis& analysis, const Source& source) {
  const Frame& frame = *source.frame;
  return source.relation->nullable && std::ranges::any_of(frame.block->joins, [&](const bind::BoundJoin& join) {
           return makes_optional(frame, join, source) && is_idle(analysis, frame, join);
         });
}

bool is_tested_in_vain(Analysis& analysis, Term column) {
  const Frame& frame = *column.source->frame;
  return analysis.is_used(column, {Use::compared, Use::consulted}) &&
         std::ranges::any_of(frame.block->joins, [&](const bind::BoundJoin& join) {
           return is_idle(analysis, frame, join) &&
                  !is_named_outside(analysis, frame, join, [&](Term named) { return named.is_column(column); });
         });
}

}  // namespace martlet::meaning
