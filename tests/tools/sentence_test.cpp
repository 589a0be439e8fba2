#include "tools/sentence.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "loading/workspace.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/read_form.h"

namespace martlet::tools {
namespace {

TEST(Sentences, SayWhatTheCasesSay) {
  const auto workspace = test::must(loading::open_workspace(test::source_path("tests/tools/gyms/mart.yaml")));
  const auto session = test::must(workspace->session({"owner", "1", {}}));
  for (const test::Case& one : test::read_cases(test::source_path("tests/tools/sentences.txt"))) {
    const auto question = read_form(*session, one.body, Asker::form);
    const Answer answer = question ? answer_question(*session, *question, Asker::form) : question.error();
    EXPECT_EQ(answer.message, one.parts.at(0).second) << one.where;
  }
}

TEST(SentencesForSql, DoNotSayHighestTwice) {
  const ResultSet result{
      {"letter", "highest_fee"},
      {{"a", std::int64_t{2}}, {"b", std::int64_t{1}}, {"c", std::int64_t{4}}, {"d", std::int64_t{3}}}};
  EXPECT_EQ(describe_result(result, std::vector<metrics::ResultColumn>{{}, {.is_measure = true}}),
            "Of 4 rows, the highest fee runs from b (1) to c (4).");
}

TEST(SentencesForSql, NameTheEndsOfOneFigureUnlessThatWouldMislead) {
  const auto told = [](const std::vector<std::int64_t>& figures, bool truncated, std::optional<std::size_t> unit) {
    ResultSet result{.columns = {"letter", "visits"}, .truncated = truncated};
    for (const std::int64_t figure : figures)
      result.rows.push_back({cat(static_cast<char>('a' + result.rows.size())), figure});
    return describe_result(result, std::vector<metrics::ResultColumn>{{}, {.is_measure = true, .unit_column = unit}});
  };
  EXPECT_EQ(told({2, 1, 3, 4000}, false, {}), "Of 4 rows, d (4,000) has the highest visits, and b (1) the lowest.");
  EXPECT_EQ(told({4, 3, 2, 1}, false, {}), "4 rows, starting with a (4), b (3) and c (2).");
  EXPECT_THAT(told({2, 1, 4, 4}, false, {}), testing::HasSubstr("starting with"));
  EXPECT_THAT(told({2, 1, 3, 4}, true, {}), testing::HasSubstr("starting with"));
  EXPECT_THAT(told({2, 1, 3, 4}, false, 0), testing::HasSubstr("starting with"));
}

}  // namespace
}  // namespace martlet::tools
