// Comparing rows, grading responses, and reading suites.
#include "eval/grading/grader.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "eval/grading/cells.h"
#include "eval/suites/records.h"
#include "eval/suites/suite.h"
#include "library.h"
#include "loading/workspace.h"

namespace martlet::eval {
namespace {

using test::must;

// Each line of the file is "outcome expect <- given".
void for_each_line(const std::string& file, const auto& outcome_of) {
  for (const test::Case& block : test::read_cases(test::source_path("tests/eval/" + file))) {
    for (const std::string& line : split(block.body, '\n')) {
      const auto space = line.find(' '), arrow = line.find(" <- ");
      const Json object = Json::object({{"id", 1},
                                        {"question", "What of loan 777?"},
                                        {"expect", must(Json::parse(line.substr(space, arrow - space)))}});
      const Json given = must(Json::parse(line.substr(arrow + 4)));
      EXPECT_EQ(outcome_of(must(case_from(object)), given), line.substr(0, space)) << block.where << ": " << line;
    }
  }
}

TEST(Rows, Cases) {
  for_each_line("rows.cases", [](const Case& item, const Json& rows) -> std::string {
    const auto& expected = std::get<ExpectAnswer>(item.expect);
    const auto difference = compare_rows(expected.rows, must(rows_in(rows)), expected.rules).difference;
    return std::array{"none", "columns", "rows", "order"}.at(std::to_underlying(difference));
  });
}

TEST(Rows, ValuesMatchTheirOwnJson) {
  const std::vector<Row> rows{{*Date::parse("2026-03-08"), *Timestamp::parse("2026-03-08T07:15:00.25-06:00"), 0.1, 1e20,
                               std::nan(""), -HUGE_VAL, Decimal{"12.00"}, true, Nested{"[1,2.50]"}, Null()}};
  EXPECT_TRUE(compare_rows(rows, must(rows_in(must(Json::parse(Json::of(rows).dump())))), {.tolerance = 0}).same());
}

// By trying every way to give each gold row a partner or none.
std::size_t most_pairs(const Grid& gold, const Grid& answer, double tolerance, std::size_t row = 0, unsigned used = 0) {
  if (row == gold.height()) return 0;
  std::size_t most = most_pairs(gold, answer, tolerance, row + 1, used);
  for (std::size_t other = 0; other < answer.height(); ++other) {
    bool fits = (used >> other & 1U) == 0;
    for (std::size_t column = 0; column < gold.width(); ++column) {
      fits = fits && matches(gold.at(row, column), answer.at(other, column), tolerance);
    }
    if (fits) most = std::max(most, 1 + most_pairs(gold, answer, tolerance, row + 1, used | 1U << other));
  }
  return most;
}

TEST(Rows, PairsAsManyAsBruteForce) {
  Random random(7);
  const std::vector<Value> values{9.5,   10.0,  10.5,  11.5, 12.5, std::int64_t{10}, std::int64_t{11},
                                  10.25, -10.5, Null()};
  for (int round = 0; round < 4000; ++round) {
    const int width = random.between(1, 3), variety = random.between(3, std::ssize(values));
    const auto some_rows = [&] {
      std::vector<Row> rows(random.between(1, 6), Row(width));
      for (Row& row : rows) std::ranges::generate(row, [&] { return values[random.below(variety)]; });
      return rows;
    };
    const auto gold = some_rows(), answer = some_rows();
    const Comparison comparison = compare_rows(gold, answer, {.tolerance = 0.09});
    const std::size_t most = most_pairs(Grid(gold), Grid(answer), 0.09);
    ASSERT_EQ(comparison.matched_rows(), most) << Json::of(gold).dump() << Json::of(answer).dump();
    ASSERT_EQ(comparison.same(), most == gold.size() && most == answer.size());
  }
}

TEST(Rows, FindsTheOneWrongRowAmongManyNoisyOnes) {
  Random random(3);
  const auto noisy = [&](double number) { return number * (1 + random.between(-100, 100) * 1e-9); };
  std::vector<Row> gold, answer;
  for (int i = 0; i < 20'000; ++i) {
    const double coarse = 0.5 + i % 7, dense = 1 + i * 1e-7;
    gold.push_back({noisy(coarse), noisy(dense)});
    answer.push_back({noisy(coarse), noisy(dense)});
  }
  std::ranges::reverse(answer);
  EXPECT_TRUE(compare_rows(gold, answer, {}).same());
  answer[5][1] = 3.5;
  const Comparison comparison = compare_rows(gold, answer, {});
  EXPECT_EQ(comparison.matched_rows(), gold.size() - 1);
  EXPECT_FALSE(comparison.answer_found[5]);
}

TEST(Grader, Cases) {
  const test::Scratch folder = library();
  const auto workspace = must(loading::open_workspace(folder.path("mart.yaml")));
  const auto session = must(workspace->session({.role = "volunteer", .tenant = "1"}));
  for_each_line("grades.cases", [&](const Case& item, const Json& response) {
    const Gold gold = run_gold(item, workspace->unguarded_database(), *session);
    const Grade graded = grade(item, gold, response_in(Json::object({{"response", response}})), *session);
    return cat(name_of(graded.verdict), graded.causes.empty() ? "" : ":", join(graded.causes, ","));
  });
}

TEST(Suite, ReadsTheSameHoweverItIsWritten) {
  const std::string first =
      R"({"id": 7, "question": "q", "tenant": 2, "tags": ["a"], "expect": {"rows": [["12", 12.50, "007", true, null]]}})";
  const std::string second = R"({"id": "b", "question": "r", "note": 1, "expect": {"clarify": ["currency"]}})";
  const std::string yaml =
      "# cases\n- id: 7\n  question: q\n  tenant: 2\n  tags: a\n  expect:\n"
      "    rows: [['12', 12.50, 007, true, ~]]\n- {id: b, question: r, expect: {clarify: currency}}\n";
  test::Scratch folder;
  const auto hash = [&](const std::string& text) {
    return hash_of(must(read_suite(folder.write("suite", text))).cases);
  };
  const std::string plain = hash(cat(first, '\n', second, '\n'));
  for (const std::string& text :
       {cat("\uFEFF", first, "\r\n\r\n", second), cat("[\n", first, ",\n", second, "\n]\n"), yaml}) {
    EXPECT_EQ(hash(text), plain) << text;
  }
  const std::string pasted = replace_all(replace_all(first, ": 7,", ": 7.0,"), ": 2,", ": 2.0,");
  EXPECT_EQ(hash(cat("```json\n", replace_all(pasted, "\"a\"", "\" a \""), '\n', second, "\n```\n")), plain);
  EXPECT_NE(hash(cat(replace_all(first, "\"12\"", "12"), '\n', second)), plain);
}

}  // namespace
}  // namespace martlet::eval
