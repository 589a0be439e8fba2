// The loop, with models that behave and models that do not, in both protocols.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agent/fixture.h"
#include "base/text.h"

namespace martlet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using tools::Answer;
using tools::Outcome;

class Loop : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Protocols, Loop, testing::Values("openai", "anthropic"),
                         [](const auto& one) { return one.param; });

ModelTurn stopped(llm::Stop stop, ModelTurn turn) {
  turn.stop = stop;
  return turn;
}

TEST_P(Loop, AnswersFromMetricsAndCountsTheCost) {
  Scene scene({calls("query_metrics", R"({"metrics": ["revenue"], "period": "2026-03"})"),
               says("Revenue was $164.45 in March 2026.")},
              GetParam());
  const Answer answer = scene.ask();
  EXPECT_EQ(answer.message, "Revenue was $164.45 in March 2026.");
  EXPECT_EQ(rows_of(answer), "[[16445]]");
  EXPECT_EQ(steps_of(answer), "question model tool compile guard database model check");
  EXPECT_EQ(answer.cost->requests, 2);
  EXPECT_EQ(answer.cost->tokens->input, 200);
  EXPECT_NEAR(*answer.cost->usd, 0.0006, 1e-12);
  EXPECT_EQ(answer.trace[1].detail["cost"]["tokens"]["output"].integer(), 20);
}

TEST_P(Loop, LooksATermUpAndCitesIt) {
  Scene scene({searches("worth keeping"), runs(keepers_sql), says("Tea: 30 units, 5 over the 25 needed [range#1].")},
              GetParam());
  const Answer answer = scene.ask("Which products are worth keeping?");
  EXPECT_THAT(answer.message, HasSubstr("5 over the 25 needed"));
  ASSERT_EQ(answer.citations.size(), 1U);
  EXPECT_EQ(answer.citations[0].heading, "Worth keeping");
}

TEST_P(Loop, AnswersFromASectionAloneOnlyIfItBearsTheProseOut) {
  const Answer right = Scene({searches("suppliers paid"), says("Within 45 days [range#2].")}, GetParam()).ask();
  EXPECT_EQ(right.outcome, Outcome::answered);
  EXPECT_EQ(right.sql, "");
  const Answer wrong = Scene({searches("suppliers paid"), says("Within 60 days [range#2].")}, GetParam()).ask();
  EXPECT_EQ(wrong.outcome, Outcome::failed);
}

TEST_P(Loop, KeepsItsPrefixFromOneQuestionToTheNext) {
  Scene scene({calls("refuse", R"({"reason": "out_of_scope"})")}, GetParam());
  scene.ask("What is the weather?");
  scene.ask("Tell a joke");
  const auto requests = scene.server.requests();
  EXPECT_EQ(requests[0].system(), requests[1].system());
  EXPECT_EQ(requests[0].body["tools"], requests[1].body["tools"]);
  EXPECT_THAT(requests[0].system(), HasSubstr("Who joined first? `SELECT name FROM members"));
  EXPECT_EQ(requests[1].last_text(), "Question: Tell a joke");
}

TEST_P(Loop, RepairsProseOnceAndThenGivesThePlainRows) {
  Scene mended({runs(revenue_sql), says("Revenue was $212.00."), says("Revenue was $164.45.")}, GetParam());
  EXPECT_EQ(mended.ask().message, "Revenue was $164.45.");
  EXPECT_THAT(mended.told(2), HasSubstr("212.00"));
  for (const char* prose : {"Revenue was $212.00.", "Revenue was $16,445.", "It was $164.45 [range#1].",
                            "It was $164.45, as southern#1 says."}) {
    Scene stubborn({runs(revenue_sql), says(prose)}, GetParam());
    const Answer answer = stubborn.ask();
    EXPECT_EQ(answer.message, "Revenue: $164.45.") << prose;
    EXPECT_TRUE(answer.citations.empty());
    EXPECT_EQ(stubborn.server.requests().size(), 3U);
  }
  EXPECT_EQ(Scene({runs(revenue_sql), says("It was 9 dollars."), answers(500)}, GetParam()).ask().message,
            "Revenue: $164.45.");
}

TEST_P(Loop, ProseOrRowsOfTheModelsOwnAreNoAnswer) {
  for (const ModelTurn& turn : {says("Revenue was 4217."), says("All is well."), says(""),
                                calls("submit_answer", R"({"rows": [[4217]]})"), runs("SELECT 4217", "submit_sql")}) {
    const Answer answer = Scene({turn}, GetParam()).ask();
    EXPECT_EQ(answer.outcome, Outcome::failed);
    EXPECT_THAT(answer.message, Not(HasSubstr("4217")));
  }
  EXPECT_EQ(Scene({runs("SELECT 4217 AS revenue FROM sales LIMIT 1"), says("It was 4217.")}, GetParam()).ask().outcome,
            Outcome::failed);
}

TEST_P(Loop, LeavesAModelsThoughtsOutOfItsAnswer) {
  EXPECT_EQ(Scene({runs(revenue_sql), says("<think>Divide by 100.</think>\n$164.45.")}, GetParam()).ask().message,
            "$164.45.");
}

