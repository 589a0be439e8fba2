// The demo's steps, held to what their examples say of them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "english/reader.h"
#include "examples/example.h"
#include "loading/workspace.h"
#include "support/examples.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::examples {
namespace {

using test::must;
using test::Ran;
using testing::AllOf;
using testing::HasSubstr;

// Questions must be answered as the step expects, and SQL must have just the finding that it expects.
void expect_step(const Step& step, const std::shared_ptr<tools::Session>& session, tools::Engine& engine) {
  SCOPED_TRACE(step.text);
  if (step.kind == Step::Kind::question) {
    const tools::Answer answer = engine.ask(step.text, session);
    EXPECT_EQ(name_of(answer.outcome), step.expect.empty() ? "answered" : step.expect) << answer.message;
    EXPECT_EQ(answer.result.rows.empty(), !step.expect.empty());
    EXPECT_EQ(answer.reason, step.expect == "refused" ? "access_denied" : "");
    return;
  }
  const tools::QueryOutcome outcome = session->query(step.text, {});
  EXPECT_TRUE(outcome.succeeded());
  std::vector<std::string> codes;
  const Json findings = tools::to_json(outcome.verdict.findings, step.text);
  for (const Json& finding : findings.items()) codes.push_back(finding["code"].text());
  EXPECT_EQ(join(codes, " "), step.expect);
}

TEST(Demo, StepsGoAsTheySay) {
  const auto engine = english::make_engine();
  for (const Example& example : must(list())) {
    const auto workspace = must(loading::open_workspace(test::example_mart(example.name)));
    for (const auto& steps : {example.demo, example.next}) {
      for (const Step& step : steps) expect_step(step, must(workspace->session(step.caller)), *engine);
    }
  }
}

TEST(Demo, ShowsAnAnswerAQuestionBackARefusalAndAFinding) {
  const test::Scratch cache;
  const Ran ran = test::run_program({"env", "MARTLET_CACHE=" + cache.path(), test::binary_path("bin/martlet"), "demo"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("SELECT"), HasSubstr("Units sold"), HasSubstr("--role analyst"),
                             HasSubstr("fan_out"), HasSubstr("Try next:")));
}

}  // namespace
}  // namespace martlet::examples
