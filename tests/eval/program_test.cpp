// `eval` and `compare`, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "library.h"
#include "support/loopback.h"

namespace martlet::eval {
namespace {

using test::must;
using testing::HasSubstr;

Json json_from(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const test::Ran ran = test::run_martlet(std::move(arguments));
  EXPECT_EQ(ran.status, 0) << ran.err;
  return must(Json::parse(ran.out));
}

std::map<std::string, Json> by_id_and_arm(const std::string& path) {
  std::map<std::string, Json> lines;
  for (const Json& line : test::read_json_lines(path)) lines[cat(line["id"].text(), ' ', line["arm"].text())] = line;
  return lines;
}

TEST(Eval, Calls) {
  for (const auto& call : test::read_cases(test::source_path("tests/eval/calls.cases"))) {
    test::expect_call(library().path(), call);
  }
}

TEST(Eval, AsksAUrl) {
  bool busy = true;
  test::ScriptedServer server([&](const test::HttpCall& call) -> test::HttpAnswer {
    const std::string id = must(Json::parse(call.body))["id"].text();
    if (id == "fines") return {500, "oops"};
    if (id == "denied") return {200, "{\n\"kind\": \"refusal\",\n\"reason\": \"access_denied\"}"};
    if (std::exchange(busy, false)) return {429};
    return {200, R"({"outcome": "answered", "rows": [[4]]})"};
  });
  const test::Scratch folder = library();
  const test::Ran ran = test::shell_in(
      folder.path(), cat("MARTLET_EVAL_TOKEN=s3cret martlet eval suite.jsonl --out run --engine 'http://",
                         server.address(), "/ask?key=s3cret' && ! grep -r s3cret run"));
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("2/3"));
  EXPECT_THAT(ran.err, HasSubstr("fines (url): the service answered HTTP 500"));
  EXPECT_EQ(server.calls().size(), 4U);
  for (const test::HttpCall& call : server.calls()) {
    EXPECT_EQ(call.headers.at("authorization"), "Bearer s3cret");
    EXPECT_THAT(call.body, testing::AllOf(HasSubstr("\"documentation\""), testing::Not(HasSubstr("secret_gold"))));
  }
}

TEST(Corpus, RecordedBankingAnswersGetTheirVerdicts) {
  SKIP_WITHOUT_CORPUS();
  const std::string study = test::corpus_path("banking-study"), responses = study + "/responses.jsonl";
  const auto score = [&](const char* truth, const std::vector<std::string>& more, const std::string& scores) {
    const test::Scratch out;
    std::vector<std::string> call{"eval",    study + "/suite.jsonl", "--engine", "recorded:" + responses, "--out",
                                  out.path()};
    call.append_range(more);
    Json summary = json_from(call), passed;
    for (const Json& arm : summary["arms"].items()) passed.push(arm["passed"]);
    EXPECT_EQ(passed.dump(), scores);
    const auto results = by_id_and_arm(out.path("results.jsonl"));
    for (const auto& [key, line] : by_id_and_arm(responses)) EXPECT_EQ(results.at(key)["passed"], line[truth]) << key;
    return summary;
  };
  const Json bare_causes = score("passes_on_data", {}, "[27, 32, 33]")["arms"].items()[0]["causes"];
  EXPECT_EQ(bare_causes["unknown_value"].integer(), 6);
  EXPECT_EQ(bare_causes["wrong_time_column"].integer(), 7);
  score("passes_on_both", {"--also-on", study + "/data-shifted"}, "[25, 25, 33]");
}

TEST(Corpus, CompareGivesThePublishedTable) {
  SKIP_WITHOUT_CORPUS();
  const std::string results = test::corpus_path("banking-study/published-results.jsonl");
  int pairs = 0;
  for (std::string line : split(must(read_file(test::corpus_path("banking-study/SOURCE.md"))), '\n')) {
    if (!line.starts_with('|') || !line.contains(" − ")) continue;
    for (const char* separator : {" − ", " to ", " | "}) line = replace_all(line, separator, " ");
    const auto words = split(replace_all(line, "−", "-"), ' ');
    const Json paired = json_from({"compare", results, results, "--arm-a", words[1], "--arm-b", words[2]});
    EXPECT_NEAR(*paired["difference"].number(), *parse_double(words[3]), 1e-9);
    for (const std::size_t end : {0, 1}) {
      // By question, a percentile can only move in steps of one question in 40.
      EXPECT_NEAR(*paired["interval"].items()[end].number(), *parse_double(words[4 + end]), 0.0251) << line;
      EXPECT_NEAR(*paired["clustered_interval"].items()[end].number(), *parse_double(words[6 + end]), 0.015) << line;
    }
    EXPECT_EQ(paired["fixed"].text(), words[8]);
    EXPECT_EQ(paired["broken"].text(), words[9]);
    ++pairs;
  }
  EXPECT_EQ(pairs, 3);
}

TEST(Corpus, SpiderVerdictsAgreeWithPlainSqlite) {
  SKIP_WITHOUT_CORPUS();
  const test::Scratch out;
  json_from({"eval", test::corpus_path("spider/questions.jsonl"), "--import", "spider", "--comparison", "martlet",
             "--out", out.path()});
  json_from({"eval", out.path("suite.jsonl"), "--engine", "recorded:" + out.path("recorded.jsonl"), "--out",
             out.path("run")});
  const test::Ran peer = test::run_program({test::toolchain_path("test/bin/python"),
                                            test::source_path("bench/plain_grader.py"), test::corpus_path("spider")});
  ASSERT_EQ(peer.status, 0) << peer.err;
  const Json plain = must(Json::parse(peer.out))["passed"];
  const auto results = by_id_and_arm(out.path("run/results.jsonl"));
  EXPECT_EQ(results.size(), 1944U);
  for (const auto& [key, line] : results) EXPECT_EQ(line["passed"].text(), plain[key].text()) << line.dump();
}

TEST(Corpus, BirdImportsAndItsGoldPassesAgainstItself) {
  SKIP_WITHOUT_CORPUS();
  test::Scratch out;
  const std::string questions = test::corpus_path("bird/questions.jsonl");
  Json predictions;
  for (const Json& line : test::read_json_lines(questions)) predictions.set(line["id"].text(), line["sql"]);
  json_from({"eval", questions, "--import", "bird", "--predictions", out.write("gold.json", predictions.dump()),
             "--out", out.path()});
  const Json summary = json_from({"eval", out.path("suite.jsonl"), "--engine", "recorded:" + out.path("recorded.jsonl"),
                                  "--out", out.path("run")});
  EXPECT_EQ(summary["arms"].items()[0]["verdicts"].dump(), R"({"correct": 500})");
}

}  // namespace
}  // namespace martlet::eval
