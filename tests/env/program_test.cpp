// The `env` commands, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <latch>

#include "base/text.h"
#include "env/pipeline.h"
#include "nursery.h"
#include "support/calls.h"
#include "support/paths.h"
#include "support/scripted_model.h"

namespace martlet::env {
namespace {

using test::must;
using testing::HasSubstr;

TEST(Env, Calls) {
  for (const auto& call : test::read_cases(test::source_path("tests/env/calls.cases"))) {
    test::expect_call(nursery().path(), call);
  }
}

// Three copies of the mart, with room for the workers of one.
TEST(Env, ManyEpisodesOverFewWorkersReplyInOrder) {
  constexpr int episodes = 60;
  test::Scratch folder = nursery();
  std::string tasks, resets, runs, submits;
  for (int copy = 0; copy < 3; ++copy) {
    folder.write(cat(copy, ".yaml"), must(read_file(folder.path("mart.yaml"))));
    tasks += cat("- {id: ", copy, ", mart: ", copy, ".yaml, question: x, expect: {rows: [[", copy + 1, "]]}}\n");
  }
  folder.write("many.yaml", tasks);
  for (int i = 0; i < episodes; ++i) {
    const std::string start = cat(R"({"episode": )", i, R"(, "op": )");
    resets += cat(start, R"("reset", "task": )", i / 4 % 3, "}\n");
    runs += cat(start, R"("step", "tool": "run_sql", "arguments": {"sql": "SELECT )", i, "\"}}\n");
    submits += cat(start, R"("step", "tool": "submit_answer", "arguments": {"rows": [[1]]}})", '\n');
  }
  const test::Ran ran =
      test::shell_in(folder.path(), "martlet env serve many.yaml -j 4 --workers 1 >out", resets + runs + submits);
  const auto replies = test::read_json_lines(folder.path("out"));
  ASSERT_EQ(replies.size(), 3U * episodes) << ran.err;
  for (int i = 0; i < episodes; ++i) {
    EXPECT_THAT(replies[episodes + i]["observation"].text(), HasSubstr(cat("\n[", i, ']')));
    EXPECT_EQ(replies[2 * episodes + i]["episode"].integer(), i);
    EXPECT_EQ(replies[2 * episodes + i]["reward"].number(), i / 4 % 3 == 0 ? 1 : 0);
  }
}

TEST(Pipeline, RunsStrandsAtOnceAndWritesInOrder) {
  std::latch last_has_run(1);
  std::string second = "too early";
  std::vector<Job> jobs{{"a", [&] { return last_has_run.wait(), second = "2", std::string("1"); }},
                        {"a", [&] { return second; }},
                        {"b", [&] { return last_has_run.count_down(), std::string("3"); }}};
  std::size_t taken = 0;
  std::string written;
  const auto next = [&] { return taken < jobs.size() ? std::optional(jobs[taken++]) : std::nullopt; };
  EXPECT_TRUE(run({next, [&](std::string_view text) { return written += text, Status(); }, 2}));
  EXPECT_EQ(written, "123");
}

test::Ran roll_out_with(const test::ScriptedModel& server, const test::Scratch& folder, const std::string& provider) {
  return test::run_martlet(server.with_flags({"env", "rollout", folder.path("tasks.yaml"), "--tag", "difficulty:easy",
                                              "-o", folder.path("out.jsonl"), "--retries", "0", "--no-record"},
                                             provider));
}

TEST(Env, AModelPlays) {
  for (const std::string provider : {"openai", "anthropic"}) {
    const test::ScriptedModel server(
        {test::says("Let me think."),
         {.calls = {{"", "list_tables", "{}"}, {"", "run_sql", R"({"sql": "SELECT 41 + 1"})"}}},
         test::calls("submit_sql", R"({"sql": "SELECT count(*) FROM paid_sales"})")});
    const test::Scratch folder = nursery();
    const test::Ran ran = roll_out_with(server, folder, provider);
    ASSERT_EQ(ran.status, 0) << ran.err;
    const Json played = test::read_json_lines(folder.path("out.jsonl")).at(0);
    EXPECT_EQ(played["method"].text(), provider + ":scripted");
    EXPECT_EQ(cat(played["receipt"]["reward"].text(), ' ', played["receipt"]["turns"].text()), "1 4");
    EXPECT_EQ(played["steps"].items().at(1)["tokens"].dump(), R"({"input": 100, "output": 20})");
    EXPECT_THAT(server.requests().back().texts(),
                testing::ElementsAre(HasSubstr("How many sales"), HasSubstr("calls no tool"), HasSubstr("plants"),
                                     HasSubstr("[42]")));
  }
}

TEST(Env, AModelThatFails) {
  test::Scratch folder = nursery();
  folder.write("out.jsonl", "earlier");
  EXPECT_EQ(roll_out_with(test::ScriptedModel({test::answers(401)}), folder, "openai").status, 2);
  EXPECT_EQ(must(read_file(folder.path("out.jsonl"))), "earlier");
  const test::Ran ran = roll_out_with(test::ScriptedModel({test::answers(500)}), folder, "openai");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("the model failed in 1 of 1 episodes"));
  EXPECT_EQ(test::read_json_lines(folder.path("out.jsonl")).at(0)["receipt"]["verdict"].text(), "request_failed");
}

}  // namespace
}  // namespace martlet::env
