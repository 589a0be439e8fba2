// wrong_time_column: a period on a time column other than the table's.
//
//   flags        SELECT count(*) FROM parcels WHERE booked_at >= '2026-03-01'
//   lets pass    the same, for the question "How many parcels were booked since March?"
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

// Whether a column is a rival to the one that its table's periods follow.
bool is_other_time(const mart::Mart& mart, mart::ColumnId id) {
  const mart::Column& column = mart.column(id);
  const auto& time = mart.tables[id.table].time;
  if (!is_time(column.type) || !time || *time == id) return false;
  const auto& validity = mart.tables[id.table].validity;
  if (validity && (validity->range.start == id.column || validity->range.end == id.column)) return false;
  // A date of birth gives an age, and a validity picks a version: neither is a period of events.
  if (has_word(column.name, {"birth", "birthday", "birthdate", "born", "dob", "valid", "effective"})) return false;
  // A time that is only inherited from a parent says little, unless a metric of the table relies on it.
  return time->table == id.table || std::ranges::any_of(mart.metrics, [&](const mart::Metric& metric) {
           const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
           return aggregation != nullptr && aggregation->table == id.table && aggregation->time == time;
         });
}

// An hour of the day or a day of the week is a habit, not a period.
bool is_cyclic(const Analysis& analysis, Term term) {
  if (is_call(analysis.lineage().resolve(term).as<sql::Call>(), {"date_trunc"})) return false;
  return takes_date_part(analysis, term,
                         {"hour", "minute", "dow", "isodow", "dayofweek", "dayname", "weekday", "%H", "%w"}) &&
         !takes_date_part(analysis, term, {"%Y"});
}

bool question_names(const Analysis& analysis, mart::ColumnId id) {
  const std::string_view question = analysis.question();
  const mart::Column& column = analysis.mart().column(id);
  if (question.empty()) return false;
  if (mentions(question, column)) return true;
  if (std::ranges::any_of(column.verbs, [&](const std::string& verb) { return mentions(question, verb); })) return true;
  const mart::Table& table = analysis.mart().tables[id.table];
  const std::string shared = cat(table.name, " ", analysis.mart().column(*table.time).name);
  return std::ranges::any_of(name_words(column.name), [&](const std::string& word) {
    if (has_word(word, {"at", "on", "of", "to", "date", "time", "timestamp", "datetime", "ts", "dt", "utc", "day"}))
      return false;
    if (!mentions(shared, word)) return mentions(question, word);
    // The table's own noun names the column only as a verb: "ordered" for order_date.
    return !mentions(analysis.mart().column(*table.time).name, word) && has_word(question, {word + "ed", word + "d"});
  });
}

bool is_time_of_a_metric(Analysis& analysis, mart::ColumnId id) {
  return std::ranges::any_of(analysis.mart().metrics, [&](const mart::Metric& metric) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
    if (aggregation == nullptr || aggregation->time != id) return false;
    return analysis.aggregates().empty() || mentions(analysis.question(), metric) ||
           std::ranges::any_of(analysis.aggregates(),
                               [&](const Site* site) { return computes(analysis, *site, *aggregation); });
  });
}

// Rows that the filter leaves out may have no value in the table's time at all.
bool picks_outside_filter(Analysis& analysis, const Source& source, mart::ColumnId column,
                          const mart::Expression& filter) {
  const Term filtered = Term::of(source, column.column);
  const LiteralTest test = literal_test(filter, column);
  if (analysis.mart().column(column).type == Type::boolean || test.literals.empty()) {
    // Too many ways to spell a test of a flag: any test but the filter's own text counts.
    const std::string own = lower(trim(filter.text()));
    return analysis.is_used(filtered, {Use::compared, Use::consulted, Use::grouped}) &&
           std::ranges::none_of(source.frame->conditions, [&](const bind::Condition& condition) {
             std::string text = lower(analysis.written(*condition.expr));
             return own.contains(replace_all(text, cat(lower(source.relation->alias), "."), "")) &&
                    !own.starts_with(cat("not ", text));
           });
  }
  bool outside = analysis.is_used(filtered, {Use::grouped});
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    const auto read = analysis.table_columns(analysis.term(comparison.frame(), comparison.subject));
    if (std::ranges::none_of(read, [&](Term each) { return each.is_column(filtered); })) return;
    for (const sql::Expr* other : comparison.others) {
      const auto literal = analysis.literal(analysis.term(comparison.frame(), other));
      if (!literal) continue;
      const bool counts = std::ranges::contains(test.literals, *literal) != test.keeps_out;
      outside = outside || counts == comparison.is_inequality();
    }
  });
  return outside;
}

