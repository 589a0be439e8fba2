// `martlet env generate`, as a user runs it.
#include <gmock/gmock.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

class Generate : public testing::Test {
 protected:
  Ran generate(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"env", "generate", "--mart", mart_});
    return run_martlet(arguments);
  }

  Scratch scratch_;
  TableData pets_{"pets", {"name VARCHAR", "kind VARCHAR"}, {{"Rex", "dog"}, {"Tom", "cat"}, {"Fido", "fox"}}};
  std::string mart_ =
      scratch_.write("project/mart.yaml",
                     cat("martlet: 1\nsource: ", make_database(dialects::sqlite, {pets_}), "\ntables: {pets: {}}\n"));
};

TEST_F(Generate, WritesASuiteThatIsReadFromAnyFolder) {
  for (const std::string& file : {scratch_.path("project/new/tasks.jsonl"), scratch_.path("elsewhere/tasks.jsonl")}) {
    const Ran made = generate({"--count", "3", "--difficulty", "easy", "--json", "-o", file});
    ASSERT_EQ(made.status, 0) << made.err;
    EXPECT_EQ(must(Json::parse(made.out))["difficulties"]["easy"].integer(), 3);
    EXPECT_EQ(read_json_lines(file).front()["mart"].text(),
              file.contains("project") ? "../mart.yaml" : absolute_path(mart_));
    const Ran scored = run_martlet({"eval", file, "--engine", "rules", "--out", file + ".scores"});
    EXPECT_EQ(scored.status, 0) << scored.err;
    EXPECT_THAT(scored.out, HasSubstr("3/3"));
  }
}

TEST_F(Generate, WritesWhatItCanAndSaysWhyThereIsNoMore) {
  const Ran ran = generate({"--count", "1000", "--difficulty", "easy,expert"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr(cat("found only ", std::ranges::count(ran.out, '\n'), " of 1000 tasks")));
  EXPECT_THAT(ran.err, HasSubstr("expert tasks need"));
}

TEST_F(Generate, LeavesFilesAloneOnABadCall) {
  const std::string kept = scratch_.write("kept.jsonl", "kept");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"-o", kept, "--difficulty", "expert"}, "gives no such task"},
           {{"-o", kept, "--difficulty", "trivial"}, "there is no difficulty \"trivial\""},
           {{"-o", kept, "--count", "0"}, "--count"},
           {{"-o", kept, "--role", "vet"}, "role"},
           {{"-o", mart_}, "would replace the mart file"}}) {
    const Ran ran = generate(arguments);
    EXPECT_EQ(ran.status, 2) << cause;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  EXPECT_EQ(must(read_file(kept)), "kept");
}

// If the tasks are meant to change, the recipe prints the new checksum to put in it.
TEST(Recipe, GivesTheEvalTasksThatTheChecksumNames) {
  const Scratch scratch;
  const Ran made = run_program({source_path("scripts/shop-tasks"), binary_path("bin/martlet"), scratch.path("shop")});
  EXPECT_EQ(made.status, 0) << made.out << made.err;
  EXPECT_EQ(read_json_lines(scratch.path("shop/tasks.jsonl")).size(), 400U);
}

}  // namespace
}  // namespace martlet::test
