// partial_day: a timestamp bounded by <= or BETWEEN a bare end date, which is that day's first instant.
//
//   flags        SELECT count(*) FROM scans WHERE scanned_at BETWEEN '2026-03-01' AND '2026-03-31'
//   lets pass    SELECT count(*) FROM scans WHERE CAST(scanned_at AS DATE) <= '2026-03-31'
#include "meaning/addends.h"
#include "meaning/checks.h"
#include "meaning/comparisons.h"

namespace martlet::meaning {
namespace {

constexpr std::size_t values_sampled = 3;

// The timestamp column that a value is, with its time of day intact.
std::optional<mart::ColumnId> timestamp_under(Analysis& analysis, Term term) {
  for (int depth = 0; depth < max_trace_depth && analysis.spend(); ++depth) {
    term = analysis.lineage().resolve(term);
    const sql::Expr* inner = nullptr;
    if (const auto* zoned = term.as<sql::Binary>(); zoned != nullptr && zoned->op == sql::BinaryOp::at_time_zone) {
      inner = zoned->left;
    } else if (const auto* cast = term.as<sql::Cast>();
               cast != nullptr && lower(cast->type.text).starts_with("timestamp")) {
      inner = cast->operand;
    } else if (const auto* call = term.as<sql::Call>(); is_extreme(call) || is_call(call, {"coalesce", "datetime"})) {
      if (call->function != "datetime" || call->arguments.size() == 1) inner = first_argument(*call);
    }
    if (inner != nullptr) {
      term = analysis.term(*term.frame, inner);
    } else if (term.source != nullptr && term.source->inner != nullptr) {
      std::optional<Term> first;
      analysis.lineage().for_each_definition(*term.source->inner, term.column,
                                             [&](Term each) { first = first.value_or(each); });
      if (!first) break;
      term = *first;
    } else {
      return term.column_id();
    }
  }
  return std::nullopt;
}

// SQLite keeps times as text, and only the text tells a timestamp from a date.
bool has_time_of_day(const Analysis& analysis, mart::ColumnId id) {
  const Type type = analysis.mart().column(id).type;
  if (type == Type::timestamp || type == Type::timestamptz) return true;
  if (type != Type::text || analysis.mart().tables[id.table].time != id) return false;
  const auto values = analysis.lookup().values(id, values_sampled);
  return values && !values->empty() && !Date::parse(values->back()) && Timestamp::parse(values->back());
}

bool is_bare_date(const Analysis& analysis, Term term) {
  term = analysis.lineage().resolve(term);
  if (const auto text = analysis.literal(term)) return Date::parse(*text).has_value();
  if (const auto* cast = term.as<sql::Cast>()) {
    return iequals(cast->type.text, "date") && analysis.resolved(*term.frame, cast->operand).source == nullptr;
  }
  const auto* call = term.as<sql::Call>();
  if (is_call(call, {"current_date", "today", "last_day", "last_day_of_month", "make_date", "to_date"})) return true;
  if (is_call(call, {"date"})) {
    const auto goes_forward = [&](const sql::Argument& modifier) {
      return analysis.literal(analysis.term(*term.frame, modifier.value)).value_or("").starts_with('+');
    };
    return call->arguments.empty() || !goes_forward(call->arguments.back());
  }
  // A step back from the next period's start gives the last day; a step forward is meant to reach the day's end.
  const auto* step = term.as<sql::Binary>();
  if (step == nullptr || step->op != sql::BinaryOp::subtract) return false;
  const std::string amount = lower(analysis.written(*step->right));
  if (amount != "1" &&
      !(amount.starts_with("interval") && replace_all(replace_all(amount, "'", ""), " ", "") == "interval1day"))
    return false;
  const std::string start = lower(analysis.written(*step->left));
  return start.contains("date_trunc") || start.contains("current_date") || literal_day(analysis, term).has_value();
}

}  // namespace

void check_partial_day(Analysis& analysis) {
  for_each_comparison(analysis.sites(), [&](const Comparison& comparison) {
    if (comparison.op != sql::BinaryOp::less_equal || comparison.others.size() != 1 || analysis.full()) return;
    const sql::Expr& end = *comparison.others.front();
    const Term bound = analysis.term(comparison.frame(), &end);
    const auto column = timestamp_under(analysis, analysis.term(comparison.frame(), comparison.subject));
    if (!column || analysis.mart().column(*column).type == Type::date) return;
    if (!is_bare_date(analysis, bound) || !has_time_of_day(analysis, *column)) return;
    const auto day = literal_day(analysis, bound);
    const std::string next_day = day ? analysis.dialect().date_literal(day->plus_days(1)) : "the day after";
    const std::string repair = cat(analysis.written(*comparison.subject), " < ", next_day);
    analysis.report(
        comparison.site->expr->span,
        cat(analysis.name(*column), " has a time of day, and ", analysis.written(end),
            " is that day's first instant, so the rest of the day is left out; end the period with ", repair),
        day ? std::vector{repair} : std::vector<std::string>());
  });
}

}  // namespace martlet::meaning
