// What every engine must do alike.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "db/fixture.h"
#include "dialects/list.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet::test {
namespace {

class Engines : public testing::TestWithParam<Dialect> {
 protected:
  // The table `numbers` has n from 0 to 999, and a word for each.
  static const std::string& location() {
    static std::map<std::string_view, std::string> made;
    std::string& location = made[name_of(GetParam())];
    if (!location.empty()) return location;
    TableData numbers{"numbers", {"n BIGINT", "word VARCHAR"}};
    for (std::int64_t n = 0; n < 1000; ++n) numbers.rows.push_back({n, cat("word ", n)});
    return location = make_database(GetParam(), {numbers});
  }

  static std::vector<Case> cases(const std::string& file) {
    auto cases = read_cases(source_path("tests/db/cases/" + file));
    std::erase_if(cases, [](const Case& one) {
      const std::string engines = one.title.substr(0, one.title.find(':'));
      return engines != "all" && !engines.contains(name_of(GetParam()));
    });
    EXPECT_FALSE(cases.empty());
    return cases;
  }

  void expect_intact() { EXPECT_EQ(rows_of(*database_, "SELECT count(*), max(n) FROM numbers"), "[[1000, 999]]"); }

  // With one connection, the query after a failure meets whatever the failure left.
  std::unique_ptr<db::Database> database_ = opened(location(), {.connections = 1});
};

TEST_P(Engines, ValuesArriveExactly) {
  for (const Case& one : cases("values.txt")) {
    EXPECT_EQ(rows_of(*database_, respelled(one.body, GetParam()), {.time_zone = "America/Denver"}),
              one.parts.at(0).second)
        << one.where;
  }
}

TEST_P(Engines, SchemasAreRead) {
  for (const Case& one : cases("schemas.txt")) {
    const auto database = opened(make_database_from_script(GetParam(), one.body + "\n"));
    auto lines = split(trim(outline(must(database->schema()))), '\n');
    std::ranges::sort(lines);
    EXPECT_EQ(join(lines, "\n"), one.parts.at(0).second) << one.where;
  }
}

TEST_P(Engines, WrittenRowsReadBack) {
  const std::string awkward = "it's \"a\",\r\n\\. é";
  const TableData table{"odd \"name\"",
                        {"id BIGINT", "the text VARCHAR", "amount DECIMAL(12, 2)", "ratio DOUBLE", "flag BOOLEAN",
                         "day DATE", "plain TIMESTAMP", "zoned TIMESTAMPTZ"},
                        {{std::int64_t{1}, awkward, "12.25", 0.1, true, "2026-01-02", "2026-01-02T03:04:05.000006",
                          "2026-01-02T03:04:05-07:00"},
                         {std::int64_t{2}, "", {}, {}, {}, {}, {}, {}}}};
  const auto database = opened(make_database(GetParam(), {table}));
  const ResultSet read =
      must(database->run(cat("SELECT * FROM ", GetParam().quote_name(table.name), " ORDER BY id"), {}));
  const Row typed{std::int64_t{1},
                  awkward,
                  Decimal{"12.25"},
                  0.1,
                  true,
                  *Date::parse("2026-01-02"),
                  *Timestamp::parse("2026-01-02T03:04:05.000006"),
                  *Timestamp::parse("2026-01-02T10:04:05Z")};
  const Row loose{
      std::int64_t{1},      awkward, 12.25, 0.1, std::int64_t{1}, "2026-01-02", "2026-01-02 03:04:05.000006",
      "2026-01-02 10:04:05"};
  EXPECT_TRUE(read.rows == std::vector<Row>({GetParam() == dialects::sqlite ? loose : typed, table.rows[1]}))
      << Json::of(read.rows).dump();
  EXPECT_EQ(read.columns.at(1), "the text");
}

TEST_P(Engines, AnEmptyResultHasItsColumnsAndRepeatedNamesStay) {
  const ResultSet result = must(database_->run("SELECT n AS a, word AS a FROM numbers WHERE n < 0", {}));
  EXPECT_THAT(result.columns, testing::ElementsAre("a", "a"));
  EXPECT_TRUE(result.rows.empty());
  EXPECT_FALSE(result.truncated);
}

TEST_P(Engines, DescribeGivesTypesWithoutRunning) {
  const auto columns =
      must(database_->describe(cat("SELECT word AS w, n FROM numbers, (", endless_query(GetParam()), ") t;")));
  EXPECT_EQ(outline({.tables = {{.columns = columns}}}), "(w text, n integer)\n");
  EXPECT_THAT(error_of(database_->describe("SELECT missing FROM numbers")).message, HasSubstr("missing"));
}

TEST_P(Engines, TruncationIsReportedOnlyWhenRowsAreLeft) {
  for (const std::size_t most : {0, 999, 1000}) {
    const ResultSet result = must(database_->run("SELECT n FROM numbers ORDER BY n", {.max_rows = most}));
    EXPECT_EQ(result.rows.size(), most);
    EXPECT_EQ(result.truncated, most < 1000);
  }
}

// Without the hint, which is a comment elsewhere, MySQL would write a billion rows to disk before it gave one.
constexpr std::string_view trillion_rows =
    "SELECT /*+ NO_BNL() */ a.word, b.n, c.n, d.n FROM numbers a, numbers b, numbers c, numbers d";

TEST_P(Engines, TheRowLimitStopsTheFetching) {
  const ResultSet result = must(database_->run(trillion_rows, {.max_rows = 5000}));
  EXPECT_EQ(result.rows.size(), 5000);
  EXPECT_TRUE(result.truncated);
  expect_intact();
}

TEST_P(Engines, TheByteLimitStopsTheFetching) {
  const Error error = error_of(database_->run(trillion_rows, {.max_bytes = 100'000}));
  EXPECT_EQ(error.kind, ErrorKind::limit);
  EXPECT_THAT(error.message, HasSubstr("100000 bytes"));
  expect_intact();
}

TEST_P(Engines, ADeadlineStopsAQuery) {
  const Error error = error_of(database_->run(endless_query(GetParam()), {.seconds = 0.25}));
  EXPECT_EQ(error.kind, ErrorKind::limit);
  EXPECT_THAT(error.message, HasSubstr("time limit of 0.25 s"));
  expect_intact();
}

TEST_P(Engines, CancellingStopsAQueryAndOneThatWaitsItsTurn) {
  expect_intact();
  std::atomic<bool> cancel = false;
  const auto run = [&] {
    EXPECT_EQ(error_of(database_->run(endless_query(GetParam()), {.cancel = &cancel})).kind, ErrorKind::cancelled);
  };
  {
    const std::jthread first(run), second(run);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    cancel = true;
  }
  expect_intact();
}

TEST_P(Engines, ErrorsEchoNeitherTheQueryNorOtherNames) {
  for (const char* sql : {"SELECT wrod FROM numbers WHERE 'private' <> ''", "SELECT 'private' FROM nubmers",
                          "SELECT t.wrod, 'private' FROM numbers t", "SELECT 'private', lowre('a')",
                          "SELECT 'private' FROM numbers WHERE )"}) {
    const Error error = error_of(database_->run(sql, {}));
    EXPECT_EQ(error.kind, ErrorKind::database);
    EXPECT_THAT(error.message, testing::ContainsRegex("wrod|nubmers|lowre|\\)"));
    EXPECT_THAT(error.message, Not(testing::ContainsRegex("private|word|numbers|lower|\n|^line"))) << sql;
  }
  expect_intact();
}

TEST_P(Engines, AnErrorLateInAResultFailsAllOfIt) {
  const std::string sql =
      respelled("SELECT abs(-9223372036854775807 - CAST(n = 999 AS INTEGER)) FROM numbers", GetParam());
  EXPECT_EQ(error_of(database_->run(sql, {})).kind, ErrorKind::database);
  expect_intact();
}

TEST_P(Engines, AnUnknownZoneIsRefused) {
  EXPECT_EQ(error_of(database_->run("SELECT 1", {.time_zone = "UTC'; --"})).kind, ErrorKind::bad_input);
}

TEST_P(Engines, WithNoGuardNothingCanBeChanged) {
  for (const char* sql : {"DELETE FROM numbers",
                          "INSERT INTO numbers VALUES (1000, 'x')",
                          "DROP TABLE numbers",
                          "CREATE TABLE more AS SELECT 1 AS n",
                          "CREATE TEMPORARY TABLE numbers (n INT)",
                          "SELECT 1 AS n INTO more",
                          "EXPLAIN ANALYZE DELETE FROM numbers",
                          "WITH gone AS (DELETE FROM numbers RETURNING n) SELECT * FROM gone",
                          "WITH one AS (SELECT 1) DELETE FROM numbers",
                          "SELECT 1; DELETE FROM numbers",
                          "SELECT 1; COMMIT; DELETE FROM numbers",
                          "SELECT 1; SELECT 2",
                          "SET TIME ZONE 'Asia/Tokyo'",
                          "SELECT 1; SET TIME ZONE 'Asia/Tokyo'",
                          "/* /* */ SELECT */ SET TIME ZONE 'Asia/Tokyo'",
                          "--\rSET TIME ZONE 'Asia/Tokyo' --\nSELECT 1",
                          "SET search_path = temp",
                          "/*! SET SESSION TRANSACTION READ WRITE -- */ SELECT 1",
                          "SELECT 1 INTO @kept",
                          "PRAGMA query_only = OFF",
                          "ATTACH ':memory:' AS more",
                          "BEGIN",
                          "COMMIT",
                          ""}) {
    EXPECT_FALSE(database_->run(sql, {})) << sql;
  }
  EXPECT_FALSE(database_->describe("SELECT 1; DELETE FROM numbers"));
  expect_intact();
  EXPECT_EQ(must(database_->schema()).tables.size(), 1);
}

TEST_P(Engines, ManyThreadsShareOneDatabaseWhileSomeQueriesRunAway) {
  const auto database = opened(location(), {.connections = 3});
  const int rounds = GetParam() == dialects::trino ? 2 : 20;
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&, thread] {
      if (thread % 4 == 0) {
        EXPECT_FALSE(database->run(endless_query(GetParam()), {.seconds = 0.1}));
      }
      for (int n = thread * 100; n < thread * 100 + rounds; ++n) {
        EXPECT_EQ(rows_of(*database, cat("SELECT word FROM numbers WHERE n = ", n)), cat("[[\"word ", n, "\"]]"));
      }
    });
  }
}

INSTANTIATE_TEST_SUITE_P(, Engines, testing::ValuesIn(engines()),
                         [](const auto& info) { return std::string(name_of(info.param)); });

}  // namespace
}  // namespace martlet::test
