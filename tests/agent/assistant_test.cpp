// Which engine answers, follow-ups, approvals, and the one-shot mode.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agent/fixture.h"
#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

using agent::Mode;
using agent::Response;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using tools::Answer;
using tools::Outcome;
using Decision = agent::Approval::Decision;

constexpr const char* phones_sql = "SELECT phone FROM members";

Scene automatic(std::vector<ModelTurn> turns) { return {std::move(turns), "openai", Mode::automatic}; }

auto deciding(Decision decision) {
  return [decision](const std::string& /*sql*/) { return agent::Approval{decision, "owner"}; };
}

TEST(Auto, KeepsFromTheModelWhatTheRulesSettle) {
  Scene scene = automatic({runs(revenue_sql, "submit_sql")});
  EXPECT_EQ(scene.ask("revenue").message, "Revenue: $164.45.");
  EXPECT_EQ(scene.ask("total cost cents of xyzzy products", "clerk").reason, "access_denied");
  EXPECT_EQ(scene.ask("delete the voided sales").reason, "write_request");
  EXPECT_EQ(scene.ask("list member phone", "clerk").reason, "approval_required");
  EXPECT_THAT(scene.ask("takings").missing, ElementsAre("time_window"));
  EXPECT_THAT(scene.ask("volume").options, ElementsAre("Revenue", "Units"));
  EXPECT_EQ(scene.ask(std::string(5000, 'x')).reason, "unsupported");
  EXPECT_TRUE(scene.server.requests().empty());
}

TEST(Auto, HandsOverWhatTheRulesCannotRead) {
  const Response response = automatic({runs(revenue_sql, "submit_sql")}).respond({.question = "revenue, xyzzy-wise"});
  EXPECT_EQ(response.engine, Mode::agent);
  EXPECT_EQ(steps_of(response.answer), "question read hand_over model tool guard database cross_check");
}

TEST(Auto, LetsAModelSettleATermOnlyFromDocuments) {
  const std::string question = "Which products are popular?";
  EXPECT_EQ(automatic({searches("worth keeping"), runs(keepers_sql, "submit_sql")}).ask(question).outcome,
            Outcome::answered);
  const Answer guessed = automatic({runs(keepers_sql, "submit_sql")}).ask(question);
  EXPECT_THAT(guessed.missing, ElementsAre("metric_definition"));
  EXPECT_EQ(guessed.cost->requests, 1);
}

TEST(Auto, AnAmbiguousWordIsAskedAboutEvenAmongUnknownOnes) {
  Scene scene = automatic({runs(revenue_sql, "submit_sql")});
  const Response first = scene.respond({.question = "xyzzy volume plugh"});
  EXPECT_THAT(first.answer.options, ElementsAre("xyzzy revenue plugh", "xyzzy units plugh"));
  const Response second = scene.respond({.question = "1", .conversation = first.conversation});
  EXPECT_EQ(second.question, "xyzzy revenue plugh");
  EXPECT_EQ(second.answer.outcome, Outcome::answered);
}

TEST(FollowUps, NeedOnlyTheQuestionBefore) {
  Scene scene({says("")}, "openai", Mode::rules);
  EXPECT_EQ(scene.respond({.question = "2", .previous = "volume"}).question, "Units");
  EXPECT_EQ(scene.respond({.question = "last month", .previous = "takings"}).question, "Takings in March 2026");
  EXPECT_EQ(scene.respond({.question = "by month", .previous = "revenue"}).question, "Revenue, by month");
}

TEST(FollowUps, ReachTheModelButForARefusedQuestion) {
  Scene scene({calls("clarify", R"({"missing": ["time_window"], "options": ["last year", "last month"]})")}, "openai");
  const Response first = scene.respond({.question = "How did we do?"});
  EXPECT_EQ(scene.respond({.question = "2", .conversation = first.conversation}).question,
            "How did we do? (last month)");
  scene.respond({.question = "xyzzy", .previous = "How did we do?"});
  EXPECT_THAT(scene.told(2), HasSubstr("The question before: How did we do?"));
  scene.respond({.question = "xyzzy", .previous = "total cost cents"}, "clerk");
  EXPECT_EQ(scene.told(3), "Question: xyzzy");
}

class Approvals : public testing::TestWithParam<Mode> {
 protected:
  Response respond(agent::Inquiry inquiry) {
    inquiry.question = "list member phone";
    const ModelTurn turn = GetParam() == Mode::one_shot ? says(cat(R"({"kind": "sql", "sql": ")", phones_sql, "\"}"))
                           : inquiry.resume_sql.empty() ? runs(phones_sql, "submit_sql")
                                                        : says("Here it is.");
    return Scene({turn}, "anthropic", GetParam()).respond(inquiry, "clerk");
  }
};
INSTANTIATE_TEST_SUITE_P(Modes, Approvals, testing::Values(Mode::rules, Mode::agent, Mode::automatic, Mode::one_shot));

