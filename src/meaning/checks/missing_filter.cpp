// missing_filter: an aggregate that ignores the column of its table's `filter`.
//
//   flags        SELECT sum(postage) FROM parcels
//   lets pass    SELECT stage, sum(postage) FROM parcels GROUP BY stage
#include <algorithm>

#include "meaning/addends.h"
#include "meaning/checks.h"
#include "meaning/idle_joins.h"
#include "meaning/own_totals.h"

namespace martlet::meaning {
namespace {

bool is_heeded(Analysis& analysis, const Source& source, std::size_t column) {
  const Term value = Term::of(source, column);
  return analysis.is_used(value, {Use::compared, Use::consulted, Use::grouped}) && !is_tested_in_vain(analysis, value);
}

// A total in a subquery, beside a breakdown by the column, is the whole that the groups are shares of.
bool is_broken_down_elsewhere(Analysis& analysis, const Frame& frame, mart::ColumnId column) {
  if (frame.parent == nullptr) return false;
  return !analysis.spend(analysis.tables().size()) || std::ranges::any_of(analysis.tables(), [&](const Source* other) {
    return other->table() == column.table && analysis.is_used(Term::of(*other, column.column), {Use::grouped});
  });
}

// Whether the query looks at any column of one of the filter's conditions.
bool heeds(Analysis& analysis, const Frame& frame, const Source& source, const mart::Expression& filter,
           const sql::Expr& condition) {
  bool names_columns = false;
  bool heeded = false;
  sql::walk(condition, [&](const sql::Expr& node) {
    const auto* reference = filter.reference(node);
    if (reference == nullptr) return true;
    names_columns = true;
    const mart::ColumnId id = reference->column;
    const auto holds_it = [&](const Source* other) {
      return other->table() == id.table && is_heeded(analysis, *other, id.column);
    };
    heeded =
        heeded || analysis.pinned(id) ||
        (reference->path.empty() ? holds_it(&source) : std::ranges::any_of(analysis.tables_under(frame), holds_it)) ||
        is_broken_down_elsewhere(analysis, frame, id);
    return false;
  });
  return heeded || !names_columns;
}

const sql::Expr* ignored_condition(Analysis& analysis, const Frame& frame, const Source& source) {
  const mart::Expression& filter = *analysis.mart().tables[*source.table()].filter;
  for (const sql::Expr* condition : sql::conjuncts(&filter.root())) {
    if (!heeds(analysis, frame, source, filter, *condition)) return condition;
  }
  return nullptr;
}

// Whether its rows are picked by their key: outright, or through another reading of the table that heeds the filter.
bool is_picked_by_key(Analysis& analysis, const Frame& frame, const Source& source) {
  Grain& grain = analysis.grain(frame);
  if (grain.fixes({}, grain.row(source))) return true;
  const auto& key = analysis.mart().tables[*source.table()].key;
  const auto is_joined = [&](std::size_t column) { return grain.is_joined(Term::of(source, column)); };
  return !key.empty() && std::ranges::all_of(key, is_joined) &&
         std::ranges::any_of(analysis.tables_under(frame), [&](const Source* other) {
           return other != &source && other->table() == source.table() && analysis.spend() &&
                  ignored_condition(analysis, frame, *other) == nullptr;
         });
}

// The latest date of a table, found in order to bound something else.
bool finds_a_date(Analysis& analysis, const Site& aggregate) {
  const auto* call = aggregate.as<sql::Call>();
  if (!is_extreme(call) || (aggregate.frame->parent == nullptr && call->over == nullptr)) return false;
  const auto columns = analysis.table_columns(analysis.term(*aggregate.frame, first_argument(*call)));
  return std::ranges::all_of(columns,
                             [&](Term column) { return is_time(analysis.mart().column(*column.column_id()).type); });
}

bool reads(Analysis& analysis, const Site& aggregate, const Source& source) {
  const sql::Expr* argument = first_argument(*aggregate.as<sql::Call>());
  if (argument == nullptr) return false;
  const auto columns = analysis.table_columns(analysis.term(*aggregate.frame, argument));
  return std::ranges::any_of(columns, [&](Term column) { return column.source == &source; });
}

// A parent that is joined only to name or to pick its children. The one that gives them their time is more than that:
// the lines of a cancelled order are cancelled with it.
bool is_looked_up(Analysis& analysis, const Frame& frame, const Source& parent) {
  if (analysis.mart().tables[*parent.table()].cascade_filter) return false;
  Grain& grain = analysis.grain(frame);

  bool has_child = false;
  for (const Source* child : grain.tables()) {
    const Grain::Fact given[] = {grain.row(*child)};
    if (child->table() == parent.table() || !analysis.spend() || !grain.fixes(given, grain.row(parent))) continue;
    const auto& time = analysis.mart().tables[*child->table()].time;
    if (time && time->table == parent.table()) return false;
    has_child = true;
  }
  return has_child;
}

// Whether a parent's condition stands in the ON that joins it to its children, which all stay whether it holds or not.
bool fails_to_pick_children(Analysis& analysis, const Frame& frame, const Source& parent, const sql::Expr& condition) {
  if (!is_idle(analysis, parent)) return false;
  bool is_tested = false;
  sql::walk(condition, [&](const sql::Expr& node) {
    const auto* reference = analysis.mart().tables[*parent.table()].filter->reference(node);
    is_tested = is_tested || (reference != nullptr && reference->path.empty() &&
                              is_tested_in_vain(analysis, Term::of(parent, reference->column.column)));
    return true;
  });
  Grain& grain = analysis.grain(frame);
  return is_tested && std::ranges::any_of(parent.frame->sources, [&](const Source& child) {
           const Grain::Fact given[] = {grain.row(child)};
           return child.table() && !child.relation->nullable && grain.fixes(given, grain.row(parent));
         });
}

void check_table(Analysis& analysis, const Site& aggregate, const Source& source, bool optional) {
  const mart::Table& table = analysis.mart().tables[*source.table()];
  if (!table.filter || !policy::usable(analysis.policy().expression_access(*table.filter))) return;
  const sql::Expr* ignored = ignored_condition(analysis, *aggregate.frame, source);
  if (ignored == nullptr) return;
  const bool is_misplaced =
      source.frame == aggregate.frame && fails_to_pick_children(analysis, *aggregate.frame, source, *ignored);
  if (!is_misplaced && !reads(analysis, aggregate, source) &&
      (optional || is_looked_up(analysis, *aggregate.frame, source))) {
    return;
  }
  if (finds_a_date(analysis, aggregate) || is_picked_by_key(analysis, *aggregate.frame, source)) return;
  const std::string condition =
      one_line(with_own_totals(*table.filter, *ignored, analysis.policy(), analysis.lookup()));
  analysis.report(
      aggregate.expr->span,
      cat("only rows of ", table.name, " with ", condition,
          " count, and this takes in all of them; add that condition to the ",
          source.relation->nullable && !is_misplaced ? "join's ON" : "WHERE", ", or filter or group by its column"),
      {condition});
}

// The tables whose rows reach the aggregate. Those under another aggregate are that one's to answer for.
void check_rows_of(Analysis& analysis, const Site& aggregate, const Frame& frame, bool optional) {
  for (const Frame* branch : frame.branches) {
    if (branch->block->aggregates.empty()) check_rows_of(analysis, aggregate, *branch, optional);
  }
  for (const Source& source : frame.sources) {
    if (source.only_filters || !analysis.spend()) continue;
    const bool is_optional = optional || source.relation->nullable;
    if (source.table()) check_table(analysis, aggregate, source, is_optional);
    if (source.inner != nullptr && source.inner->block->aggregates.empty()) {
      check_rows_of(analysis, aggregate, *source.inner, is_optional);
    }
  }
}

}  // namespace

void check_missing_filter(Analysis& analysis) {
  const auto has_filter = [&](const Source* source) {
    return analysis.mart().tables[*source->table()].filter.has_value();
  };
  if (std::ranges::none_of(analysis.tables(), has_filter)) return;
  for (const Site* aggregate : analysis.aggregates()) {
    if (!analysis.full()) check_rows_of(analysis, *aggregate, *aggregate->frame, false);
  }
}

}  // namespace martlet::meaning