bool is_excused(Analysis& analysis, Term column) {
  const mart::ColumnId id = *column.column_id();
  const mart::Table& table = analysis.mart().tables[id.table];
  if (!analysis.may_name(*table.time) || question_names(analysis, id) || is_time_of_a_metric(analysis, id)) return true;
  const auto& status = analysis.mart().column(id).date_of;
  if (status && analysis.is_used(Term::of(*column.source, status->column), {Use::compared})) return true;
  return table.filter &&
         std::ranges::any_of(table.filter->references, [&](const mart::Expression::Reference& reference) {
           return reference.path.empty() &&
                  picks_outside_filter(analysis, *column.source, reference.column, *table.filter);
         });
}

struct Period {
  Term column;
  const sql::Expr* where = nullptr;
};

// Notes the time columns that a value is computed from, unless it is a duration between two columns of one row.
void note_period(Analysis& analysis, Term value, const sql::Expr* where, Vector<Period>& periods) {
  const auto columns = analysis.table_columns(value);
  const auto is_dated = [&](Term column) { return is_time(analysis.mart().column(*column.column_id()).type); };
  if (where == nullptr || columns.empty() || !std::ranges::all_of(columns, is_dated) || is_cyclic(analysis, value))
    return;
  for (const Term column : columns) {
    const auto is_second = [&](Term other) { return other.frame == column.frame && !other.is_column(column); };
    if (analysis.spend() && std::ranges::none_of(columns, is_second)) periods.push_back({column, where});
  }
}

Vector<Period> periods_of(Analysis& analysis) {
  Vector<Period> periods(analysis.arena());
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    const Frame& frame = comparison.frame();
    if (comparison.others.empty() || !analysis.table_columns(analysis.term(frame, comparison.others.front())).empty())
      return;
    // Equal to what a subquery or an aggregate found: the first or the latest row, not a period.
    const Term bound = analysis.resolved(frame, comparison.others.front());
    if (comparison.is_equality() && (bound.as<sql::Subquery>() || is_extreme(bound.as<sql::Call>()))) return;
    note_period(analysis, analysis.term(frame, comparison.subject), comparison.site->expr, periods);
  });
  for (const Frame* frame : analysis.lineage().frames()) {
    if (frame->block->aggregates.empty()) continue;
    for (const bind::Output& key : frame->block->group_by) {
      // A bare timestamp among the keys is carried along with its row.
      const Term value = analysis.lineage().resolve(analysis.lineage().term(*frame, key));
      if (value.source == nullptr || frame->block->group_by.size() == 1)
        note_period(analysis, value, key.expr, periods);
    }
  }
  return periods;
}

}  // namespace

void check_wrong_time_column(Analysis& analysis) {
  const mart::Mart& mart = analysis.mart();
  const auto is_rival = [&](bind::Slot slot) {
    const auto id = bind::mart_column(slot);
    return id && is_other_time(mart, *id);
  };
  if (std::ranges::none_of(analysis.lineage().query().columns_read(), is_rival)) return;
  const Vector<Period> periods = periods_of(analysis);
  std::vector<Term> examined;
  for (const Period& period : periods) {
    const mart::ColumnId id = *period.column.column_id();
    if (!is_other_time(mart, id)) continue;
    const mart::ColumnId time = *mart.tables[id.table].time;
    // With a period on the right column as well, this one is a further condition.
    const auto is_beside = [&](const Period& other) {
      return other.column.column_id() == time && other.column.frame == period.column.frame &&
             (time.table != id.table || other.column.source == period.column.source);
    };
    if (!analysis.spend(examined.size())) return;
    if (std::ranges::any_of(examined, [&](Term earlier) { return earlier.is_column(period.column); })) continue;
    examined.push_back(period.column);
    if (!analysis.spend(analysis.sites().size())) return;
    if (std::ranges::any_of(periods, is_beside) || is_excused(analysis, period.column)) continue;
    analysis.report(
        period.where->span,
        cat("periods of ", mart.tables[id.table].name, " follow ", analysis.name(time), ", not ", analysis.name(id),
            "; put the period on ", mart.column(time).name, ", unless the question asks about ", mart.column(id).name),
        {mart.column(time).name});
  }
}

}  // namespace martlet::meaning