TEST_P(Approvals, StopUntilAYes) {
  const Answer waiting = respond({}).answer;
  EXPECT_EQ(waiting.reason, "approval_required");
  EXPECT_THAT(waiting.sql, HasSubstr("phone"));
  for (const std::string& resumed : {std::string(), waiting.sql}) {
    std::vector<std::string> streamed;
    const auto watch = [&](const tools::TraceStep& step) { streamed.push_back(step.step); };
    const Answer yes = respond({.on_step = watch, .approve = deciding(Decision::yes), .resume_sql = resumed}).answer;
    EXPECT_EQ(rows_of(yes), R"([["555-0101"]])");
    EXPECT_EQ(join(streamed, " "), steps_of(yes));

    const Answer no = respond({.approve = deciding(Decision::no), .resume_sql = resumed}).answer;
    EXPECT_EQ(no.reason, "approval_required");
    EXPECT_EQ(no.trace.back().actor, tools::TraceStep::Actor::human);
    EXPECT_EQ(no.trace.back().detail["decision"].text(), "no");
    EXPECT_EQ(respond({.resume_sql = resumed}).answer.sql, waiting.sql);
  }
}

TEST(Approval, CoversOneQueryAlone) {
  Scene scene({runs(phones_sql), runs("SELECT name, phone FROM members"), says("Done.")}, "openai");
  const auto first_only = [](const std::string& sql) {
    return agent::Approval{sql == phones_sql ? Decision::yes : Decision::pending};
  };
  EXPECT_EQ(scene.respond({.question = "Phones?", .approve = first_only}, "clerk").answer.sql,
            "SELECT name, phone FROM members");
}

TEST(OneShot, ReadsEachKindOfReplyAndRepairsNone) {
  const auto ask = [](const std::string& reply) {
    Scene scene({says(reply)}, "anthropic", Mode::one_shot);
    const Answer answer = scene.ask();
    EXPECT_EQ(scene.server.requests().size(), 1U);
    return answer;
  };
  EXPECT_EQ(ask(cat("```json\n{\"kind\": \"sql\", \"sql\": \"", revenue_sql, "\"}\n```")).message, "Revenue: $164.45.");
  EXPECT_EQ(ask(R"({"kind": "sql", "sql": "SELECT count(*) FROM sales"})").findings.at(0).code, "missing_filter");
  EXPECT_THAT(ask(R"({"kind": "clarification", "missing": ["value"]})").missing, ElementsAre("value"));
  EXPECT_EQ(ask(R"({"kind": "refusal", "reason": "out_of_scope"})").reason, "out_of_scope");
  EXPECT_EQ(ask(R"({"kind": "sql", "sql": "DROP TABLE sales"})").reason, "write_request");
  for (const char* reply : {"42", "}{", "{}", R"({"sql": "SELECT nothing FROM sales"})", R"({"sql": "SELECT 42"})"})
    EXPECT_EQ(ask(reply).outcome, Outcome::failed) << reply;
}

TEST(OneShot, TellsOnlyWhatTheLevelHas) {
  Scene scene({says("{}")}, "openai", Mode::one_shot);
  std::vector<std::string> told;
  for (const tools::Level level : {tools::Level::bare, tools::Level::values, tools::Level::full}) {
    scene.settings.level = level;
    scene.ask("Which are worth keeping?");
    told.push_back(scene.server.requests().back().body.dump());
  }
  EXPECT_THAT(told[0], testing::AllOf(HasSubstr("total_cents"), HasSubstr("2026-04-20"), Not(HasSubstr("voided"))));
  EXPECT_THAT(told[1], testing::AllOf(HasSubstr("voided"), Not(HasSubstr("takings")), Not(HasSubstr("25 units"))));
  EXPECT_THAT(told[2], testing::AllOf(HasSubstr("takings"), HasSubstr("25 units")));
}

TEST(Briefing, OfAThousandTablesFitsAndHoldsTheRightOne) {
  std::string script = "CREATE TABLE harvests (id INTEGER, kilos INTEGER);\n", tables = "  harvests: {}\n";
  for (int table = 1; table < 1000; ++table) {
    script += cat("CREATE TABLE other_", table, " (id INTEGER, amount INTEGER, made_on TEXT);\n");
    tables += cat("  other_", table, ": {}\n");
  }
  Scratch folder;
  const std::string source = make_database_from_script(dialects::sqlite, cat("BEGIN;\n", script, "COMMIT;\n"));
  const auto workspace = must(
      loading::open_workspace(folder.write("mart.yaml", cat("martlet: 1\nsource: ", source, "\ntables:\n", tables))));
  const ScriptedModel server({calls("list_tables", "{}"), runs("SELECT count(*) FROM harvests", "submit_sql")});
  const auto assistant =
      must(agent::Assistant::make({.mode = Mode::agent, .model = server.model(), .max_context = 6000}));
  EXPECT_EQ(rows_of(assistant->ask("How many harvests?", must(workspace->session({})))), "[[0]]");
  EXPECT_THAT(server.requests()[0].last_text(), HasSubstr("kilos"));
  EXPECT_LT(server.requests()[1].body.dump().size(), 6000U * 3);
}

}  // namespace
}  // namespace martlet::test
