#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "nursery.h"
#include "support/engines.h"

namespace martlet::env {
namespace {

using test::must;
using testing::HasSubstr;
using testing::Not;

const std::string paid = "SELECT count(*) FROM sales WHERE state = 'paid'";

class Episodes : public testing::Test {
 protected:
  Episode start(const std::string& task, const Settings& settings = {}) {
    return Episode(must(sets_.emplace_back(tasks_in(folder_, settings))->named(task)));
  }
  static Receipt end(Episode episode, const std::string& tool, const std::string& argument, const std::string& json) {
    return step(episode, tool, argument, must(Json::parse(json))).receipt.value_or(Receipt{.verdict = "not ended"});
  }

 private:
  test::Scratch folder_ = nursery();
  std::vector<std::unique_ptr<TaskSet>> sets_;
};

TEST_F(Episodes, TakeAFormWhereItIsOffered) {
  Episode episode = start("paid", {.submit_form = true});
  const Turn mistaken = step(episode, "submit_form", "form", "count(salse)");
  EXPECT_TRUE(mistaken.invalid && !mistaken.receipt);
  EXPECT_TRUE(step(episode, "submit_form", "form", "count(sales)").receipt.value_or(Receipt()).exact_match);
  Episode without = start("paid");
  EXPECT_THAT(step(without, "submit_form", "form", "count(sales)").observation, HasSubstr("there is no tool"));
}

TEST_F(Episodes, LookRunAndSubmit) {
  Episode episode = start("paid");
  EXPECT_EQ(must(episode.opening()), "Database: SQLite. Today is 2026-03-15.\nQuestion: How many sales were paid?");
  EXPECT_THAT(episode.step({"list_tables"}).observation, HasSubstr("plants"));
  EXPECT_THAT(step(episode, "run_sql", "sql", "SELECT count(*) AS n FROM sales").observation,
              testing::AllOf(HasSubstr("\"n\""), HasSubstr("[150]")));
  EXPECT_TRUE(step(episode, "run_sql", "sql", "SELECT nope FROM sales").invalid);
  const Turn last = step(episode, "submit_sql", "sql", paid);
  EXPECT_EQ(to_json(last.receipt.value_or(Receipt())).dump(),
            R"({"exact_match": true, "matched_rows": 1, "invalid_queries": 1, "invalid_actions": 0, "reward": 1, )"
            R"("gold_rows": 1, "turns": 4, "ended_by": "submit_sql", "verdict": "correct", "variants_checked": 4})");
}

TEST_F(Episodes, SqlThatWasJustRunIsGradedAsIfItWereNot) {
  const auto verdict_after = [&](const std::string& tried, const std::string& submitted) {
    Episode episode = start("paid");
    step(episode, "run_sql", "sql", tried);
    return end(episode, "submit_sql", "sql", Json(submitted).dump()).verdict;
  };
  EXPECT_EQ(verdict_after(paid, paid), "correct");
  EXPECT_EQ(verdict_after("SELECT 129", "SELECT 129"), "right_by_luck");
  EXPECT_EQ(verdict_after(paid, "SELECT 1"), "wrong_answer");
  EXPECT_EQ(verdict_after("SELECT nope", "SELECT nope"), "denied");
}

TEST_F(Episodes, EachEndingIsGraded) {
  EXPECT_EQ(end(start("paid"), "submit_answer", "rows", "[[129]]").reward, 1);
  EXPECT_EQ(end(start("paid"), "submit_answer", "rows", "[[129], [129]]").reward, 0);
  EXPECT_EQ(end(start("paid"), "submit_sql", "sql", R"("DROP TABLE sales")").verdict, "denied");
  EXPECT_EQ(end(start("when"), "clarify", "missing", R"(["time_window"])").reward, 1);
  EXPECT_EQ(end(start("when"), "clarify", "missing", R"(["time_window", "value"])").reward, 0);
  EXPECT_EQ(end(start("why"), "refuse", "reason", R"("unsupported")").reward, 1);
  EXPECT_EQ(end(start("denied"), "refuse", "reason", R"("unsupported")").reward, 0);
}

TEST_F(Episodes, RowsThatOnlyContainTheGoldEarnNothing) {
  EXPECT_EQ(end(start("written"), "submit_answer", "rows", R"([["Water daily"]])").reward, 1);
  EXPECT_EQ(end(start("written"), "submit_answer", "rows", R"([["Water daily"], ["Feed weekly"]])").reward, 0);
}

TEST_F(Episodes, MalformedActionsAreObservations) {
  Episode episode = start("paid", {.max_turns = 9});
  const std::vector<Action> actions{action_of("", {}),
                                    action_of("query_metrics", {}),
                                    action_of("run_sql", "{\"sql\": "),
                                    action_of("run_sql", Json::array({1})),
                                    action_of("submit_sql", Json::object({{"sql", 7}})),
                                    action_of("submit_answer", R"({"rows": [[1], [1, 2]]})"),
                                    action_of("clarify", {}),
                                    action_in("I think it is 129.")};
  for (const Action& action : actions) {
    const Turn turn = episode.step(action);
    EXPECT_TRUE(turn.invalid && !turn.receipt && turn.observation.starts_with("Error: ")) << turn.observation;
  }
  const Receipt receipt = episode.step({"list_tables"}).receipt.value_or(Receipt());
  EXPECT_EQ(cat(receipt.verdict, ' ', receipt.invalid_queries, ' ', receipt.invalid_actions), "out_of_turns 4 4");
}

TEST(Actions, AreFoundInRawText) {
  const Action action =
      action_in(R"(<think>{a}</think> So: <tool_call>{"name": "run_sql", "arguments": {"sql": "'}\"'"}}{)");
  EXPECT_EQ(action.tool + action.problem, "run_sql");
  EXPECT_EQ(action.arguments["sql"].text(), "'}\"'");
  EXPECT_EQ(action_in("```json\n{\"name\": \"list_tables\"}\n```").tool, "list_tables");
  EXPECT_THAT(action_in(R"({"name": "run_sql", )").problem, HasSubstr("not valid JSON"));
}

TEST_F(Episodes, Shaping) {
  const Settings shaped{.penalties = {.invalid = 0.1, .turn = 0.01, .wrong = 0.5}};
  Episode episode = start("paid", shaped);
  step(episode, "run_sql", "sql", "SELEC");
  episode.step({"list_tables"});
  EXPECT_EQ(end(episode, "submit_answer", "rows", "[[129]]").reward, 0.88);
  EXPECT_EQ(end(episode, "submit_answer", "rows", "[[1]]").reward, -0.62);
  EXPECT_EQ(end(start("paid", shaped), "refuse", "reason", R"("unsupported")").reward, 0);
}

TEST_F(Episodes, ObservationsKeepToTheirBudget) {
  Episode episode = start("paid", {.observation_bytes = 300});
  for (const std::string& sql : {std::string("SELECT * FROM sales"), "SELECT " + std::string(5000, 'x')}) {
    EXPECT_LE(step(episode, "run_sql", "sql", sql).observation.size(), 300U);
  }
}

TEST_F(Episodes, FindingsComeOnlyIfAskedFor) {
  const std::string sql = "SELECT sum(total) FROM sales WHERE state = 'payed'";
  Episode plain = start("paid"), helped = start("paid", {.findings = true});
  EXPECT_THAT(step(plain, "run_sql", "sql", sql).observation, Not(HasSubstr("unknown_value")));
  EXPECT_THAT(step(helped, "run_sql", "sql", sql).observation, HasSubstr("unknown_value"));
}

TEST_F(Episodes, TheGoldIsOutOfReach) {
  Episode episode = start("paid", {.schema = true});
  std::string seen = must(episode.opening()) + episode.step({"list_tables"}).observation;
  seen += step(episode, "describe_table", "table", "sales").observation;
  EXPECT_THAT(seen, HasSubstr("grower_id"));
  const Turn last = step(episode, "submit_sql", "sql", "SELECT 1");
  seen += last.observation + to_json(last.receipt.value_or(Receipt())).dump();
  EXPECT_THAT(seen, Not(testing::AnyOf(HasSubstr("verified_count"), HasSubstr("129"))));
}

TEST_F(Episodes, CallersAreKeptApart) {
  const test::Scratch folder = nursery();
  const auto tasks = tasks_in(folder);
  Episode owner(must(tasks->named("paid"))), clerk(must(tasks->named("denied")));
  EXPECT_FALSE(step(owner, "describe_table", "table", "notes").invalid);
  EXPECT_THAT(step(clerk, "describe_table", "table", "notes").observation, HasSubstr("access_denied"));
  EXPECT_THAT(step(clerk, "run_sql", "sql", "SELECT count(*) FROM growers").observation, HasSubstr("[9]"));
}

TEST(Steady, TheClockStandsStillAndNothingIsDrawn) {
  for (const Dialect dialect : test::engines()) {
    const test::Scratch folder = nursery(dialect);
    const auto tasks = tasks_in(folder);
    Episode episode(must(tasks->named("paid")));
    const auto run = [&](const std::string& sql) { return step(episode, "run_sql", "sql", sql).observation; };
    EXPECT_THAT(run("SELECT current_date"), HasSubstr("[\"2026-03-15\"]"));
    EXPECT_THAT(run(dialect == dialects::sqlite ? "SELECT datetime('now')" : "SELECT now()"),
                testing::ContainsRegex("2026-03-15.00:00:00"));
    const std::string random = dialect == dialects::mysql ? "rand()" : "random()";
    EXPECT_THAT(run("SELECT id FROM sales ORDER BY " + random), HasSubstr(random + " cannot be used here"));
    EXPECT_THAT(run("SELECT 'now', 'random()'"), HasSubstr(R"x(["now", "random()"])x"));
  }
}

TEST(Steady, AServerSettlesWhatAQueryLeavesOpen) {
  const test::Scratch folder = nursery(dialects::postgres);
  const auto tasks = tasks_in(folder);
  Episode episode(must(tasks->named("paid")));
  EXPECT_THAT(step(episode, "run_sql", "sql", "SELECT DISTINCT plant_id FROM lines LIMIT 3").observation,
              HasSubstr("[1]\n[2]\n[3]"));
}

TEST(Steady, DuckdbRunsOnOneThread) {
  const test::Scratch folder = nursery(dialects::duckdb);
  const auto tasks = tasks_in(folder, {}, "SELECT current_setting('threads')");
  EXPECT_EQ(to_text(must(tasks->named("only"))->gold().alternatives[0].result.rows[0][0]), "1");
}

}  // namespace
}  // namespace martlet::env
