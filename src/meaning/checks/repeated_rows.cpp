// fan_out, where the mart itself says that rows repeat: the versions of a history, and an order's amount on its lines.
//
//   flags        SELECT count(*) FROM parcels p JOIN tariffs t ON t.tariff_id = p.tariff_id
//   lets pass    SELECT count(*) FROM parcels p JOIN tariffs t ON t.tariff_id = p.tariff_id AND t.valid_to IS NULL
#include <algorithm>

#include "meaning/addends.h"
#include "meaning/checks.h"

namespace martlet::meaning {
namespace {

bool counts_each_row(const Site* aggregate) {
  const auto* call = aggregate->as<sql::Call>();
  return !call->distinct && (is_sum(call) || is_average(call) || is_count(call));
}

// Whether something in the query picks among the versions, or shows that it wants them all.
bool heeds_range(Analysis& analysis, const Source& history, const mart::Validity& validity, bool totals_rows) {
  const auto is_used = [&](std::size_t column) {
    return analysis.is_used(Term::of(history, column), {Use::compared, Use::consulted, Use::grouped});
  };
  const auto marks_current = [&](const mart::Expression::Reference& reference) {
    return is_used(reference.column.column);
  };
  if (is_used(validity.range.end) ||
      (validity.current && std::ranges::any_of(validity.current->references, marks_current)))
    return true;
  if (analysis.is_used(Term::of(history, validity.range.start), {Use::grouped})) return true;
  const Frame& frame = *history.frame;
  const auto is_windowed = [](const Site* site) {
    return site->as<sql::Call>() != nullptr && site->as<sql::Call>()->over != nullptr;
  };
  const auto is_as_of = [](const bind::BoundJoin& join) { return join.syntax->asof; };
  if (std::ranges::any_of(analysis.sites_of(frame), is_windowed) || std::ranges::any_of(frame.block->joins, is_as_of))
    return true;
  const auto shows_range = [&](const bind::Output& output) {
    const Term shown = analysis.lineage().resolve(analysis.lineage().term(frame, output));
    return shown.source == &history && (shown.column == validity.range.start || shown.column == validity.range.end);
  };
  return !totals_rows && std::ranges::any_of(frame.block->outputs, shows_range);
}

// A source whose rows each name one thing of the history, and are not that thing's own single row.
const Source* repeated_by(Analysis& analysis, const Source& history, const mart::Validity& validity) {
  Grain& grain = analysis.grain(*history.frame);
  const Grain::Facts version({grain.row(history)}, analysis.arena());
  for (const Source& other : history.frame->sources) {
    if (&other == &history || other.only_filters || other.table() == history.table() || !analysis.spend()) continue;
    const Grain::Facts row({grain.row(other)}, analysis.arena());
    const auto is_joined = [&](std::size_t column) { return grain.is_joined(Term::of(history, column)); };
    if (std::ranges::all_of(validity.key, is_joined) && analysis.fixes(grain, row, history, validity.key) &&
        !grain.fixes(row, grain.row(history)) && !grain.fixes(version, grain.row(other))) {
      return &other;
    }
  }
  return nullptr;
}

bool check_history(Analysis& analysis, const Source& history, const mart::Validity& validity) {
  const Frame& frame = *history.frame;
  if (frame.sources.size() < 2 || history.only_filters || analysis.grain(frame).is_absent(history)) return false;
  // Its rows reach a total, or the result, unless something on the way merges them first.
  const Frame* level = &frame;
  while (!level->merges_rows() && level->reader != nullptr) level = level->reader->frame;
  const auto is_total = [&](const Site* aggregate) { return aggregate->frame == level && counts_each_row(aggregate); };
  const bool totals_rows = std::ranges::any_of(analysis.aggregates(), is_total);
  const bool lists_rows = level->parent == nullptr && !level->merges_rows() &&
                          level->block->query->limit.count == nullptr &&
                          (level->block->select == nullptr || level->block->select->distinct_on.empty());
  if ((!totals_rows && !lists_rows) || heeds_range(analysis, history, validity, totals_rows)) return false;
  const mart::TableId table = *history.table();
  const Source* repeated = repeated_by(analysis, history, validity);
  if (repeated == nullptr || !analysis.may_name({table, validity.range.start}) ||
      !analysis.may_name({table, validity.range.end}))
    return false;
  const std::string start = analysis.spelled(history, validity.range.start);
  const std::string end = analysis.spelled(history, validity.range.end);
  const std::string current =
      validity.range.open_end ? cat(end, " >= '", validity.range.open_end->text(), '\'') : cat(end, " IS NULL");
  analysis.report(history.relation->syntax->span,
                  cat(Analysis::called(history), " has a row for each version, so each row of ",
                      Analysis::called(*repeated), " comes once for every version; join on the date being between ",
                      start, " and ", end, " too, or keep the current version with ", current),
                  {current});
  return true;
}

void check_entity_amount(Analysis& analysis, const Site& aggregate) {
  if (!counts_each_row(&aggregate) || is_count(aggregate.as<sql::Call>())) return;
  for (const Addend& addend : addends_of(analysis, aggregate)) {
    if (addend.factors.size() != 1 || addend.factors[0].passage != Passage::unchanged || addend.scaled) continue;
    const Factor& factor = addend.factors[0];
    const auto id = factor.term.column_id();
    if (!id || factor.rows != factor.term.source) continue;
    const mart::Column& column = analysis.mart().column(*id);
    if (!column.belongs_to || column.agg != mart::Agg::none || !analysis.may_name(*column.belongs_to)) continue;
    analysis.report(aggregate.expr->span, cat(analysis.name(*id), " is repeated on each row of one of the ",
                                              analysis.mart().tables[column.belongs_to->table].name, ", so ",
                                              analysis.written(*aggregate.expr), " takes it in more than once; use ",
                                              analysis.name(*column.belongs_to)));
    return;
  }
}

}  // namespace

bool check_repeated_rows(Analysis& analysis) {
  if (analysis.reads_column([](const mart::Column& column) { return column.belongs_to.has_value(); })) {
    for (const Site* aggregate : analysis.aggregates()) check_entity_amount(analysis, *aggregate);
  }
  bool found = false;
  for (const Source* source : analysis.tables()) {
    const auto& validity = analysis.mart().tables[*source->table()].validity;
    if (validity && !validity->key.empty() && !analysis.full())
      found = check_history(analysis, *source, *validity) || found;
  }
  return found;
}

}  // namespace martlet::meaning
