// The examples' data and marts, in DuckDB and in the servers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "english/reader.h"
#include "examples/generate.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "profile/validation/validate.h"
#include "support/engines.h"
#include "support/examples.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/session.h"

namespace martlet::examples {
namespace {

using test::example_mart;
using test::must;
using testing::HasSubstr;

std::shared_ptr<tools::Workspace> workspace_of(const std::string& name, Dialect dialect = dialects::duckdb) {
  return must(loading::open_workspace(example_mart(name, dialect)));
}

std::string rows_of(db::Database& database, const std::string& sql) {
  return Json::of(must(database.run(sql, {})).rows).dump();
}

// One for each table, of its rows in any order.
std::string digest_of(const std::string& mart) {
  const auto database = must(loading::load_mart(mart)).database;
  std::string digests;
  for (const db::TableInfo& table : must(database->schema()).tables) {
    digests += rows_of(*database, cat("SELECT md5(string_agg(t::VARCHAR, '' ORDER BY t)) FROM ", table.name, " AS t"));
  }
  return digests;
}

void expect_valid(const std::string& mart) {
  const profile::Validation validation = must(profile::validate(must(loading::load_mart(mart))));
  EXPECT_TRUE(validation.passed()) << mart << '\n' << validation.text();
}

TEST(Examples, HoldWhatTheyPromise) {
  std::map<std::string, std::shared_ptr<tools::Workspace>> workspaces;
  for (const Example& example : must(list())) workspaces[example.name] = workspace_of(example.name);
  for (const test::Case& fact : test::read_cases(test::source_path("tests/examples/facts.txt"))) {
    db::Database& database = workspaces.at(split(fact.title, ':').front())->unguarded_database();
    EXPECT_EQ(rows_of(database, fact.body), "[[true]]") << fact.where << ": " << fact.title;
  }
}

TEST(Examples, ValidateAtAnySize) {
  const test::Scratch scratch;
  for (const Example& example : must(list())) {
    expect_valid(example_mart(example.name));
    expect_valid(must(generate(example, scratch.path(example.name), {.size = 1, .seed = 0})));
  }
}

TEST(Examples, DependOnTheSeedAndNotOnThreads) {
  test::Scratch scratch;
  for (Example example : must(list())) {
    const std::string usual = digest_of(example_mart(example.name));
    EXPECT_NE(digest_of(example_mart(example.name, dialects::duckdb, 2)), usual) << example.name;
    example.scripts.insert(example.scripts.begin(), scratch.write("threads.sql", "SET threads = 1"));
    EXPECT_EQ(digest_of(must(generate(example, scratch.path(example.name), {.size = test::example_size}))), usual);
  }
}

std::string seen_by(tools::Workspace& workspace, const policy::Caller& caller, const std::string& sql) {
  const tools::QueryOutcome outcome = must(workspace.session(caller))->query(sql, {});
  EXPECT_TRUE(outcome.succeeded()) << tools::to_json(outcome, sql).dump();
  EXPECT_FALSE(outcome.result.rows.empty()) << sql;
  return Json::of(outcome.result.rows).dump();
}

// A filter that flowed through a key that may be null would lose orders.
TEST(Examples, RowFiltersKeepEveryOrderOfTheirs) {
  const std::string count = "SELECT count(*) FROM orders";
  const auto cafes = workspace_of("cafes"), shop = workspace_of("shop");
  EXPECT_EQ(seen_by(*cafes, {.role = "area_manager", .attributes = {{"region", "West"}}}, count),
            rows_of(cafes->unguarded_database(), count + " WHERE restaurant_id IN (7, 8)"));
  EXPECT_EQ(seen_by(*cafes, {.role = "server", .tenant = "3", .attributes = {{"employee", "35"}}}, count),
            rows_of(cafes->unguarded_database(), count + " WHERE employee_id = 35"));
  EXPECT_EQ(seen_by(*shop, {.role = "regional_manager", .attributes = {{"region", "Pacific"}}}, count),
            rows_of(shop->unguarded_database(), count + " JOIN customers c ON c.id = customer_id WHERE region_id = 5"));
}

std::vector<Dialect> servers() {
  std::vector<Dialect> dialects = test::engines();
  std::erase_if(dialects, [](Dialect one) { return one == dialects::duckdb || one == dialects::sqlite; });
  return dialects;
}

// Days are asked for in English, as each engine has its own way of cutting them in the tenant's zone.
TEST(ExampleEngines, GiveEachTenantTheSameAnswers) {
  const auto engine = english::make_engine();
  const auto answers = [&](tools::Workspace& workspace, const policy::Caller& caller) {
    const tools::Answer daily = engine->ask("sales and order count by day", must(workspace.session(caller)));
    EXPECT_FALSE(daily.result.rows.empty()) << daily.message;
    return Json::of(daily.result.rows).dump() +
           seen_by(
               workspace, caller,
               "SELECT name, vegetarian, season, (SELECT sum(hours) FROM shifts), (SELECT max(placed_at) FROM orders) "
               "FROM dishes ORDER BY id");
  };
  const auto local = workspace_of("cafes");
  for (const Dialect dialect : servers()) {
    const auto remote = workspace_of("cafes", dialect);
    for (int tenant = 1; tenant <= 8; ++tenant) {
      const policy::Caller caller{.tenant = cat(tenant)};
      EXPECT_EQ(answers(*remote, caller), answers(*local, caller)) << "tenant " << tenant;
    }
  }
}

// On PostgreSQL alone: it takes some two hundred queries, which is minutes on Trino.
TEST(ExamplesOnPostgres, RunEveryExpressionOfEachMart) {
  for (const Example& example : must(list())) expect_valid(example_mart(example.name, dialects::postgres));
}

TEST(ExampleEngines, DropATableOnlyWhenToldTo) {
  const Example shop = must(find("shop"));
  for (const Dialect dialect : servers()) {
    const test::Scratch scratch;
    const std::vector<Row> mine{{std::int64_t{7}}};
    const std::string location =
        test::make_database(dialect, {{"regions", {"n BIGINT"}, mine}, {"notes", {"n BIGINT"}, mine}});
    const auto database = must(loading::open_database({location}));

    const auto refused = generate(shop, scratch.path(), {.size = 10, .server = location});
    ASSERT_FALSE(refused);
    EXPECT_THAT(refused.error().message, HasSubstr("already has regions"));
    EXPECT_EQ(rows_of(*database, "SELECT n FROM regions"), "[[7]]");
    EXPECT_FALSE(database->run("SELECT 1 FROM orders", {}));
    EXPECT_FALSE(path_exists(scratch.path("mart.yaml")));

    must(generate(shop, scratch.path(), {.size = 10, .server = location, .replace = true}));
    EXPECT_EQ(rows_of(*database, "SELECT count(*), (SELECT max(n) FROM notes) FROM regions"), "[[5, 7]]");
  }
}

TEST(Examples, LeavePostgresAsItWasAfterAFailedLoad) {
  const test::Scratch scratch;
  const std::string location = test::make_database_from_script(
      dialects::postgres,
      "CREATE TABLE categories AS SELECT 7 AS n;\nCREATE TABLE regions (n int);\nCREATE VIEW mine AS TABLE regions;\n");
  EXPECT_FALSE(generate(must(find("shop")), scratch.path(), {.size = 10, .server = location, .replace = true}));
  EXPECT_EQ(rows_of(*must(loading::open_database({location})), "SELECT n FROM categories"), "[[7]]");
}

}  // namespace
}  // namespace martlet::examples
