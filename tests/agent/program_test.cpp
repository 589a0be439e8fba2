// `ask` and `eval` with a model, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agent/fixture.h"
#include "base/text.h"
#include "support/calls.h"
#include "support/examples.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

// It forgets the filter unless a finding tells it, and is down for one question.
ModelTurn forgetful(const ModelRequest& request) {
  const std::string unfiltered = "SELECT sum(total_cents) AS revenue FROM sales";
  if (request.texts()[0].contains("outage")) return answers(503);
  if (request.system().contains("one line of a small language")) return says("tools");
  if (request.tool_names().empty()) return says(Json::object({{"kind", "sql"}, {"sql", unfiltered}}).dump());
  if (request.step() == 0) return runs(unfiltered);
  return request.last_text().contains("missing_filter") ? runs(revenue_sql) : says("That is all of it.");
}

// In each case, `ask` and `score` are the commands with the kiosk and the scripted model.
TEST(Program, Calls) {
  const ScriptedModel server(forgetful);
  const std::string flags =
      cat(kiosk_flags(), " --base-url ", server.base_url(), " --recordings kept --retries 0 --prices prices.json");
  for (Case call : read_cases(source_path("tests/agent/calls.cases"))) {
    Scratch folder;
    folder.write("prices.json", R"({"martlet_prices": 1, "models": {"openai:scripted": {"input": 1, "output": 10}}})");
    folder.write(
        "suite.jsonl",
        R"({"id": "q1", "question": "How did we do, xyzzy?", "hint": "Revenue.", "expect": {"rows": [[16445]]}})");
    call.body =
        cat("ask() { martlet ask ", flags, " --model openai:scripted \"$@\"; }\nscore() { martlet eval suite.jsonl ",
            flags, " --model openai:scripted \"$@\"; }\n", call.body);
    expect_call(folder.path(), call);
  }
}

// It searches for the question, runs the gold, and cites the section that defines the term if it was shown it.
ModelTurn competent(const ModelRequest& request, const Json& item) {
  if (request.step() == 0) return searches(item["question"].text());
  if (request.step() == 1) return runs(item["expect"]["sql"].text());
  const std::string& section = item["section"].text();
  return says(request.texts()[1].contains(section) ? cat("These meet the definition [", section, "].") : "These.");
}

TEST(Program, ACompetentModelPassesThePolicySuite) {
  std::vector<Json> items = read_json_lines(source_path("examples/cafes/policy-suite.jsonl"));
  std::erase_if(items,
                [](const Json& item) { return item["section"].is_null() || item["expect"]["sql"].text().empty(); });
  ASSERT_GE(items.size(), 16U);
  items.resize(16);
  std::string suite;
  for (Json& item : items) suite += item.set("hint", item["id"].text() + '.').dump() + '\n';
  const ScriptedModel server([&](const ModelRequest& request) {
    const auto is_asked = [&](const Json& item) { return request.texts()[0].contains(item["hint"].text()); };
    return competent(request, *std::ranges::find_if(items, is_asked));
  });
  for (const char* provider : {"openai", "anthropic"}) {
    Scratch folder;
    const Ran ran = run_martlet(
        server.with_flags({"eval", folder.write("suite.jsonl", suite), "--mart", example_mart("cafes"), "--engine",
                           "agent", "--out", folder.path("run"), "--min-pass", "1", "--no-record"},
                          provider));
    EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
    const auto cites = [](const Json& line) { return !line["response"]["citations"].items().empty(); };
    EXPECT_GE(std::ranges::count_if(read_json_lines(folder.path("run/answers.jsonl")), cites), 12);
  }
}

}  // namespace
}  // namespace martlet::test
