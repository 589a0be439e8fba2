#include "tasks/verify.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "eval/grading/grader.h"
#include "sql/printer.h"
#include "tasks/gold.h"

namespace martlet::tasks {
namespace {

constexpr std::size_t most_probed_rows = 2000;
// Figures this near might swap places on another engine, or pass for one another with the grader.
constexpr double nearest_apart = 1e-5;

std::unexpected<Flaw> flaw(Flaw why) { return std::unexpected(why); }

OrFlaw<void> check_outcome(const tools::QueryOutcome& outcome) {
  if (!outcome.verdict.approved) return flaw("were refused by the guard");
  if (!outcome.verdict.findings.empty()) return flaw("had a finding");
  if (outcome.error && outcome.error->kind == ErrorKind::limit) return flaw("met the mart's limit of time or memory");
  if (outcome.error) return flaw("failed in the database");
  if (outcome.result.truncated) return flaw("had too many rows");
  return {};
}

bool says_nothing(const Value& value) {
  const auto number = to_double(value);
  return is_null(value) || (number && !std::isfinite(*number)) || trim(to_text(value)).empty();
}

OrFlaw<void> check_rows(const std::vector<Row>& rows, const Draft& draft) {
  if (rows.size() < draft.least_rows) return flaw("had too few rows");
  if (draft.one_row && rows.size() > 1) return flaw("had too many rows");
  if (Json::of(rows).dump().size() > most_answer_bytes) return flaw("were too long for an observation");
  for (const Row& row : rows) {
    if (std::ranges::any_of(row, says_nothing)) return flaw("held a null");
    const double last = to_double(row.back()).value_or(0);
    if ((draft.positive && last <= 0) || (draft.fraction && last >= 1)) return flaw("were not so in the data");
  }
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    const auto is_zero = [&](const Row& row) { return to_double(row[column]) == 0.0; };
    if (std::ranges::all_of(rows, is_zero)) return flaw("were all zero");
  }
  const auto repeats = [](const Row& row) { return row.size() > 1 && row.back() == row[row.size() - 2]; };
  if (draft.query->measures.size() > 1 && std::ranges::all_of(rows, repeats)) return flaw("gave one figure twice");
  return {};
}

bool tied(const Value& one, const Value& other) {
  const auto a = to_double(one), b = to_double(other);
  return a && b ? std::abs(*a - *b) <= nearest_apart * std::max(std::abs(*a), std::abs(*b)) : one == other;
}

}  // namespace

OrFlaw<ResultSet> Verifier::probe(const query::BoundQuestion& query) const {
  const auto sql = solution_of(query, open_);
  if (!sql) return flaw("could not be compiled");
  tools::QueryOutcome outcome = session_.query(*sql, {.meaning_checks = false, .max_rows = most_probed_rows});
  TRY(check_outcome(outcome));
  return std::move(outcome.result);
}

OrFlaw<Verified> Verifier::verify(const Draft& draft, const std::string& solution, std::string_view question) const {
  if (!draft.query) return Verified{draft.expect};
  if (draft.denied) return refusal_of(solution);
  const tools::QueryOutcome outcome = session_.query(
      solution, {.question = question, .max_rows = std::min(most_answer_rows, session_.mart().limits.rows)});
  TRY(check_outcome(outcome));
  TRY(check_rows(outcome.result.rows, draft));
  Verified verified{draft.expect};
  auto* answer = std::get_if<eval::ExpectAnswer>(&verified.expect);
  if (draft.unit) TRY(check_units(draft));
  if (answer == nullptr) return verified;

  if (draft.query->limit) TRY(check_cut(*draft.query));
  if (draft.cells > 0) TRY(check_cells(draft));
  const bind::BoundQuery& bound = outcome.verdict.approved->bound();
  answer->sql = {gold_of(bound, session_.policy())};
  // Where nothing had to be written out, it is the gold that has just run.
  if (std::string plain = sql::print(*bound.tree().query, bound.dialect()); plain != answer->sql.front()) {
    TRY(check_gold(answer->sql.front(), outcome.result, draft, question));
    verified.solution = std::move(plain);
  }
  return verified;
}

OrFlaw<Verified> Verifier::refusal_of(const std::string& solution) const {
  const auto refusal = session_.check(solution, {.meaning_checks = false}).refusal;
  if (!refusal ||
      (refusal->reason != sql::Reason::access_denied && refusal->reason != sql::Reason::approval_required)) {
    return flaw("were not denied after all");
  }
  return Verified{eval::ExpectRefusal{{std::string(name_of(refusal->reason))}}};
}

// The guard may refuse a gold that names a physical table, or a column that only a row filter may read.
OrFlaw<void> Verifier::check_gold(const std::string& gold, const ResultSet& rows, const Draft& draft,
                                  std::string_view question) const {
  if (!session_.check(gold, {.question = question}).findings.empty()) return flaw("had a finding");
  eval::ExpectAnswer answer = std::get<eval::ExpectAnswer>(draft.expect);
  answer.sql = {gold};
  const eval::Gold run = eval::run_gold({.expect = answer}, unguarded_, session_);
  if (run.alternatives.empty()) return flaw("failed in the database");
  if (eval::compare_rows(run.alternatives.front().result.rows, rows.rows, answer.rules).same()) return {};
  return flaw("gave other rows outside the guard");
}

// Every ranking sorts by its last column, and one within groups has the group first.
OrFlaw<void> Verifier::check_cut(const query::BoundQuestion& query) const {
  query::BoundQuestion longer = query;
  ++*longer.limit;
  const std::vector<Row> rows = TRY(probe(longer)).rows;
  std::size_t rivals = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (!query.limit_per.empty() && rows[i].front() != rows[i - 1].front()) continue;
    if (tied(rows[i].back(), rows[i - 1].back())) return flaw("were tied");
    ++rivals;
  }
  if (rivals < *query.limit) return flaw("had too few rows");
  return {};
}

OrFlaw<void> Verifier::check_cells(const Draft& draft) const {
  query::BoundQuestion whole = *draft.query;
  if (const auto* steps = std::get_if<query::Measure::PerGroup>(&draft.query->measures.front().kind)) {
    whole.groups = steps->per;
    whole.measures = {*steps->of};
  }
  whole.limit.reset();
  whole.having.clear();
  if (TRY(probe(whole)).rows.size() != draft.cells) return flaw("had a group without rows");
  return {};
}

OrFlaw<void> Verifier::check_units(const Draft& draft) const {
  query::BoundQuestion by_unit = *draft.query;
  std::erase_if(by_unit.filters, [&](const query::Filter& filter) {
    const auto* test = std::get_if<query::Filter::OneOf>(&filter.test);
    return test != nullptr && test->field == *draft.unit;
  });
  by_unit.groups = {{draft.unit}};
  if (TRY(probe(by_unit)).rows.size() < 2) return flaw("were in one unit after all");
  return {};
}

}  // namespace martlet::tasks
