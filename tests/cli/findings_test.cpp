// False alarms: findings on Spider's and BIRD's gold queries, on marts straight from `init`.
#include <gtest/gtest.h>

#include <cstdio>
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

// Where a database has no rows, `init` only suggests keys and joins, and the checks then have little to go on.
std::string with_suggested_keys(std::string mart) {
  mart = replace_all(replace_all(mart, ": {}", ":"), "    # key:", "    key:");
  if (mart.contains("\njoins:")) return mart;
  return replace_all(replace_all(mart, "\n# joins:", "\njoins:"), "\n#   # - {from:", "\n  - {from:");
}

// The ids of the questions whose gold gets a finding.
std::vector<std::string> flagged(const std::string& mart, const std::vector<Json>& questions) {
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

void expect_few_false_alarms(const std::string& benchmark) {
  std::map<std::string, std::vector<Json>> by_database;
  for (const Json& item : read_json_lines(corpus_path(benchmark + "/questions.jsonl"))) {
    by_database[item["db"].text()].push_back(item);
  }
  const std::set<std::string> faulty = faulty_gold();
  const auto is_faulty = [&](const std::string& id) { return faulty.contains(id); };
  std::size_t sound = 0;
  std::map<std::string, std::vector<std::string>> alarms;
  for (const auto& [name, questions] : by_database) {
    Scratch scratch;
    const std::string mart = scratch.path("mart.yaml");
    ASSERT_EQ(run_martlet({"init", corpus_path(cat(benchmark, "/database/", name, ".sqlite")), "-o", mart}).status, 0);
    alarms["as drafted"].append_range(flagged(mart, questions));
    const std::string keyed = scratch.write("keyed.yaml", with_suggested_keys(must(read_file(mart))));
    alarms["with suggested keys"].append_range(flagged(keyed, questions));
    for (const Json& item : questions) sound += is_faulty(item["id"].text()) ? 0 : 1;
  }
  std::size_t caught = 0;
  for (auto& [marts, ids] : alarms) {
    const std::size_t at_fault = std::erase_if(ids, is_faulty);
    caught += at_fault;
    std::puts(cat(benchmark, ", ", marts, ": ", at_fault, " at fault; ", ids.size(), " of ", sound,
                  " others: ", join(ids, " "))
                  .c_str());
    EXPECT_LE(ids.size() * 100, sound * 3);
  }
  EXPECT_GT(caught, 0U);
}

TEST(FindingsOnGold, AtMostThreeInAHundredSoundQueriesGetOne) {
  SKIP_WITHOUT_CORPUS();
  expect_few_false_alarms("spider");
  expect_few_false_alarms("bird");
}

}  // namespace
}  // namespace martlet::test
