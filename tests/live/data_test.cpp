// Data and schemas that change under a mart that stays open.
#include <filesystem>

#include "db/drivers/writer.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "live/followed.h"
#include "support/respelling.h"

namespace martlet::test {
namespace {

using Data = Followed;

TEST_F(Data, AChangedFileAndPartsThatComeAndGoAreReadByTheNextRequest) {
  folder_.write("data/sales/a.csv", "id,amount\n1,10\n");
  follow("data", "tables:\n  sales:\n");
  const std::string sum = "SELECT sum(amount) FROM sales";
  EXPECT_EQ(query(sum), "[[10]]");
  overwrite(folder_.path("data/sales/a.csv"), "id,amount\n1,20\n");
  EXPECT_EQ(query(sum), "[[20]]");
  folder_.write("data/sales/b.csv", "id,amount\n2,5\n");
  EXPECT_EQ(query(sum), "[[25]]");
  std::filesystem::remove(folder_.path("data/sales/a.csv"));
  EXPECT_EQ(query(sum), "[[5]]");
  EXPECT_EQ(mart_->current(), mart_->current());
}

TEST_F(Data, WhatWasLearntOfTheOldDataGoesWithIt) {
  folder_.write("sales.csv", "id,town,zone,amount\n1,Avon,Asia/Tokyo,10\n");
  follow("sales.csv",
         "timezone: {column: sales.zone}\ntables:\n  sales:\nmetrics:\n  takings: {table: sales, sql: sum(amount)}\n");
  EXPECT_EQ(ask("takings in Avon").outcome, tools::Outcome::answered);
  EXPECT_EQ(session()->time_zone(), "Asia/Tokyo");
  folder_.write("sales.csv", "id,town,zone,amount\n1,Brill,Europe/Oslo,30\n");
  EXPECT_EQ(Json::of(ask("takings in Brill").result.rows).dump(), "[[30]]");
  EXPECT_NE(ask("takings in Avon").outcome, tools::Outcome::answered);
  EXPECT_EQ(session()->time_zone(), "Europe/Oslo");
}

TEST_F(Data, AFileThatWillNotLoadFailsQueriesUntilItIsMended) {
  folder_.write("sales.csv", "id,amount\n1,10\n");
  follow("sales.csv", "tables:\n  sales:\n");
  folder_.write("sales.csv", "id,amount\n1,10\n2,3,4\n");
  const std::string failure = query("SELECT sum(amount) FROM sales");
  EXPECT_THAT(failure, AllOf(HasSubstr("cannot be loaded"), Not(HasSubstr("sales.csv"))));
  EXPECT_THAT(said(), HasSubstr(cat(live::log_id_in(failure), ": ", folder_.path("sales.csv"), ":3")));
  std::filesystem::remove(folder_.path("sales.csv"));
  EXPECT_THAT(query("SELECT sum(amount) FROM sales"), HasSubstr("cannot be loaded"));
  folder_.write("sales.csv", "id,amount\n1,7\n");
  EXPECT_EQ(query("SELECT sum(amount) FROM sales"), "[[7]]");
}

TEST_F(Data, ASqliteFileCopiedOverTheServedOneGivesNoTenantAnothersRows) {
  const auto build = [](int shift) {
    return must(read_file(make_database_from_script(
        dialects::sqlite,
        cat("CREATE TABLE t (id INTEGER PRIMARY KEY, org INTEGER, note TEXT);\n"
            "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 2000) INSERT INTO t SELECT i, 1 "
            "+ (i + ",
            shift, ") % 2, 'of ' || (1 + (i + ", shift, ") % 2) FROM r;\nCREATE INDEX by_org ON t (org);\n"))));
  };
  follow(folder_.write("t.sqlite", build(0)), "tables:\n  t: {tenant: org}\n");
  const auto begun = session({.tenant = "1"});
  EXPECT_EQ(outcome_of(*begun, "SELECT count(*) FROM t"), "[[1000]]");
  overwrite(folder_.path("t.sqlite"), build(1));
  const std::string sql = "SELECT note, count(*) FROM t GROUP BY 1";
  EXPECT_EQ(outcome_of(*begun, sql), R"([["of 1", 1000]])");
  EXPECT_EQ(query(sql, {.tenant = "1"}), R"([["of 1", 1000]])");
}

TEST_F(Data, ACallerWhoseAttributeMatchesNothingHasNoData) {
  folder_.write("sales.csv", "region,amount\n1,0\n");
  follow("sales.csv", "tables:\n  sales:\nroles:\n  rep: {rows: {sales: \"region = :region\"}}\n");
  EXPECT_EQ(ask("total amount", {"rep", {}, {{"region", "1"}}}).outcome, tools::Outcome::answered);
  EXPECT_EQ(ask("total amount", {"rep", {}, {{"region", "north"}}}).reason, "no_data");
}

TEST_F(Data, ALinkThatIsPointedAtAnotherFileIsFollowed) {
  for (const Dialect dialect : {dialects::duckdb, dialects::sqlite}) {
    const auto point_at = [&](std::int64_t n) {
      std::filesystem::create_symlink(make_database(dialect, {{"t", {"n BIGINT"}, {{n}}}}), folder_.path("next"));
      std::filesystem::rename(folder_.path("next"), folder_.path("current"));
    };
    point_at(1);
    follow("current", "tables:\n  t:\n");
    EXPECT_EQ(query("SELECT n FROM t"), "[[1]]");
    point_at(2);
    EXPECT_EQ(query("SELECT n FROM t"), "[[2]]");
  }
}

// Each engine's tables are replaced as a nightly job would do it.
class ChangingEngines : public Followed, public testing::WithParamInterface<Dialect> {
 protected:
  void start(const TableData& table, const std::string& body) {
    location_ = make_database(GetParam(), {table});
    follow(location_, body);
  }

