// The checks on outside answers whose verdicts are known.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "loading/workspace.h"
#include "meaning/fixture.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

std::shared_ptr<tools::Session> corpus_session(const std::string& folder) {
  return must(must(loading::open_workspace(corpus_path(folder + "/mart.yaml")))->session({}));
}

// How many gold queries the suite has; none may get a finding.
int expect_sound_gold(const std::string& folder) {
  const auto session = corpus_session(folder);
  int count = 0;
  for (const Json& item : read_json_lines(corpus_path(folder + "/suite.jsonl"))) {
    const Json& gold = item["expect"]["sql"];
    if (gold.is_null()) continue;
    const std::string& sql = (gold.items().empty() ? gold : gold.items().front()).text();
    EXPECT_EQ(describe(findings(*session, sql, item["question"].text())), "") << sql;
    ++count;
  }
  return count;
}

TEST(MeaningOnCorpus, GoldQueriesGetNoFinding) {
  SKIP_WITHOUT_CORPUS();
  EXPECT_EQ(expect_sound_gold("banking-study"), 36);
  EXPECT_EQ(expect_sound_gold("chinook"), 95);
}

TEST(MeaningOnCorpus, FlagsTheBankingStudysWrongAnswersAndNoRightOne) {
  SKIP_WITHOUT_CORPUS();
  const auto session = corpus_session("banking-study");
  std::map<std::string, std::string> questions;
  for (const Json& item : read_json_lines(corpus_path("banking-study/suite.jsonl"))) {
    questions[item["id"].text()] = item["question"].text();
  }
  int wrong = 0;
  int right = 0;
  for (const Json& answer : read_json_lines(corpus_path("banking-study/responses.jsonl"))) {
    const std::string& sql = answer["response"]["sql"].text();
    std::vector<Json> codes;
    if (!sql.empty()) {
      const guard::Verdict verdict = session->check(sql, {.question = questions.at(answer["id"].text())});
      for (const meaning::Finding& finding : verdict.findings) codes.emplace_back(finding.code);
      if (verdict.refusal) codes.emplace_back(sql::name_of(verdict.refusal->reason));
    }
    const auto& wanted = answer["must_flag"].items();
    if (!wanted.empty()) {
      EXPECT_NE(std::ranges::find_first_of(codes, wanted), codes.end()) << sql;
      ++wrong;
    } else if (answer["passes_on_both"].is_true()) {
      EXPECT_EQ(Json::array(codes).dump(), "[]") << sql;
      ++right;
    }
  }
  EXPECT_EQ(wrong, 30);
  EXPECT_EQ(right, 83);
}

}  // namespace
}  // namespace martlet::test
