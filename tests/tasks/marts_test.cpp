// Tasks from small marts of other kinds, on each engine: bare, renamed, and with secrets to keep.
#include <gmock/gmock.h>

#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "eval/grading/grader.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "tasks/support.h"

namespace martlet::tasks {
namespace {

using test::must;
using testing::HasSubstr;

constexpr std::int64_t member_count = 24;
constexpr std::int64_t loan_count = 400;

// Two libraries. Each text that one of them, or a restricted column, holds says so.
std::vector<test::TableData> library_tables() {
  test::TableData members{"members",
                          {"id BIGINT", "library VARCHAR", "name VARCHAR", "district VARCHAR", "faith VARCHAR",
                           "nickname VARCHAR", "token VARCHAR"}};
  test::TableData loans{"loans",
                        {"id BIGINT", "member_id BIGINT", "lent_on DATE", "genre VARCHAR", "fee DECIMAL(8,2)"}};
  for (std::int64_t id = 0; id < member_count; ++id) {
    const std::string library = id % 2 == 0 ? "alpha" : "omega";
    members.rows.push_back({id, library, cat("O'", library, " reader ", id), cat(library, " ward ", id % 7),
                            cat("DENIED ", id % 5), cat("MASKED ", id % 5), cat("HIDDEN ", id % 5)});
  }
  Random random(1);
  constexpr std::string_view genres[] = {"crime", "poetry", "travel", "history", "science", "fantasy"};
  for (std::int64_t id = 0; id < loan_count; ++id) {
    loans.rows.push_back({id, std::int64_t{random.between(0, member_count - 3)},
                          Date::of(2024, 1, 1)->plus_days(random.between(0, 730)).text(),
                          std::string(random.pick(genres)), cat(random.between(1, 90), '.', random.between(10, 99))});
  }
  return {members, loans};
}

constexpr std::string_view bare = "tables: {members: {}, loans: {}}\n";
constexpr std::string_view guarded = R"(
tables:
  members: {key: id, label: name, tenant: library, columns: {token: {hidden: true}}}
  loans: {key: id, time: lent_on, tenant: {via: members}}
joins: [{from: loans.member_id, to: members.id}]
metrics: {income: {table: loans, sql: sum(fee)}}
default_role: clerk
roles:
  clerk: {deny: [members.faith], mask: [members.nickname]}
  warden: {deny: [members.faith, members.nickname, loans.fee], rows: {members: "district = :district"}}
)";

std::shared_ptr<tools::Workspace> open_library(Dialect dialect, std::string_view text) {
  static std::map<Dialect, std::string> sources;
  static test::Scratch scratch;
  if (!sources.contains(dialect)) sources[dialect] = test::make_database(dialect, library_tables());
  const std::string mart = cat("martlet: 1\nsource: ", Json(sources[dialect]).dump(), '\n', text);
  return must(loading::open_workspace(scratch.write("mart.yaml", mart)));
}

class Libraries : public testing::TestWithParam<Dialect> {};

TEST_P(Libraries, ABareMartGivesEveryDifficulty) {
  const auto workspace = open_library(GetParam(), bare);
  const Tasks tasks = tasks_of(*workspace, {.count = 48});
  ASSERT_EQ(tasks.size(), 48U);
  for (const std::string& difficulty : difficulties()) EXPECT_TRUE(tags_in(tasks).contains("difficulty:" + difficulty));
  expect_sound(tasks, *workspace);
  EXPECT_GE(expect_rules_agree(tasks, *workspace), 10U);
}

TEST_P(Libraries, NoTaskHoldsWhatItsCallerMayNotSee) {
  const auto workspace = open_library(GetParam(), guarded);
  const Tasks tasks = tasks_of(*workspace, {.count = 96});
  ASSERT_EQ(tasks.size(), 96U);
  expect_sound(tasks, *workspace);
  std::set<std::string> callers;
  for (const Task& task : tasks) {
    const std::string line = to_json(task).dump();
    const policy::Caller& caller = task.item.caller;
    callers.insert(cat(*caller.role, " of ", *caller.tenant));
    for (const char* secret : {"DENIED", "MASKED", "HIDDEN", "token", caller.tenant == "alpha" ? "omega" : "alpha"}) {
      EXPECT_THAT(line, testing::Not(HasSubstr(secret)));
    }
    if (gold_in(task) == nullptr) continue;
    EXPECT_THAT(*gold_in(task), HasSubstr(cat("library = '", *caller.tenant, '\'')));
    if (caller.role == "warden") {
      EXPECT_THAT(*gold_in(task), HasSubstr(caller.attributes.at("district")));
    }
  }
  EXPECT_THAT(callers, testing::ElementsAre("clerk of alpha", "clerk of omega", "warden of alpha", "warden of omega"));
}

INSTANTIATE_TEST_SUITE_P(Tasks, Libraries, testing::Values(dialects::duckdb, dialects::sqlite, dialects::postgres),
                         [](const auto& engine) { return std::string(name_of(engine.param)); });

TEST(Tasks, GoldNamesPhysicalTablesAndTheSolutionThoseOfTheMart) {
  const auto workspace = open_library(
      dialects::sqlite, "tables: {readers: {from: members}, fines: {sql: \"SELECT * FROM loans WHERE fee > 9\"}}\n");
  const auto session = must(workspace->session({}));
  const Tasks tasks = tasks_of(*workspace, {.count = 20, .difficulties = {"easy", "medium"}});
  ASSERT_EQ(tasks.size(), 20U);
  for (const Task& task : tasks) {
    const eval::Gold gold = eval::run_gold(task.item, workspace->unguarded_database(), *session);
    ASSERT_EQ(gold.alternatives.size(), 1U) << *gold_in(task);
    EXPECT_EQ(session->query(task.solution, {}).result.rows, gold.alternatives[0].result.rows) << task.solution;
  }
}

// Worked out from the rows and the question's own words, with no SQL.
TEST(Tasks, TheLargestDropIsTheOneInTheData) {
  const auto workspace = open_library(dialects::sqlite, "tables: {loans: {time: lent_on}}\n");
  const auto session = must(workspace->session({}));
  std::size_t checked = 0;
  for (const Task& task : tasks_of(*workspace, {.count = 150, .difficulties = {"expert"}})) {
    if (task.item.tags[1] != "shape:largest_drop" || task.values.size() != 2 || task.values[0][0] != 'Q') continue;
    const std::size_t group = task.item.question.contains("genre") ? 3 : 1;
    std::map<std::string, double> drops;
    for (const Row& loan : library_tables()[1].rows) {
      const Date day = *Date::parse(to_text(loan[2]));
      const std::string quarter = cat('Q', (day.month() + 2) / 3, ' ', day.year());
      const double amount = task.item.question.contains("fee") ? *parse_double(to_text(loan[4])) : 1;
      drops[to_text(loan[group])] += quarter == task.values[0] ? amount : quarter == task.values[1] ? -amount : 0;
    }
    const auto largest = std::ranges::max_element(drops, {}, [](const auto& drop) { return drop.second; });
    const Row row = session->query(*gold_in(task), {}).result.rows.at(0);
    EXPECT_EQ(to_text(row[0]), largest->first) << task.item.question;
    EXPECT_NEAR(*to_double(row[1]), largest->second, 1e-6) << task.item.question;
    ++checked;
  }
  EXPECT_GT(checked, 0U);
}

TEST(Tasks, NoRankingIsMadeOfTies) {
  test::TableData even{"parcels", {"colour VARCHAR", "weight BIGINT"}};
  for (int i = 0; i < 60; ++i) even.rows.push_back({cat("colour ", i % 12), std::int64_t{5}});
  test::Scratch scratch;
  const std::string mart =
      cat("martlet: 1\nsource: ", test::make_database(dialects::sqlite, {even}), "\ntables: {parcels: {}}\n");
  const auto workspace = must(loading::open_workspace(scratch.write("mart.yaml", mart)));
  const Generated generated = must(generate(*workspace, {.count = 500, .difficulties = {"hard"}}));
  for (const Task& task : generated.tasks) EXPECT_THAT(*gold_in(task), testing::Not(HasSubstr("LIMIT")));
  EXPECT_THAT(generated.shortfall, HasSubstr("were tied"));
}

}  // namespace
}  // namespace martlet::tasks
