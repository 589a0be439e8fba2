// missing_period: the aggregate of a metric that requires a period, with none.
//
//   flags        SELECT count(*) FROM scans
//   lets pass    SELECT count(*) FROM scans WHERE scanned_at >= '2026-03-01'
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

// Whether the query tests a column as a metric's `where` does.
bool tests_alike(Analysis& analysis, const Frame& frame, const mart::Expression& where, mart::ColumnId column) {
  const LiteralTest test = literal_test(where, column);
  if (test.literals.empty() || analysis.mart().column(column).type == Type::boolean) {
    return std::ranges::any_of(analysis.tables_under(frame), [&](const Source* source) {
      return source->table() == column.table &&
             analysis.is_used(Term::of(*source, column.column), {Use::compared, Use::consulted});
    });
  }
  bool alike = false;
  for_each_comparison_under(analysis, frame, [&](const Comparison& comparison) {
    if (analysis.resolved(comparison.frame(), comparison.subject).column_id() != column) return;
    const auto is_listed = [&](const sql::Expr* other) {
      const auto literal = analysis.literal(analysis.term(comparison.frame(), other));
      return literal && std::ranges::contains(test.literals, *literal);
    };
    alike =
        alike || (comparison.is_inequality() == test.keeps_out && std::ranges::any_of(comparison.others, is_listed));
  });
  return alike;
}

bool meets_where(Analysis& analysis, const Frame& frame, const mart::Aggregation& metric) {
  return !metric.where ||
         std::ranges::all_of(metric.where->references, [&](const mart::Expression::Reference& reference) {
           return tests_alike(analysis, frame, *metric.where, reference.column);
         });
}

// The aggregate of a frame that computes a metric, or the first of those that a formula needs; null if there is none.
const Site* computation(Analysis& analysis, sql::List<const Site*> aggregates, const mart::Metric& metric) {
  if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
    const Site* first = nullptr;
    for (const auto& [node, operand] : formula->operands) {
      const Site* found =
          analysis.spend() ? computation(analysis, aggregates, analysis.mart().metrics[operand]) : nullptr;
      if (found == nullptr) return nullptr;
      if (first == nullptr) first = found;
    }
    return first;
  }
  const auto& aggregation = std::get<mart::Aggregation>(metric.definition);
  const auto found = std::ranges::find_if(aggregates, [&](const Site* site) {
    return analysis.spend() && computes(analysis, *site, aggregation) &&
           meets_where(analysis, *site->frame, aggregation);
  });
  return found == aggregates.end() ? nullptr : *found;
}

const mart::Aggregation& first_aggregation(const mart::Mart& mart, const mart::Metric& metric) {
  const auto* formula = std::get_if<mart::Formula>(&metric.definition);
  if (formula == nullptr) return std::get<mart::Aggregation>(metric.definition);
  return first_aggregation(mart, mart.metrics[formula->operands.front().second]);
}

// Any time will do: whether it is the right one is another check's business.
bool has_period(Analysis& analysis, const Frame& frame) {
  return std::ranges::any_of(analysis.tables_under(frame), [&](const Source* source) {
    const mart::Table& table = analysis.mart().tables[*source->table()];
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!analysis.is_used(Term::of(*source, i), {Use::compared, Use::grouped})) continue;
      const mart::Column& column = table.columns[i];
      const bool is_joined_key = is_foreign_key(analysis.mart(), {*source->table(), i}) || table.key == std::vector{i};
      if (is_time(column.type) || table.time == mart::ColumnId{*source->table(), i} ||
          (!is_joined_key && names_a_period(column.name))) {
        return true;
      }
    }
    return false;
  });
}

// One order's total has the order's date for its period.
bool has_one_moment(Analysis& analysis, const Site& aggregate, const mart::Aggregation& metric) {
  Grain& grain = analysis.grain(*aggregate.frame);
  const Grain::Facts given = analysis.groups(aggregate);
  return std::ranges::any_of(grain.tables(), [&](const Source* source) {
    if (source->table() == metric.time->table)
      return grain.fixes(given, grain.value(Term::of(*source, metric.time->column)));
    return std::ranges::any_of(analysis.mart().joins, [&](const mart::Join& join) {
      return join.from == source->table() && join.to == metric.time->table && join.from == metric.table &&
             analysis.fixes(grain, given, *source, join.from_columns);
    });
  });
}

bool asks_for_all_time(std::string_view question) {
  const std::string words = cat(" ", join(name_words(question), " "), " ");
  return has_word(question, {"ever", "lifetime"}) || words.contains(" all time ");
}

// Another metric may be the same aggregate under a narrower `where`, and need no period.
bool is_a_freer_metric(Analysis& analysis, const Site* aggregate) {
  return std::ranges::any_of(analysis.mart().metrics, [&](const mart::Metric& other) {
    return !other.requires_time_window && std::holds_alternative<mart::Aggregation>(other.definition) &&
           std::get<mart::Aggregation>(other.definition).where &&
           computation(analysis, {&aggregate, 1}, other) != nullptr;
  });
}

void check_frame(Analysis& analysis, sql::List<const Site*> aggregates) {
  const mart::Mart& mart = analysis.mart();
  if (has_period(analysis, *aggregates.front()->frame)) return;
  for (mart::MetricId id = 0; id < mart.metrics.size(); ++id) {
    const mart::Metric& metric = mart.metrics[id];
    if (!metric.requires_time_window) continue;
    const Site* aggregate = computation(analysis, aggregates, metric);
    if (aggregate == nullptr || !policy::usable(analysis.policy().metric_access(id))) continue;
    const mart::Aggregation& aggregation = first_aggregation(mart, metric);
    if (!aggregation.time || !analysis.may_name(*aggregation.time) || has_one_moment(analysis, *aggregate, aggregation))
      continue;
    if (asks_for_all_time(analysis.question()) || is_a_freer_metric(analysis, aggregate)) continue;
    analysis.report(aggregate->expr->span, cat(metric.name, " needs a period, and ", analysis.written(*aggregate->expr),
                                               " has none; bound ", analysis.name(*aggregation.time),
                                               " to the period that was asked for, or ask which period is meant"));
  }
}

}  // namespace

void check_missing_period(Analysis& analysis) {
  auto aggregates = analysis.aggregates();
  if (aggregates.empty() || std::ranges::none_of(analysis.mart().metrics, &mart::Metric::requires_time_window)) return;
  while (!aggregates.empty() && !analysis.full()) {
    const auto is_elsewhere = [&](const Site* site) { return site->frame != aggregates.front()->frame; };
    const auto count = static_cast<std::size_t>(std::ranges::find_if(aggregates, is_elsewhere) - aggregates.begin());
    check_frame(analysis, aggregates.first(count));
    aggregates = aggregates.subspan(count);
  }
}

}  // namespace martlet::meaning
