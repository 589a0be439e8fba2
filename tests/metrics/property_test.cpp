// Random queries, compiled and run through the guard on each engine, against a naive evaluation.
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "base/text.h"
#include "dialects/trino/dialect.h"
#include "metrics/compiler.h"
#include "query/describe/describe.h"
#include "support/naive.h"
#include "support/random_query.h"
#include "support/store.h"

namespace martlet::metrics {
namespace {

using namespace query;

// MARTLET_QUERIES asks for a longer run.
std::int64_t query_count(Dialect dialect) {
  const char* asked = std::getenv("MARTLET_QUERIES");
  return parse_integer(asked ? asked : "").value_or(dialect == dialects::trino ? 21 : 150);
}

// What is wrong with one query's answer, or nothing.
std::string fault_in(tools::Session& session, const BoundQuestion& query) {
  const auto compiled = compile(query, session.policy(), *session.today());
  if (!compiled) return "refused: " + compiled.error().front().message;
  // The reading stands for the question, which may name a second date column.
  const std::string question = join(describe(query, session.policy()), "; ");
  const tools::QueryOutcome outcome = session.query(compiled->sql, {.question = question});
  std::string fault;
  if (outcome.verdict.refusal) {
    fault = "the guard refused: " + outcome.verdict.refusal->message;
  } else if (outcome.error) {
    fault = outcome.error->message;
  } else {
    fault = test::difference(test::naive_answer(session.mart(), query), outcome.result.rows);
  }
  for (const auto& finding : outcome.verdict.findings) fault += cat("[", finding.code, "] ", finding.message);
  return fault.empty() ? "" : cat(fault, '\n', compiled->sql);
}

// `rare` are later seeds, whose shapes one engine or another is touchy about.
void check_random_queries(const test::StoreCalendar& calendar, std::uint64_t first_seed,
                          const std::set<std::uint64_t>& rare) {
  for (const Dialect dialect : test::engines()) {
    const auto session = test::open_store(dialect, calendar);
    std::set<std::uint64_t> seeds = rare;
    for (std::int64_t i = 0; i < query_count(dialect); ++i) seeds.insert(first_seed + i);
    for (const std::uint64_t seed : seeds) {
      Random random(seed);
      const std::string fault = fault_in(*session, test::random_query(session->mart(), random));
      if (!fault.empty()) ADD_FAILURE() << name_of(dialect) << ", seed " << seed << ": " << fault;
    }
  }
}

TEST(CompilerOnEngines, AgreesWithANaiveEvaluation) { check_random_queries({}, 0, {514, 605, 728, 2268}); }

TEST(CompilerOnEngines, AgreesWhenWeeksAndFiscalYearsStartElsewhere) {
  check_random_queries({"sunday", 11}, 1'000'000, {1'000'272, 1'000'559});
}

}  // namespace
}  // namespace martlet::metrics
