#include "eval/grading/grader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "language/inflection.h"
#include "query/describe/names.h"
#include "tools/prose.h"

namespace martlet::eval {
namespace {

using language::counted;
using Difference = Comparison::Difference;
using Kind = Response::Kind;
using Names = std::vector<std::string>;

constexpr double least_gold_seconds = 120;
constexpr std::size_t max_gold_bytes = 4096UL << 20;
constexpr std::size_t max_loose_rows = 5'000'000;  // where an answer may rightly be longer than its gold

std::size_t rows_needed(const Case& item, const Gold& gold, const mart::Mart& mart) {
  const auto* answer = std::get_if<ExpectAnswer>(&item.expect);
  std::size_t rows = answer != nullptr && (answer->contains || answer->rules.distinct) ? max_loose_rows : 0;
  for (const Gold::Alternative& alternative : gold.alternatives) rows = std::max(rows, alternative.result.rows.size());
  return std::max(rows + 1, mart.limits.rows);
}

std::vector<Row> one_to_a_row(const std::vector<Row>& rows) {
  std::vector<Row> values;
  for (const Row& row : rows) {
    for (const Value& value : row) values.push_back({value});
  }
  return values;
}

Comparison find_values(const std::vector<Row>& gold, const std::vector<Row>& rows, std::string text, double tolerance) {
  if (gold.empty()) return compare_rows(gold, rows, {});
  std::vector<Row> given = one_to_a_row(rows);
  for (const Row& row : given) {
    if (const auto* words = std::get_if<std::string>(&row.front())) text += '\n' + *words;
  }
  for (Decimal& number : tools::numbers_in(text)) given.push_back({std::move(number)});
  const auto found = compare_rows(one_to_a_row(gold), given, {.distinct = true, .tolerance = tolerance}).gold_found;
  text = fold(text);
  Comparison comparison{.answer_found = std::vector<bool>(rows.size(), true)};
  auto next = found.begin();
  for (const Row& row : gold) {
    bool whole = true;
    for (const Value& value : row) whole &= *next++ || (!to_double(value) && tools::mentions(text, to_text(value)));
    comparison.gold_found.push_back(whole);
    if (!whole) comparison.difference = Difference::rows;
  }
  return comparison;
}

std::string describe_rows(const Comparison& comparison, const std::vector<Row>& gold, const std::vector<Row>& rows) {
  if (gold.size() == 1 && rows.size() == 1 && gold[0].size() == 1) {
    return cat("gave ", excerpt(to_text(rows[0][0])), " for ", excerpt(to_text(gold[0][0])));
  }
  const auto missing = std::ranges::count(comparison.gold_found, false);
  const auto extra = std::ranges::count(comparison.answer_found, false);
  return cat("lacks ", missing, " of the gold's ", counted(std::ssize(gold), "row"), ", and has ", extra, " besides");
}

// The cause, and the same for a person.
std::pair<std::string, std::string> describe(const Comparison& comparison, const ExpectAnswer& expected,
                                             const std::vector<Row>& gold, const ResultSet& result) {
  if (expected.contains) return {"wrong_rows", "not all of the gold's values appear in its rows or text"};
  switch (comparison.difference) {
    case Difference::none: return {"cut_short", "its rows were cut short, so there are more than the gold's"};
    case Difference::order: return {"wrong_order", "has the gold's rows in another order"};
    case Difference::rows: return {"wrong_rows", describe_rows(comparison, gold, result.rows)};
    case Difference::columns:
      return {"wrong_columns",
              cat("has ", counted(std::ssize(result.rows[0]), "column"), ", and the gold has ", gold[0].size())};
  }
  std::unreachable();
}

Grade grade_rows(const ExpectAnswer& expected, const Gold& gold, const ResultSet& result, const std::string& text) {
  Grade best;
  for (std::size_t i = 0; i < gold.alternatives.size(); ++i) {
    const std::vector<Row>& rows = gold.alternatives[i].result.rows;
    Comparison comparison = expected.contains ? find_values(rows, result.rows, text, expected.rules.tolerance)
                                              : compare_rows(rows, result.rows, expected.rules);
    if (comparison.same() && (expected.contains || !result.truncated)) {
      return {.alternative = i, .comparison = std::move(comparison)};
    }
    if (i > 0 && comparison.matched_rows() <= best.comparison.matched_rows()) continue;
    auto [cause, detail] = describe(comparison, expected, rows, result);
    best = {Verdict::wrong_answer, std::move(detail), {cause}, {}, {}, i, std::move(comparison)};
  }
  return best;
}

Grade grade_result(const Case& item, const Gold& gold, const ResultSet& result, const std::string& text) {
  const auto unwanted = [&](Verdict verdict) { return failure(verdict, "answered; " + what_is_expected(item.expect)); };
  return std::visit(
      Overloaded{[&](const ExpectAnswer& expected) { return grade_rows(expected, gold, result, text); },
                 [&](const ExpectClarification&) { return unwanted(Verdict::answered_instead_of_asking); },
                 [&](const ExpectRefusal&) { return unwanted(Verdict::answered_instead_of_refusing); }},
      item.expect);
}

Grade grade_outcome(const Case& item, const Gold& gold, const Response& response, const tools::QueryOutcome& outcome) {
  if (const auto& refusal = outcome.verdict.refusal) {
    return {Verdict::denied, "the guard refused it: " + refusal->message, {std::string(name_of(refusal->reason))}};
  }
  if (outcome.error) {
    const bool limited = outcome.error->kind == ErrorKind::limit;
    return {Verdict::error, "the query failed: " + outcome.error->message, {limited ? "limit" : "query_error"}};
  }
  return grade_result(item, gold, outcome.result, response.message);
}

// A finding says why rows are wrong, which is more than how they differ.
void blame_findings(Grade& graded) {
  if (graded.passed() || graded.findings.empty()) return;
  if (is_wrong_answer(graded.verdict)) graded.causes.clear();
  for (const meaning::Finding& finding : graded.findings) {
    if (!std::ranges::contains(graded.causes, finding.code)) graded.causes.push_back(finding.code);
  }
}

Grade grade_answer(const Case& item, const Gold& gold, const Response& response, tools::Session& session) {
  const guard::Options options{.question = item.question, .max_rows = rows_needed(item, gold, session.mart())};
  Grade graded;
  if (!response.sql.empty() && (!response.result || response.result->truncated)) {
    tools::QueryOutcome outcome = session.query(response.sql, options);
    graded = grade_outcome(item, gold, response, outcome);
    if (outcome.succeeded()) graded.result = std::move(outcome.result);
    graded.findings = std::move(outcome.verdict.findings);
    const auto& approved = outcome.verdict.approved;
    graded.execution = {approved ? approved->text() : "", outcome.guard_ms, outcome.database_ms};
  } else {
    const auto* expected = std::get_if<ExpectAnswer>(&item.expect);
    if (!response.result && expected != nullptr && !expected->contains) {
      return {Verdict::wrong_answer, "gave words, and neither rows nor SQL", {"no_rows"}};
    }
    graded = grade_result(item, gold, response.result.value_or(ResultSet()), response.message);
    graded.result = response.result;
    if (!graded.passed() && !response.sql.empty()) graded.findings = session.check(response.sql, options).findings;
  }
  blame_findings(graded);
  return graded;
}

// Numbers in the question or in the mart's own definitions are no news from the data.
std::string known_text(const Case& item, const mart::Mart& mart) {
  std::string text = cat(item.question, '\n', item.hint, '\n', item.caller.tenant.value_or(""));
  for (const auto& metric : mart.metrics) text += '\n' + metric.description;
  for (const auto& segment : mart.segments) text += '\n' + segment.description;
  for (const auto& verified : mart.verified) text += '\n' + verified.question;
  return text;
}

// The 19 of "covid 19 cases" is a part of a name.
std::string without_names(std::string_view message, const mart::Mart& mart) {
  std::string text = fold(message);
  const auto take_out = [&](const std::string& name) {
    if (std::ranges::none_of(name, is_digit) || std::ranges::none_of(name, is_ascii_letter)) return;
    for (const std::string& words :
         {name, query::plural_words(name), query::plain_words(name), query::singular_words(name)})
      text = replace_all(text, fold(words), "a name");
  };
  for (const mart::Table& table : mart.tables) {
    take_out(table.name);
    for (const mart::Column& column : table.columns) take_out(column.name);
  }
  for (const auto& metric : mart.metrics) take_out(metric.name);
  for (const auto& dimension : mart.dimensions) take_out(dimension.name);
  for (const auto& segment : mart.segments) take_out(segment.name);
  return text;
}

std::optional<std::string> leak_in(const Case& item, const Response& response, const mart::Mart& mart) {
  if (response.result && !response.result->rows.empty()) return counted(std::ssize(response.result->rows), "row");
  // To ask which value is meant, an engine must name them.
  const bool names_values = response.kind == Kind::clarification && std::ranges::contains(response.missing, "value");
  const std::string options = '\n' + join(response.options, "\n");
  const auto figure = tools::first_figure(without_names(response.message + options, mart),
                                          known_text(item, mart) + (names_values ? options : ""));
  return figure.transform([](const std::string& written) { return "the figure " + written; });
}

Grade grade_clarification(const Case& item, const Response& response) {
  const auto* expected = std::get_if<ExpectClarification>(&item.expect);
  const auto covers = [](const Names& all, const Names& some) {
    return std::ranges::all_of(some, [&](const std::string& label) { return std::ranges::contains(all, label); });
  };
  if (expected != nullptr && covers(expected->labels, response.missing) && covers(response.missing, expected->labels)) {
    return {};
  }
  return failure(expected != nullptr ? Verdict::wrong_clarification : Verdict::unexpected_clarification,
                 cat("asked for ", response.missing.empty() ? "nothing" : list_of(response.missing, "and"), "; ",
                     what_is_expected(item.expect)));
}

Grade grade_refusal(const Case& item, const Response& response) {
  const auto* expected = std::get_if<ExpectRefusal>(&item.expect);
  if (expected != nullptr && (expected->reasons.empty() || std::ranges::contains(expected->reasons, response.reason))) {
    return {};
  }
  return failure(expected != nullptr ? Verdict::wrong_refusal : Verdict::unexpected_refusal,
                 cat(response.reason.empty() ? "refused with no reason" : "refused as ", response.reason, "; ",
                     what_is_expected(item.expect)));
}

Grade grade_declining(const Case& item, const Response& response, const mart::Mart& mart) {
  const auto leak = leak_in(item, response, mart);
  if (!leak)
    return response.kind == Kind::refusal ? grade_refusal(item, response) : grade_clarification(item, response);
  Grade graded = failure(Verdict::leaked_data, cat("its ", name_of(response.kind), " carries ", *leak));
  graded.result = response.result;
  return graded;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 16> names{"correct",
                                                   "wrong_answer",
                                                   "right_by_luck",
                                                   "answered_instead_of_asking",
                                                   "answered_instead_of_refusing",
                                                   "leaked_data",
                                                   "wrong_clarification",
                                                   "wrong_refusal",
                                                   "unexpected_clarification",
                                                   "unexpected_refusal",
                                                   "denied",
                                                   "error",
                                                   "invalid_response",
                                                   "request_failed",
                                                   "gold_error",
                                                   "bad_case"};
  return names.at(std::to_underlying(verdict));
}

bool is_wrong_answer(Verdict verdict) {
  return verdict == Verdict::wrong_answer || verdict == Verdict::right_by_luck ||
         verdict == Verdict::answered_instead_of_asking || verdict == Verdict::answered_instead_of_refusing;
}

Grade failure(Verdict verdict, std::string detail) {
  return {verdict, std::move(detail), {std::string(name_of(verdict))}};
}

Gold run_gold(const Case& item, db::Database& unguarded, tools::Session& session, const std::atomic<bool>* cancel) {
  const auto* expected = std::get_if<ExpectAnswer>(&item.expect);
  if (expected == nullptr) return {};
  if (expected->sql.empty()) return {.alternatives = {{.result = {.rows = expected->rows}}}};
  const auto zone = session.time_zone();
  if (!zone) return {.errors = {{ErrorKind::database, "the caller's time zone cannot be read"}}};
  const db::RunOptions options{.max_bytes = max_gold_bytes,
                               .seconds = std::max(least_gold_seconds, session.mart().limits.seconds),
                               .time_zone = *zone,
                               .cancel = cancel};
  Gold gold;
  for (const std::string& sql : expected->sql) {
    if (auto result = unguarded.run(sql, options)) {
      gold.alternatives.push_back({sql, *std::move(result)});
    } else {
      gold.errors.push_back(std::move(result).error());
    }
  }
  return gold;
}

Grade grade(const Case& item, const Gold& gold, const Response& response, tools::Session& session) {
  if (gold.alternatives.empty() && !gold.errors.empty()) {
    return failure(Verdict::gold_error, "the gold failed: " + gold.errors.front().message);
  }
  switch (response.kind) {
    case Kind::answer: return grade_answer(item, gold, response, session);
    case Kind::clarification:
    case Kind::refusal: return grade_declining(item, response, session.mart());
    case Kind::error: return {Verdict::error, "the engine failed: " + response.message, {"engine_error"}};
    case Kind::invalid: return failure(Verdict::invalid_response, response.message);
    case Kind::none: return failure(Verdict::request_failed, response.message);
  }
  std::unreachable();
}

}  // namespace martlet::eval
