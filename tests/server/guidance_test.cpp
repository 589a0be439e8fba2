// The routes behind the page: completions, edits, drilling down, history and feedback.
#include "cafes.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using Guidance = Cafes;
using testing::HasSubstr;

Json outcome_of(const User& user, const Json& choice) {
  return user.post("/v1/ask", Json::object({{"form", choice["form"]}}))["outcome"];
}

TEST_F(Guidance, EveryCompletionEditAndDrillThatIsOfferedIsAnswered) {
  start();
  const User owner = owner_of("3");
  for (const char* typed : {"sa", "how+many+ord", "sales+by+", "top+5+d"}) {
    // A request tries candidates for a few milliseconds, and the next goes on from there.
    Json offered;
    wait_until([&] {
      offered = owner.get(cat("/v1/complete?text=", typed))["completions"];
      return !offered.items().empty();
    });
    for (const Json& question : offered.items()) EXPECT_EQ(owner.ask(question.text())["outcome"], "answered") << typed;
  }
  const Json answer = owner.ask("sales by channel last month");
  for (const Json& part : answer["view"]["parts"].items()) {
    const Json asked = Json::object({{"form", answer["form"]}, {"kind", part["kind"]}, {"index", part["index"]}});
    const Json choices = owner.post("/v1/edits", asked)["choices"];
    EXPECT_FALSE(choices.items().empty()) << part.dump();
    for (const Json& choice : choices.items()) EXPECT_EQ(outcome_of(owner, choice), "answered") << choice.dump();
  }
  const Json row = answer["rows"].items().at(0);
  const Json below = owner.post("/v1/drill", Json::object({{"form", answer["form"]}, {"row", row}}))["choices"];
  ASSERT_GT(below.items().size(), 1U);
  for (const Json& choice : below.items()) EXPECT_EQ(outcome_of(owner, choice), "answered") << choice.dump();
  EXPECT_FALSE(owner.get("/v1/freshness")["latest"].items().empty());
}

TEST_F(Guidance, WhatPeopleMarkReachesTheLogCommands) {
  start();
  const User owner = owner_of("3");
  const Json kept = owner.post("/v1/ask", Json::object({{"question", "sales last month"}, {"keep", true}}));
  EXPECT_EQ(owner.get("/v1/history")["turns"].items().at(0)["id"], kept["turn"]);
  owner.post("/v1/feedback", Json::object({{"turn", kept["turn"]}, {"right", true}}));
  owner.ask("wonga last month");
  const auto log_command = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "log");
    words.append_range(std::vector<std::string>{"--mart", scratch_.path()});
    const Ran ran = run_martlet(words);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  };
  log_command({"mark", cat(log().back().id), "wrong", "--comment", "it means sales"});
  EXPECT_THAT(log_command({"review"}), testing::AllOf(HasSubstr("wonga last month"), HasSubstr("said: it means")));
  EXPECT_THAT(log_command({"cases", "--confirmed"}), HasSubstr("sales last month"));
  EXPECT_THAT(log_command({"teach", "synonym", "wonga", "--of", "sales", "--apply"}), HasSubstr("it changes 1"));
  wait_until([&] { return owner.ask("wonga last month")["rows"] == kept["rows"]; });
}

}  // namespace
}  // namespace martlet::test
