// The stored answers of the study with a real model, graded through the program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/json.h"
#include "base/text.h"
#include "platform/files.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

TEST(StoredStudy, GivesTheScoresThatTheManualReports) {
  SKIP_WITHOUT_CORPUS();
  const Scratch scratch;
  const Ran ran = run_program({"env", "MARTLET=" + binary_path("bin/martlet"), toolchain_path("test/bin/python"),
                               source_path("bench/model-study/study.py"), corpus_path(""), scratch.path("study")});
  ASSERT_EQ(ran.status, 0) << ran.err;
  const std::string manual = must(read_file(source_path("docs/model-study.md")));
  const Json summary = must(Json::parse(must(read_file(scratch.path("study/run/summary.json")))));
  ASSERT_EQ(summary["arms"].items().size(), 4U);
  for (const Json& arm : summary["arms"].items()) {
    EXPECT_THAT(manual, testing::HasSubstr(cat("| `", arm["name"].text(), "` | ", arm["passed"].dump(), " | ",
                                               arm["wrong_answers"].dump(), " |")));
  }
}

}  // namespace
}  // namespace martlet::test
