// The model's flags, through the program.
#include <cstdlib>

#include "base/text.h"
#include "clients.h"
#include "support/examples.h"
#include "support/program.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* count_regions = R"({"kind": "sql", "sql": "SELECT count(*) FROM regions"})";

Ran ask(const ScriptedModel& server, const Words& flags, const std::string& text = "How many regions?") {
  Words words = server.with_flags({"ask", text, "--engine", "one-shot", "--json", "--mart", example_mart("shop")});
  words.append_range(flags);
  setenv("OPENAI_API_KEY", secret_key, 1);
  Ran ran = run_martlet(words);
  unsetenv("OPENAI_API_KEY");
  return ran;
}

TEST(Program, RecordsByDefaultAndReplaysWithoutAsking) {
  const ScriptedModel server({says(count_regions)});
  const Json live = must(Json::parse(ask(server, {}).out));
  const Json again = must(Json::parse(ask(server, {"--replay"}).out));
  EXPECT_EQ(live["rows"].dump(), "[[5]]");
  EXPECT_EQ(again["rows"], live["rows"]);
  EXPECT_EQ(server.requests().size(), 1U);
  EXPECT_EQ(server.requests().at(0).http.headers.at("authorization"), cat("Bearer ", secret_key));

  ask(server, {"--no-record"}, "How many sales regions?");
  const Ran miss = ask(server, {"--replay"}, "How many sales regions?");
  EXPECT_GE(miss.status, 2);
  EXPECT_THAT(miss.out + miss.err, HasSubstr("cannot replay"));
}

TEST(Program, FlagsShapeTheRequestAndItsPrice) {
  Scratch scratch;
  const std::string prices = scratch.write(
      "prices.json", R"({"martlet_prices": 1, "models": {"openai:scripted": {"input": 10, "output": 50}}})");
  const ScriptedModel server({says(count_regions)});
  const Ran ran = ask(server, {"--prices", prices, "--max-tokens", "77", "--temperature", "0.5", "--model-option",
                               "reasoning_effort=low", "--model-option", "top_p=0.9"});
  EXPECT_EQ(must(Json::parse(ran.out))["cost"]["usd"].number(), 0.002);
  const Json body = server.requests().at(0).body;
  EXPECT_EQ(Json::array({body["max_tokens"], body["temperature"], body["reasoning_effort"], body["top_p"]}).dump(),
            R"([77, 0.5, "low", 0.9])");
}

TEST(Program, AFailingServerEndsWithStatus3AndNoKey) {
  const ScriptedModel server({answers(503, cat(R"({"error": "down, )", secret_key, "\"}"), {"Retry-After: 0"})});
  const Ran ran = ask(server, {"--retries", "2"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out + ran.err, testing::AllOf(HasSubstr("tried 3 times"), Not(HasSubstr(secret_key))));
}

TEST(Program, ABadFlagIsNamedBeforeAnythingIsSent) {
  const ScriptedModel server({says(count_regions)});
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--replay", "--reuse"}, "only one of"},    {{"--model-option", "stream=true"}, "cannot set"},
      {{"--model-option", "top_p"}, "NAME=VALUE"}, {{"--retries", "1000"}, "at most 100"},
      {{"--recordings", " "}, "--recordings"},     {{"--prices", "missing.json"}, "missing.json"}};
  for (const auto& [flags, words] : cases) {
    const Ran ran = ask(server, flags);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.out + ran.err, HasSubstr(words));
  }
  EXPECT_EQ(server.connections(), 0);
}

}  // namespace
}  // namespace martlet::llm
