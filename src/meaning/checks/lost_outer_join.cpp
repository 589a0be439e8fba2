// lost_outer_join: a WHERE on an outer join's nullable side, which throws away the rows that the join was to keep.
//
//   flags        SELECT d.id FROM depots d LEFT JOIN vans v ON v.depot_id = d.id WHERE v.seats > 2
//   lets pass    SELECT d.id FROM depots d LEFT JOIN vans v ON v.depot_id = d.id WHERE v.id IS NULL
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/nulls.h"

namespace martlet::meaning {
namespace {

// A group, a window or a LIMIT has made use of the unmatched rows before any outer WHERE drops them.
bool only_passes_rows_on(Analysis& analysis, const Frame& frame) {
  if (frame.arm != &frame || frame.block->aggregated || frame.block->query->limit.count != nullptr) return false;
  const auto sites = analysis.sites_of(frame);
  return analysis.spend(sites.size()) && std::ranges::none_of(sites, [](const Site* site) {
           return site->as<sql::Call>() != nullptr && site->as<sql::Call>()->over != nullptr;
         });
}

// The source that an outer join may leave empty, in the frame or in a subquery that only passes its rows on to it.
// A CTE that is read more than once may be meant to be narrowed by one of its readers.
const Source* optional_source(Analysis& analysis, const Frame& frame, Term column) {
  if (column.frame != &frame) return nullptr;
  while (column.source != nullptr && !column.source->relation->nullable) {
    const Frame* inner = column.source->inner;
    if (inner == nullptr || !only_passes_rows_on(analysis, *inner)) return nullptr;
    if (analysis.lineage().readings(*inner->block) > 1 || column.column >= inner->block->outputs.size()) return nullptr;
    column = analysis.lineage().term(*inner, inner->block->outputs[column.column]);
  }
  return column.source;
}

// USING merges the two sides' columns of a FULL JOIN into one, which is null for neither.
bool is_merged(Term column) {
  const auto* reference = column.expr != nullptr ? column.expr->as<sql::ColumnRef>() : nullptr;
  if (reference == nullptr || reference->parts.size() > 1) return false;
  const bind::Slot slot{column.source->relation, column.column};
  return std::ranges::any_of(column.frame->block->joins, [&](const bind::BoundJoin& join) {
    return std::ranges::contains(join.equated, slot, &std::pair<bind::Slot, bind::Slot>::first);
  });
}

void check_condition(Analysis& analysis, const Frame& frame, const sql::Expr& condition) {
  // IS NOT NULL says outright that unmatched rows are not wanted.
  if (const auto* is = condition.as<sql::Is>(); is != nullptr && is->test == sql::Is::Test::null) return;
  std::vector<const Source*> optional;
  analysis.lineage().for_each_column({&frame, &condition}, [&](Term column) {
    const Source* source = optional_source(analysis, frame, column);
    if (source != nullptr && !std::ranges::contains(optional, source)) optional.push_back(source);
  });
  for (const Source* source : optional) {
    const auto is_null = [&](Term column) {
      return optional_source(analysis, frame, column) == source && !is_merged(column);
    };
    if (!rejects_nulls(analysis, {&frame, &condition}, is_null)) continue;
    return analysis.report(condition.span,
                           cat(analysis.written(condition), " is never true where the outer join found no row of ",
                               Analysis::called(*source),
                               ", so WHERE drops the rows that the join was to keep; move it into that join's ON, or "
                               "write an inner join if they are not wanted"));
  }
}

}  // namespace

void check_lost_outer_join(Analysis& analysis) {
  const auto frames = analysis.lineage().frames();
  const auto has_outer_join = [](const Frame* frame) {
    return std::ranges::any_of(frame->block->relations, &bind::Relation::nullable);
  };
  if (std::ranges::none_of(frames, has_outer_join)) return;
  for (const Frame* frame : frames) {
    for (const bind::Condition& condition : frame->conditions) {
      if (condition.join == nullptr && !analysis.full()) check_condition(analysis, *frame, *condition.expr);
    }
  }
}

}  // namespace martlet::meaning
