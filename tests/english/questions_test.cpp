// Questions against their gold: those of the case files, and the corpus's two suites.
#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "english/fixture.h"
#include "english/reader.h"
#include "loading/workspace.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/read_form.h"

namespace martlet::english {
namespace {

using tools::Outcome;

std::string verdict_of(const tools::Answer& answer) {
  if (answer.outcome == Outcome::clarify) return "clarify " + join(answer.missing, " ");
  return answer.outcome == Outcome::refused ? "refuse " + answer.reason : std::string(tools::name_of(answer.outcome));
}

policy::Caller caller_of(const test::Case& block) {
  policy::Caller caller;
  for (const std::string& word :
       block.parts.empty() ? std::vector<std::string>{} : split(trim(block.parts[0].second), ' ')) {
    const std::vector<std::string> pair = split(word, '=');
    if (pair.size() == 1) caller.role = word;
    if (pair.size() == 2) caller.attributes[pair[0]] = pair[1];
  }
  return caller;
}

void expect_answer(tools::Workspace& workspace, const tools::Answer& answer, const std::string& expected,
                   const std::string& question) {
  if (expected == "offer") {
    EXPECT_NE(answer.outcome, Outcome::answered) << question << "\n  " << join(answer.reading, "; ");
    EXPECT_FALSE(answer.options.empty()) << question << "\n  " << answer.message;
  } else if (!expected.starts_with("SELECT")) {
    EXPECT_EQ(verdict_of(answer), expected)
        << question << "\n  " << answer.message << "\n  " << join(answer.reading, "; ");
    EXPECT_TRUE(answer.result.rows.empty());
  } else if (answer.outcome != Outcome::answered) {
    ADD_FAILURE() << question << "\n  " << verdict_of(answer) << ": " << answer.message;
  } else {
    EXPECT_EQ(test::difference_from_gold(workspace, answer, expected, expected.ends_with("-- ordered")), "")
        << question << "\n  " << join(answer.reading, "; ");
  }
}

void expect_form_agrees(tools::Session& session, const tools::Answer& answer) {
  const auto question = tools::read_form(session, answer.form, tools::Asker::form);
  const tools::Answer again =
      question ? tools::answer_question(session, *question, tools::Asker::form) : question.error();
  EXPECT_EQ(Json::of(again.result.rows).dump(), Json::of(answer.result.rows).dump()) << answer.form.dump() << '\n'
                                                                                     << again.message;
}

void run_case_file(const std::string& name) {
  const auto workspace = test::open_example(name);
  const auto engine = make_engine();
  for (const test::Case& block : test::read_cases(test::source_path(cat("tests/english/", name, "/questions.txt")))) {
    const auto session = test::must(workspace->session(caller_of(block)));
    std::vector<std::string> questions;
    for (const std::string& line : split(trim(block.body), '\n')) {
      if (line.starts_with("> ")) {
        questions.push_back(line.substr(2));
        continue;
      }
      for (const std::string& question : questions) {
        const tools::Answer answer = engine->ask(question, session);
        expect_answer(*workspace, answer, line, question);
        if (answer.outcome == Outcome::answered && !answer.form.is_null()) expect_form_agrees(*session, answer);
      }
      questions.clear();
    }
    EXPECT_TRUE(questions.empty()) << block.where << ": questions without an expectation";
  }
}

TEST(Questions, OnAMartWithMetricsAndRoles) { run_case_file("clinic"); }
TEST(Questions, OnOneFlatTable) { run_case_file("trips"); }
TEST(Questions, OnAListOfPeople) { run_case_file("staff"); }
TEST(Questions, OnAListOfGoods) { run_case_file("stock"); }

struct Score {
  int passed = 0;
  std::vector<std::string> faults;  // wrong answers, and questions back or access refusals that were missed
};

Score score_suite(const std::string& name) {
  const auto workspace = test::must(loading::open_workspace(test::corpus_path(name + "/mart.yaml")));
  const auto engine = make_engine();
  Score score;
  for (const Json& line : test::read_json_lines(test::corpus_path(name + "/suite.jsonl"))) {
    policy::Caller caller;
    if (line.has("role")) caller.role = line["role"].text();
    for (const auto& [key, value] : line["attrs"].members()) caller.attributes[key] = value.text();
    const tools::Answer answer = engine->ask(line["question"].text(), test::must(workspace->session(caller)));
    const Json& expect = line["expect"];
    const bool answered = answer.outcome == Outcome::answered;
    const bool passed = expect.has("sql")
                            ? answered && test::difference_from_gold(*workspace, answer, expect["sql"].text(),
                                                                     expect["ordered"].is_true())
                                              .empty()
                        : expect.has("clarify") ? Json(answer.missing) == expect["clarify"]
                                                : std::ranges::contains(expect["refuse"].items(), Json(answer.reason));
    const bool must_pass = answered || answer.outcome == Outcome::failed || expect.has("clarify") ||
                           std::ranges::contains(expect["refuse"].items(), Json("access_denied"));
    score.passed += passed ? 1 : 0;
    if (!passed && must_pass) score.faults.push_back(line["id"].text());
  }
  return score;
}

TEST(Corpus, MusicShopSuite) {
  SKIP_WITHOUT_CORPUS();
  const Score score = score_suite("chinook");
  EXPECT_GE(score.passed, 108);
  EXPECT_EQ(join(score.faults, " "), "");
}

TEST(Corpus, BankingSuite) {
  SKIP_WITHOUT_CORPUS();
  const Score score = score_suite("banking-study");
  EXPECT_GE(score.passed, 30);
  EXPECT_EQ(join(score.faults, " "), "");
}

}  // namespace
}  // namespace martlet::english
