// Tasks from the three examples.
#include <gmock/gmock.h>

#include <algorithm>

#include "base/text.h"
#include "support/helpers.h"
#include "tasks/support.h"

namespace martlet::tasks {
namespace {

using testing::IsSupersetOf;

class Examples : public testing::TestWithParam<std::string> {};

TEST_P(Examples, GiveSoundTasksOfEveryDifficultyThatTheRulesAgreeWith) {
  const auto workspace = open_example(GetParam());
  const Tasks tasks = tasks_of(*workspace, {.count = 96, .seed = 1});
  ASSERT_EQ(tasks.size(), 96U);
  for (const std::string& difficulty : difficulties()) EXPECT_TRUE(tags_in(tasks).contains("difficulty:" + difficulty));
  EXPECT_TRUE(tags_in(tasks).contains("look_alike"));
  for (const Task& task : tasks) EXPECT_TRUE(task.item.caller.role);
  expect_sound(tasks, *workspace);
  EXPECT_GE(expect_rules_agree(tasks, *workspace), 30U);
}

INSTANTIATE_TEST_SUITE_P(Tasks, Examples, testing::Values("shop", "cafes", "ledger"));

TEST(Tasks, EndInEachKindOfQuestionBackAndRefusal) {
  std::set<std::string> ends;
  for (const Task& task : tasks_of(*open_example("ledger"), {.count = 70, .difficulties = {"clarify", "refuse"}})) {
    ends.insert(eval::what_is_expected(task.item.expect));
  }
  EXPECT_THAT(ends, IsSupersetOf({"it should ask for time_window", "it should ask for currency",
                                  "it should ask for metric_definition", "it should refuse as access_denied",
                                  "it should refuse as write_request", "it should refuse as unsupported",
                                  "it should refuse as out_of_scope"}));
}

TEST(Tasks, AreTheSameForASeedAndAGreaterCountOnlyAdds) {
  const auto lines = [](std::size_t count, std::uint64_t seed) {
    std::string text;
    const Options options{.count = count, .seed = seed, .caller = {.role = "executive"}};
    for (const Task& task : tasks_of(*open_example("shop"), options)) text += to_json(task).dump();
    return text;
  };
  const std::string few = lines(12, 3);
  EXPECT_TRUE(lines(30, 3).starts_with(few));
  EXPECT_NE(lines(12, 4), few);
}

TEST(Tasks, OfTwoSplitsShareNothingWhateverTheirSeedsAndCallers) {
  const auto marks = [](Split split, std::uint64_t seed, const std::string& role) {
    std::set<std::string> all;
    for (const Task& task :
         tasks_of(*open_example("shop"), {.count = 120, .seed = seed, .split = split, .caller = {.role = role}})) {
      EXPECT_EQ(task.item.split, name_of(split));
      all.insert({task.item.question, task.item.cluster});
      if (gold_in(task) != nullptr) all.insert(template_of(*gold_in(task)));
      for (const std::string& value : task.values) all.insert(fold(value));
    }
    return all;
  };
  std::vector<std::string> shared;
  std::ranges::set_intersection(marks(Split::train, 1, "executive"), marks(Split::eval, 2, "analyst"),
                                std::back_inserter(shared));
  EXPECT_THAT(shared, testing::IsEmpty());
}

TEST(Tasks, OfTheEasiestLevelAreShortAndOnOneTable) {
  for (const Task& task : tasks_of(*open_example("shop"), {.count = 60, .difficulties = {"easy"}})) {
    EXPECT_LE(task.item.question.size(), 110U) << task.item.question;
    EXPECT_THAT(*gold_in(task), testing::MatchesRegex("SELECT [a-zA-Z_(*), 0]+ FROM [a-z_]+( WHERE .*)?"));
    EXPECT_FALSE(gold_in(task)->contains("(SELECT"));
  }
}

}  // namespace
}  // namespace martlet::tasks
