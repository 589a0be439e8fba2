// False alarms: findings on Spider's and BIRD's gold queries, on marts straight from `init`.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/text.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

std::set<std::string> faulty_gold() {
  std::set<std::string> ids;
  for (const std::string& line : split(must(read_file(source_path("tests/meaning/faulty_gold.txt"))), '\n')) {
    if (!line.empty() && !line.starts_with('#')) ids.insert(line.substr(0, line.find(' ')));
  }
  return ids;
}

// The ids of the questions whose gold gets a finding.
std::vector<std::string> flagged(const std::string& database, const std::vector<Json>& questions) {
  const Scratch scratch;
  const std::string mart = scratch.path("mart.yaml");
  EXPECT_EQ(run_martlet({"init", database, "-o", mart}).status, 0) << database;
  std::string requests;
  for (const Json& item : questions) {
    requests += Json::object({{"sql", item["sql"]}, {"question", item["question"]}}).dump() + '\n';
  }
  const auto lines = split(run_martlet({"check", "--batch", "--mart", mart}, requests).out, '\n');
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Json verdict = must(Json::parse(lines.at(i)));
    EXPECT_TRUE(verdict["allowed"].is_true()) << lines[i];
    if (!verdict["findings"].items().empty()) ids.push_back(questions[i]["id"].text());
  }
  return ids;
}

TEST(FindingsOnGold, AtMostThreeInAHundredSoundQueriesGetOne) {
  SKIP_WITHOUT_CORPUS();
  const std::set<std::string> faulty = faulty_gold();
  for (const std::string benchmark : {"spider", "bird"}) {
    std::map<std::string, std::vector<Json>> by_database;
    std::size_t sound = 0;
    for (const Json& item : read_json_lines(corpus_path(benchmark + "/questions.jsonl"))) {
      if (faulty.contains(item["id"].text())) continue;
      by_database[item["db"].text()].push_back(item);
      ++sound;
    }
    std::vector<std::string> alarms;
    for (const auto& [name, questions] : by_database) {
      alarms.append_range(flagged(corpus_path(cat(benchmark, "/database/", name, ".sqlite")), questions));
    }
    EXPECT_GT(sound, 400U);
    EXPECT_LE(alarms.size() * 100, sound * 3) << join(alarms, " ");
  }
}

}  // namespace
}  // namespace martlet::test
