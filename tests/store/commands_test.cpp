// `martlet token` and `martlet log`, as a user runs them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "loading/workspace.h"
#include "store/store.h"
#include "support/examples.h"
#include "support/helpers.h"
#include "support/program.h"

namespace martlet::store {
namespace {

using test::must;
using test::Ran;
using ::testing::HasSubstr;
using ::testing::Not;

class StoreCommands : public ::testing::Test {
 protected:
  Ran run(std::vector<std::string> words) {
    words.insert(words.end(), {"--mart", mart, "--store", path});
    return test::run_martlet(words);
  }
  // What a server would write for this question.
  void asked(const std::string& question, const tools::Answer& answer) {
    Entry entry{.name = "ana", .caller = caller, .action = "ask", .question = question};
    note(entry, answer);
    must(must(Store::open(path))->record(entry));
  }
  tools::Answer answer_to(const std::string& sql) {
    return tools::answer_with(*must(must(loading::open_workspace(mart))->session(caller)), sql, "");
  }

  test::Scratch scratch;
  std::string mart = test::example_mart("cafes");
  std::string path = scratch.path("martlet.store");
  policy::Caller caller{.role = "manager", .tenant = "1"};
};

TEST_F(StoreCommands, AddsListsAndRevokesATokenWithoutShowingItAgain) {
  const Ran added = run({"token", "add", "till", "--role", "server", "--tenant", "1", "--attr", "employee=3"});
  ASSERT_EQ(added.status, 0) << added.err;
  const std::string secret(trim(added.out));
  EXPECT_EQ(must(must(Store::open(path))->identify(secret)).value_or(Identity()).caller.attributes["employee"], "3");
  EXPECT_THAT(run({"token", "list"}).out, AllOf(HasSubstr("employee=3"), HasSubstr("active"), Not(HasSubstr(secret))));
  EXPECT_EQ(run({"token", "revoke", secret}).status, 0);
  EXPECT_EQ(must(Json::parse(run({"token", "list", "--json"}).out))["tokens"].items().at(0)["state"], "revoked");
  EXPECT_THAT(run({"token", "revoke", secret + "0"}).err, AllOf(HasSubstr("no token has"), Not(HasSubstr(secret))));
}

TEST_F(StoreCommands, RefusesATokenThatTheMartWouldTurnAway) {
  EXPECT_THAT(run({"token", "add", "--role", "manger", "--tenant", "1"}).err, HasSubstr("did you mean \"manager\""));
  const Ran without_tenant = run({"token", "add", "--role", "manager"});
  EXPECT_EQ(without_tenant.status, 2);
  EXPECT_THAT(without_tenant.err, HasSubstr("tenant"));
  EXPECT_FALSE(path_exists(path));
}

TEST_F(StoreCommands, ShowsEntriesAsTextWhateverTheyHold) {
  asked("=1+1\x1b[2J", answer_to("SELECT count(*) FROM orders"));
  EXPECT_THAT(run({"log"}).out, AllOf(HasSubstr("answered"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(run({"log", "1"}).out, AllOf(HasSubstr("restaurant_id"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(run({"log", "--format", "csv"}).out, Not(HasSubstr(",=1+1")));
  EXPECT_EQ(must(Json::parse(run({"log", "--json", "--since", "1h"}).out))["sql"], "SELECT count(*) FROM orders");
  EXPECT_EQ(run({"log", "--json", "--since", "2999-01-01"}).out, "");
  for (const char* since : {"", "d", "soon", "-1d"}) EXPECT_EQ(run({"log", "--since=" + std::string(since)}).status, 2);
  EXPECT_THAT(run({"log", "9"}).err, HasSubstr("no entry 9"));
}

TEST_F(StoreCommands, ShowsSqlByItsLinesAndATableByItsStart) {
  asked("", answer_to("SELECT count(*) -- all\nFROM orders"));
  asked(std::string(119, 'a') + "éz", {});
  EXPECT_THAT(run({"log", "1"}).out, HasSubstr("-- all\n           FROM orders\n"));
  EXPECT_THAT(run({"log"}).out, HasSubstr("a…\n"));
  EXPECT_THAT(run({"log", "--format", "csv"}).out, HasSubstr("aéz"));
}

TEST_F(StoreCommands, AGoldKeepsTheCallersLimitAndNotTheGuards) {
  asked("Which orders?", answer_to("SELECT id FROM orders"));
  asked("Which are the first?", answer_to("SELECT id FROM orders ORDER BY id LIMIT 3"));
  EXPECT_THAT(run({"log", "cases", "1"}).out, AllOf(HasSubstr("restaurant_id"), Not(HasSubstr("LIMIT"))));
  EXPECT_THAT(run({"log", "cases", "2"}).out, HasSubstr("LIMIT 3"));
}

TEST_F(StoreCommands, WarnsOfAnAttributeThatNarrowsNothing) {
  EXPECT_THAT(run({"token", "add", "--role", "head_office", "--attr", "region=West"}).err,
              HasSubstr("narrows nothing"));
}

TEST_F(StoreCommands, TurnsEntriesIntoASuiteThatPasses) {
  asked("How many orders are there?", answer_to("SELECT count(*) FROM orders WHERE status = 'paid'"));
  const tools::Answer refusal{.outcome = tools::Outcome::refused, .reason = "write_request"};
  asked("Delete all orders", refusal);
  asked("delete all orders.", refusal);
  EXPECT_EQ(must(Json::parse(run({"log", "refused", "--json"}).out))["times"], 2);

  const std::string suite = scratch.path("suite.jsonl");
  ASSERT_EQ(run({"log", "cases", "1", "-o", suite}).status, 0);
  EXPECT_THAT(run({"log", "cases", "1", "3", "-o", suite}).err, HasSubstr("Added 1 of 2"));
  const Ran scored =
      test::run_martlet({"eval", suite, "--mart", mart, "--engine", "rules", "--out", scratch.path("out")});
  ASSERT_EQ(scored.status, 0) << scored.err;
  const auto results = test::read_json_lines(scratch.path("out/results.jsonl"));
  ASSERT_EQ(results.size(), 2U);
  for (const Json& result : results) EXPECT_TRUE(result["passed"].is_true()) << result.dump();

  EXPECT_EQ(must(Json::parse(run({"log", "cases", "2", "--sql", "SELECT 1"}).out))["expect"]["sql"], "SELECT 1");
  const std::string yaml = scratch.write("suite.yaml", "- id: a\n");
  EXPECT_EQ(run({"log", "cases", "1", "-o", yaml}).status, 2);
  EXPECT_EQ(must(read_file(yaml)), "- id: a\n");
}

}  // namespace
}  // namespace martlet::store