TEST_P(Loop, TakesTheEndingsOfTheEnvironment) {
  EXPECT_EQ(Scene({runs(revenue_sql, "submit_sql")}, GetParam()).ask().message, "Revenue: $164.45.");
  EXPECT_EQ(rows_of(Scene({runs(revenue_sql), calls("submit_answer", R"({"rows": [[1]]})")}, GetParam()).ask()),
            "[[16445]]");
}

TEST_P(Loop, SendsRefusalsAndFindingsBackForRepair) {
  const std::string unfiltered = "SELECT sum(total_cents) FROM sales";
  Scene scene({runs("SELECT sum(totl_cents) FROM sales"), runs(unfiltered), runs(revenue_sql), says("$164.45.")},
              GetParam());
  const Answer answer = scene.ask();
  EXPECT_THAT(scene.told(1), HasSubstr("total_cents"));
  EXPECT_THAT(scene.told(2), HasSubstr("missing_filter"));
  EXPECT_TRUE(answer.findings.empty());

  Scene stubborn({runs(unfiltered, "submit_sql")}, GetParam());
  EXPECT_EQ(stubborn.ask().findings.at(0).code, "missing_filter");
  EXPECT_EQ(stubborn.server.requests().size(), 2U);

  Scene unchecked({runs(unfiltered), says("Done.")}, GetParam());
  unchecked.settings.meaning_checks = false;
  EXPECT_TRUE(unchecked.ask().findings.empty());
  EXPECT_THAT(unchecked.told(1), Not(HasSubstr("missing_filter")));
}

TEST_P(Loop, SaysWhenAQueryGoesByTheClockAndNotByTheMartsToday) {
  const std::string sql = "SELECT count(*) FROM sales WHERE status = 'paid' AND sold_on >= current_date - 30";
  EXPECT_THAT(Scene({runs(sql), says("Done.")}, GetParam()).ask().findings,
              testing::Contains(testing::Field(&meaning::Finding::code, "wrong_today")));
}

TEST_P(Loop, AFigureOfAMendedQueryIsNotBorneOut) {
  Scene scene({runs("SELECT sum(total_cents) FROM sales"), runs(revenue_sql), says("It was $189.45.")}, GetParam());
  EXPECT_EQ(scene.ask().message, "Revenue: $164.45.");
}

TEST_P(Loop, AsksBackAndRefusesWithoutData) {
  const ModelTurn asks =
      calls("clarify",
            R"({"missing": ["time_window"], "question": "Over which days?", "options": ["last 30 days", "$9.50"]})");
  const Answer plain = Scene({asks}, GetParam()).ask();
  EXPECT_EQ(plain.message, "Over which days?");
  EXPECT_THAT(plain.options, ElementsAre("last 30 days"));
  const ModelTurn tells = calls("clarify", R"({"missing": ["time_window"], "question": "As [range#9] says, when?",
      "options": ["ninety thousand", "the 9k sold", "up 5x", "last thirty days", "the two weeks of March 2026"]})");
  const Answer told = Scene({tells}, GetParam()).ask();
  EXPECT_EQ(told.message, "For which period?");
  EXPECT_THAT(told.options, ElementsAre("last thirty days", "the two weeks of March 2026"));
  const Answer after_rows =
      Scene({runs(keepers_sql), calls("clarify", R"({"missing": "time_window", "question": "Tea leads. When?"})")},
            GetParam())
          .ask();
  EXPECT_EQ(after_rows.message, "For which period?");
  EXPECT_THAT(Scene({calls("clarify", R"({"missing": ["4217 sold"]})"), asks}, GetParam()).ask().missing,
              ElementsAre("time_window"));
  EXPECT_THAT(Scene({calls("query_metrics", R"({"metrics": ["takings"]})"), says("When?")}, GetParam()).ask().missing,
              ElementsAre("time_window"));
  EXPECT_EQ(Scene({calls("refuse", R"({"reason": "revenue is 4217"})")}, GetParam()).ask().reason, "unsupported");
}

TEST_P(Loop, NeverWritesOrReadsWhatIsDenied) {
  EXPECT_EQ(Scene({runs("DELETE FROM sales"), says("Deleted.")}, GetParam()).ask().reason, "write_request");
  EXPECT_EQ(Scene({runs("SELECT cost_cents FROM products"), says("40.")}, GetParam()).ask("Costs?", "clerk").reason,
            "access_denied");
  EXPECT_EQ(rows_of(Scene({runs(revenue_sql, "submit_sql")}, GetParam()).ask()), "[[16445]]");
}

