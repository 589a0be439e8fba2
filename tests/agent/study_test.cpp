// The recording of a real model, SmolLM2-1.7B-Instruct, played back through the program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

// A changed prompt is a miss in replay. docs/model-study.md says how to record again.
TEST(RecordedStudy, GivesTheScoresThatTheManualReports) {
  const Scratch scratch;
  const Ran ran = run_program({"env", "MARTLET=" + binary_path("bin/martlet"), "OUT=" + scratch.path("study"),
                               source_path("scripts/model-study")});
  ASSERT_EQ(ran.status, 0) << ran.err;
  const std::string manual = must(read_file(source_path("docs/model-study.md")));
  const Json summary = must(Json::parse(must(read_file(scratch.path("study/run/summary.json")))));
  ASSERT_EQ(summary["arms"].items().size(), 7U);
  for (const Json& arm : summary["arms"].items()) {
    EXPECT_THAT(manual, testing::HasSubstr(cat("| `", arm["name"].text(), "` | ", arm["passed"].dump(), " | ",
                                               arm["wrong_answers"].dump(), " |")));
  }
}

}  // namespace
}  // namespace martlet::test