  void replace_with(const TableData& table) {
    if (!db::is_url(location_)) return overwrite(location_, must(read_file(make_database(GetParam(), {table}))));
    const auto writer = must(db::open_writer(location_));
    must(writer->execute("DROP TABLE " + table.name));
    db::NewTable shape{table.name};
    for (const std::string& column : table.columns)
      shape.columns.push_back({split(column, ' ')[0], split(column, ' ')[1]});
    must(writer->create(shape));
    must(writer->insert(shape, table.rows));
  }

  const TableData staff_{"staff", {"id BIGINT", "town VARCHAR", "pay BIGINT"}, {{1, "Avon", 98765}}};
  std::string location_;
};

TEST_P(ChangingEngines, ANewColumnNeverPassesAllow) {
  start(staff_, "tables:\n  staff:\nroles:\n  clerk: {allow: [staff.id, staff.town, staff.pay]}\n");
  const auto begun = session({"clerk"});
  replace_with({"staff", {"id BIGINT", "town VARCHAR", "pay BIGINT", "pin VARCHAR"}, {{1, "Brill", 5, "secret"}}});
  EXPECT_EQ(outcome_of(*begun, "SELECT * FROM staff"), R"([[1, "Brill", 5]])");
  EXPECT_EQ(query("SELECT * FROM staff", {"clerk"}), R"([[1, "Brill", 5]])");
  EXPECT_THAT(query("SELECT pin FROM staff", {"clerk"}), testing::AnyOf("access_denied", "unknown_column"));
}

TEST_P(ChangingEngines, ADroppedColumnFailsOnlyWhatNamesIt) {
  start(staff_, R"(tables:
  staff: {columns: {town: {synonyms: [place]}}}
metrics:
  payroll: {table: staff, sql: sum(pay)}
  towns: {table: staff, sql: count(DISTINCT town)}
roles:
  clerk: {deny: [staff.pay]}
  local: {rows: {staff: "\"town\" <> 'Avon'"}}
  boss: {}
)");
  const auto begun = session({"clerk"});
  replace_with({"staff", {"id BIGINT", "pay BIGINT"}, {{2, 7}}});
  EXPECT_EQ(outcome_of(*begun, "SELECT id FROM staff"), "[[2]]");
  EXPECT_EQ(query("SELECT * FROM staff", {"clerk"}), "[[2]]");
  EXPECT_EQ(query("SELECT town FROM staff", {"boss"}), "unknown_column");
  EXPECT_EQ(query("SELECT id FROM staff", {"local"}), "access_denied");
  EXPECT_EQ(Json::of(ask("payroll", {"boss"}).result.rows).dump(), "[[7]]");
  EXPECT_THAT(said(), HasSubstr("unknown column \"town\""));
}

TEST_P(ChangingEngines, ATableThatLosesItsTenantColumnIsClosedWithAllThatRestsOnIt) {
  start({"staff", {"id BIGINT", "org BIGINT", "boss BIGINT"}, {{1, 1, 1}, {2, 2, 98765}}}, R"(tables:
  staff: {key: id, tenant: org}
  copy: {sql: "SELECT * FROM staff", tenant: org}
  highest: {sql: "SELECT max(boss) AS boss FROM staff", tenant: shared}
  reports: {sql: "SELECT 2 AS staff_id, 98765 AS boss", tenant: {via: staff}}
  constants: {sql: "SELECT 7 AS n", tenant: shared}
joins: [{from: reports.staff_id, to: staff.id}]
)");
  replace_with({"staff", {"id BIGINT", "org_id BIGINT", "boss BIGINT"}, {{1, 1, 1}, {2, 2, 98765}}});
  for (const char* table : {"staff", "copy", "highest", "reports"}) {
    EXPECT_EQ(query(cat("SELECT (SELECT count(*) FROM ", table, ") FROM (SELECT 1 AS org) AS staff"), {.tenant = "1"}),
              "access_denied")
        << table;
  }
  EXPECT_EQ(query("SELECT n FROM constants", {.tenant = "1"}), "[[7]]");
}

TEST_P(ChangingEngines, AFilterDoesNotFlowAlongAJoinThatLostItsKey) {
  start(staff_, R"(tables:
  staff:
  towns: {sql: "SELECT 'Brill' AS name", key: name}
joins: [{from: staff.town, to: towns.name}]
roles:
  local: {rows: {towns: "name = 'Brill'"}}
)");
  replace_with({"staff", {"id BIGINT", "pay BIGINT"}, {{2, 7}}});
  EXPECT_EQ(query("SELECT (SELECT max(pay) FROM staff) FROM (SELECT 'Brill' AS town) AS staff", {"local"}),
            "access_denied");
}

TEST_P(ChangingEngines, ADerivedTablesStarOutlivesADroppedColumn) {
  start(staff_,
        "tables:\n  staff: {columns: {town: {synonyms: [place]}}}\n  copy: {sql: 'SELECT *, 5 AS n FROM staff'}\n"
        "roles:\n  clerk: {deny: [staff.pay]}\n");
  replace_with({"staff", {"id BIGINT", "pay BIGINT"}, {{2, 7}}});
  EXPECT_EQ(query("SELECT * FROM copy", {"clerk"}), "[[2, 5]]");
}

TEST_P(ChangingEngines, ADeniedColumnThatIsRenamedStaysOutOfSight) {
  start(staff_, "tables:\n  staff:\nroles:\n  clerk: {deny: [staff.pay]}\n");
  replace_with({"staff", {"id BIGINT", "town VARCHAR", "salary BIGINT"}, staff_.rows});
  EXPECT_EQ(query("SELECT * FROM staff", {"clerk"}), R"([[1, "Avon"]])");
  EXPECT_EQ(query("SELECT salary FROM staff", {"clerk"}), "unknown_column");
}

TEST_P(ChangingEngines, ATenantThatCannotBeIsAnErrorAndOneWithoutRowsHasNoData) {
  start({"sales", {"org BIGINT", "amount BIGINT"}, {{1, 0}}},
        "tables:\n  sales: {tenant: org}\nmetrics:\n  takings: {table: sales, sql: sum(amount), format: money}\n");
  for (const char* id : {"01", "1.5", "", " "})
    EXPECT_FALSE(mart_->current()->workspace->session({.tenant = id})) << id;
  EXPECT_EQ(Json::of(ask("takings", {.tenant = "1"}).result.rows).dump(), "[[0]]");
  const tools::Answer answer = ask("takings", {.tenant = "2"});
  EXPECT_EQ(answer.reason, "no_data");
  EXPECT_EQ(answer.message, "There is no data for tenant \"2\".");
  EXPECT_THAT(answer.result.rows, testing::IsEmpty());
  EXPECT_EQ(session({.tenant = "2"})->query("SELECT count(*) FROM sales", {}).verdict.findings.at(0).code, "no_data");
  replace_with({"sales", {"org BIGINT", "amount BIGINT"}, {{2, 0}}});
  EXPECT_EQ(ask("takings", {.tenant = "2"}).outcome, tools::Outcome::answered);
}

TEST_P(ChangingEngines, AnOrdinaryProductOfDecimalsDoesNotOverflow) {
  start({"lines",
         {"price DECIMAL(18,6)", "rate DECIMAL(18,6)", "part DECIMAL(38,20)"},
         {{"2500000.5", "150.25", "19.5"}}},
        "tables:\n  lines:\n");
  const auto figure = [&](const std::string& sql) {
    const tools::QueryOutcome outcome = session()->query(test::respelled(sql, GetParam()), {});
    return outcome.error ? outcome.error->message : to_decimal(outcome.result.rows.at(0).at(0))->trimmed().text;
  };
  EXPECT_EQ(figure("SELECT sum(price * rate) FROM lines"), "375625075.125");
  EXPECT_EQ(figure("SELECT p * r FROM (SELECT price + 1 AS p, rate AS r FROM lines) l"), "375625225.375");
  EXPECT_EQ(figure("SELECT sum(part * part * part) FROM lines"), "7414.875");
}

TEST_P(ChangingEngines, AResultCountsForWhatItTakesInAReply) {
  if (GetParam() == dialects::trino)
    GTEST_SKIP() << "Trino takes no statement as long as the one that would load this row";
  start({"notes", {"plain VARCHAR", "odd VARCHAR"}, {{std::string(200'000, 'x'), std::string(200'000, '\1')}}},
        "limits: {result_mb: 1}\ntables:\n  notes:\n");
  EXPECT_EQ(query("SELECT plain FROM notes").size(), 200'006);
  EXPECT_THAT(query("SELECT odd FROM notes").substr(0, 100), HasSubstr("larger than its limit"));
}

INSTANTIATE_TEST_SUITE_P(, ChangingEngines, testing::ValuesIn(engines()),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST_F(Data, AViewThatIsRunOnTheCallersRowsOutlivesADroppedColumn) {
  const auto with_view = [](std::string_view columns) {
    return make_database_from_script(
        dialects::sqlite, cat("CREATE TABLE o (org INTEGER, n INTEGER);\nINSERT INTO o VALUES (1, 5), (2, 90);\n",
                              "CREATE VIEW sums AS SELECT ", columns, " FROM o;\n"));
  };
  const std::string file = with_view("max(n) AS top, sum(n) AS total");
  follow(file, "tables:\n  o: {tenant: org}\n  sums: {tenant: shared, columns: {top: {agg: none}}}\n");
  overwrite(file, must(read_file(with_view("sum(n) AS total"))));
  EXPECT_EQ(query("SELECT * FROM sums", {.tenant = "1"}), "[[5]]");
}

TEST_F(Data, ProductsOfCastsAndOfUnionsDoNotOverflow) {
  follow(make_database_from_script(dialects::duckdb,
                                   "CREATE TABLE o (a DECIMAL(18,2));\nINSERT INTO o VALUES (300000000.50);\n"),
         "tables:\n  o:\n");
  for (const char* sql :
       {"SELECT CAST(a AS DECIMAL(18,2)) * a::numeric(18, 2) FROM o", "SELECT (a*a)::decimal(20,2) * 1 FROM o",
        "SELECT DISTINCT x*x FROM (SELECT a AS x FROM o UNION ALL SELECT a FROM o)"})
    EXPECT_THAT(query(sql), HasSubstr("90000000300000000.25")) << sql;
}

TEST_F(Data, FactorsThatMustBeRoundedAreSaidToBeAndKeepTheirColumnsName) {
  folder_.write("o.csv", "org,a\n1,19.99\n2,0.00012345678901234567\n");
  follow("o.csv", "tables:\n  o: {tenant: org}\n");
  const tools::QueryOutcome outcome = session({.tenant = "1"})->query("SELECT sum(a*a) FROM o", {});
  ASSERT_TRUE(outcome.succeeded());
  EXPECT_EQ(to_decimal(outcome.result.rows[0][0])->trimmed().text, "399.6001");
  EXPECT_EQ(outcome.result.columns[0], "sum((a * a))");
  EXPECT_EQ(outcome.verdict.findings.at(0).code, "rounded_factors");
}

}  // namespace
}  // namespace martlet::test