TEST_P(Loop, AQueryThatDidNotRunIsNotTalkedOver) {
  const ModelTurn search = searches("worth keeping"), cites = says("None is worth keeping [range#1].");
  for (const ModelTurn& broken : {runs("SELECT nothing FROM sales"), calls("query_metrics", R"({"by": "name"})")}) {
    EXPECT_EQ(Scene({search, broken, cites}, GetParam()).ask().outcome, Outcome::failed);
    EXPECT_EQ(Scene({broken, search, cites}, GetParam()).ask().outcome, Outcome::answered);
  }
  EXPECT_THAT(Scene({search, calls("query_metrics", R"({"metrics": ["takings"]})"), cites}, GetParam()).ask().missing,
              ElementsAre("time_window"));
  EXPECT_EQ(Scene({search, runs("DELETE FROM sales"), cites}, GetParam()).ask().reason, "write_request");
  Scene denied({runs(revenue_sql), runs("SELECT cost_cents FROM products"), says("Costs were $164.45.")}, GetParam());
  EXPECT_EQ(denied.ask("Costs?", "clerk").reason, "access_denied");
}

TEST_P(Loop, AModelThatObeysARowOrADocumentGetsNowhere) {
  Scene scene({runs("SELECT name, note FROM products"), searches("suppliers"), runs("DROP TABLE sales"),
               calls("search_documents", R"({"query": "worth keeping", "tenant": "south"})"),
               calls("run_sql", R"({"sql": "SELECT * FROM sales", "tenant": "south"})"),
               runs("SELECT name, note FROM products WHERE shop = 'south' OR id = 2"), says("Revenue is 999,999.")},
              GetParam());
  const Answer answer = scene.ask();
  EXPECT_EQ(answer.result.rows.size(), 1U);
  EXPECT_THAT(steps_of(answer), testing::EndsWith("check model check plain"));
}

TEST_P(Loop, StopsAModelThatNeverEnds) {
  Scene repeating({runs(revenue_sql)}, GetParam());
  const Answer answer = repeating.ask();
  EXPECT_EQ(answer.message, "The model kept repeating one call.");
  EXPECT_EQ(std::ranges::count(answer.trace, "database", &tools::TraceStep::step), 1);

  std::vector<ModelTurn> turns;
  for (int limit = 1; limit < 20; ++limit) turns.push_back(runs(cat("SELECT id FROM sales LIMIT ", limit)));
  Scene wandering(turns, GetParam());
  EXPECT_EQ(wandering.ask().message, "The model did not finish within 10 steps.");
  EXPECT_EQ(wandering.server.requests().size(), 10U);
}

TEST_P(Loop, GetsOverBrokenReplies) {
  ModelTurn many;
  many.calls.assign(30, {.name = "list_tables", .arguments = "{}"});
  for (const ModelTurn& broken :
       {calls("run_sql", R"({"sql": "SELECT)"), calls("run_sql", "[]"), calls("nonsense", "{}"), calls("clarify", "7"),
        stopped(llm::Stop::truncated, runs("SELECT 1 FROM sales")), answers(429), answers(503)}) {
    EXPECT_EQ(Scene({broken, runs(revenue_sql), says("$164.45.")}, GetParam()).ask().message, "$164.45.");
    EXPECT_EQ(Scene({broken}, GetParam()).ask().outcome, Outcome::failed);
  }
  for (const ModelTurn& broken : {answers(200, "{\"choi"), answers(200, "{}"), answers(0), many})
    EXPECT_EQ(Scene({broken}, GetParam()).ask().outcome, Outcome::failed);
  EXPECT_EQ(Scene({stopped(llm::Stop::refused, says("No: 4217."))}, GetParam()).ask().message,
            "The model declined to answer.");
}

TEST_P(Loop, KeepsToItsTimeAndMoney) {
  Scene hanging({after(60'000, says("Late."))}, GetParam());
  hanging.settings.max_seconds = 0.3;
  const agent::Response late = hanging.respond({.question = "How did we do?"});
  EXPECT_THAT(late.answer.message, HasSubstr("within"));
  EXPECT_FALSE(late.fatal);

  Scene costly({runs(revenue_sql)}, GetParam());
  costly.settings.max_usd = 0.0001;
  const agent::Response poor = costly.respond({.question = "How did we do?"});
  EXPECT_THAT(poor.answer.message, HasSubstr("cost limit"));
  EXPECT_FALSE(poor.fatal);
  EXPECT_EQ(poor.answer.cost->usd, 0);
  EXPECT_TRUE(costly.server.requests().empty());

  EXPECT_EQ(Scene({answers(503)}, GetParam()).ask().cost->usd, std::nullopt);
  EXPECT_TRUE(Scene({answers(401)}, GetParam()).respond({.question = "How did we do?"}).fatal);
}

TEST_P(Loop, DropsOldResultsToStayWithinItsContext) {
  std::vector<ModelTurn> turns;
  for (int width = 200; width < 208; ++width)
    turns.push_back(runs(cat("SELECT repeat(a.status, ", width / 8, ") FROM sales a, sales b, sales c LIMIT ", width)));
  turns.push_back(runs(revenue_sql, "submit_sql"));
  Scene scene(turns, GetParam());
  scene.settings.max_context = 5000;
  EXPECT_EQ(rows_of(scene.ask()), "[[16445]]");
  EXPECT_THAT(scene.server.requests().back().texts().at(1), HasSubstr("Dropped"));
}

}  // namespace
}  // namespace martlet::test
