// Names in tables that are too large to read whole, and what finding them reads.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "english/reader.h"
#include "english/values/values.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::english {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t many_sales = Values::medium_table + 1000;

// Notes each query on its way to the database.
class NotingDatabase final : public db::Database {
 public:
  explicit NotingDatabase(std::shared_ptr<db::Database> real) : real_(std::move(real)) {}
  [[nodiscard]] Dialect dialect() const override { return real_->dialect(); }
  Result<db::Schema> schema() override { return real_->schema(); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view sql) override { return real_->describe(sql); }
  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    queries.emplace_back(sql);
    return real_->run(sql, options);
  }

  std::vector<std::string> queries;

 private:
  std::shared_ptr<db::Database> real_;
};

std::string numbers_to(std::size_t last, Dialect dialect) {
  if (dialect != dialects::sqlite) return cat("generate_series(1, ", last, ") AS n(i)");
  return cat("(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ", last, ") SELECT i FROM n)");
}

// The last three sales have names that no other has.
std::string sales_script(Dialect dialect, std::size_t sales) {
  return cat("CREATE TABLE buyers (id INT, name TEXT);\nINSERT INTO buyers VALUES (0, 'Globex'), (1, 'Initech');\n",
             "CREATE TABLE sales (id INT, buyer_id INT, outlet TEXT, voucher TEXT, amount INT);\n",
             "INSERT INTO sales SELECT i, i % 2, CASE WHEN i = 9000 THEN 'KIOSKO' WHEN i % 1000 = 1 THEN 'Kiosko' ",
             "ELSE 'Bazar' END, 'Plain', 1 FROM ", numbers_to(sales, dialect), ";\n",
             "INSERT INTO sales VALUES (-1, 1, 'Acme', 'Plain', 7), (-2, 1, 'Bazar', 'Zorblat', 8), ",
             "(-3, 1, 'São Brás', 'Plain', 9);\n",
             dialect == dialects::duckdb ? "" : "CREATE INDEX by_voucher ON sales (voucher);\n");
}

class Sales {
 public:
  Sales(const std::string& source, bool with_buyers)
      : database_(std::make_shared<NotingDatabase>(test::must(loading::open_database({source})))) {
    const std::string mart =
        cat("martlet: 1\nsource: x\nmetrics: {takings: {table: sales, sql: sum(amount)}}\n",
            with_buyers ? "joins: [{from: sales.buyer_id, to: buyers.id}]\n" : "", "tables:\n  sales: {key: id}\n",
            with_buyers ? "  buyers: {key: id, label: name}\n" : "");
    workspace_ = test::must(loading::workspace_over(test::must(loading::load_mart_text(mart, "m.yaml", database_))));
  }

  // As a caller's first question.
  tools::Answer ask(std::string_view question) {
    database_->queries.clear();
    const auto session = test::must(workspace_->session({}));
    return Reader(*session).answer(question);
  }
  std::string figure(std::string_view question) {
    const tools::Answer answer = ask(question);
    return answer.result.rows.size() == 1 ? to_text(answer.result.rows[0].back()) : answer.message;
  }
  // How many of the last question's queries tested the outlet of every sale, for names.
  [[nodiscard]] std::ptrdiff_t scans() const {
    return std::ranges::count_if(database_->queries, [](const std::string& sql) {
      return sql.contains("DISTINCT") && sql.contains("(outlet") && !sql.contains("first_rows");
    });
  }

 private:
  std::shared_ptr<NotingDatabase> database_;
  std::shared_ptr<tools::Workspace> workspace_;
};

TEST(LargeTables, AreNotScannedForNamesOnARowStore) {
  for (const Dialect dialect : {dialects::sqlite, dialects::postgres}) {
    SCOPED_TRACE(name_of(dialect));
    const std::string source = test::make_database_from_script(dialect, sales_script(dialect, many_sales));
    Sales star(source, true);
    for (const auto& [question, figure] : {std::pair{"takings for Globex", many_sales / 2},
                                           {"takngs for Globex", many_sales / 2},
                                           {"takings for kiosko", many_sales / 1000 + 1},
                                           {"takings for zorblat", 8}}) {
      EXPECT_EQ(star.figure(question), cat(figure)) << question;
      EXPECT_EQ(star.scans(), 0) << question;
    }
    EXPECT_THAT(star.ask("takings for Acme").message, HasSubstr("sales could not be searched whole"));
    EXPECT_EQ(star.scans(), 0);
    EXPECT_EQ(star.figure("takings for outlet Acme"), "7");
    EXPECT_EQ(star.scans(), 1);
    EXPECT_EQ(Sales(source, false).figure("takings for Acme"), "7");
  }
}

TEST(LargeTables, AreSearchedWholeOnDuckdb) {
  const std::size_t sales = 6 * Values::medium_table;
  const std::string source = test::make_database_from_script(dialects::duckdb, sales_script(dialects::duckdb, sales));
  Sales star(source, true);
  EXPECT_EQ(star.figure("takings for Globex"), cat(sales / 2));
  EXPECT_EQ(star.scans(), 0);
  EXPECT_EQ(star.figure("takings for acme"), "7");
  EXPECT_EQ(star.figure("takings for kiosko"), cat(sales / 1000 + 1));
  Sales flat(source, false);
  EXPECT_EQ(flat.figure("takings for Acme"), "7");
  EXPECT_EQ(flat.figure("takings for Sao Bras"), "9");
}

TEST(LongListings, AreAnsweredWhenTheLikelyReadingsShowTheSameRows) {
  const std::string source = test::make_database_from_script(dialects::duckdb, R"(
    CREATE TABLE customers AS
      SELECT i AS id, 'Shop ' || i AS name, ['Leeds', 'York', 'Hull'][i % 3 + 1] AS city FROM range(9000) t(i);
    CREATE TABLE orders AS
      SELECT i AS id, i AS customer_id, DATE '2024-01-01' + (i % 730)::INT AS placed_on FROM range(9000) t(i);)");
  const auto workspace = test::must(loading::workspace_over(test::must(loading::load_mart_text(
      "martlet: 1\nsource: x\ntoday: 2026-01-15\njoins: [{from: orders.customer_id, to: customers.id}]\n"
      "tables: {customers: {key: id, label: name}, orders: {key: id, time: placed_on}}\n",
      "m.yaml", {.source = source}))));
  const auto session = test::must(workspace->session({}));
  const tools::Answer answer =
      Reader(*session).answer("Which customers in Hull have no orders since March? Return name and city.");
  ASSERT_TRUE(answer.result.truncated) << answer.message;
  EXPECT_EQ(to_text(answer.result.rows[0].back()), "Hull");
}

TEST(SmallerTables, AreReadWhole) {
  for (const std::size_t sales : {std::size_t{10'000}, Values::small_table / 2 + 1000}) {
    Sales star(test::make_database_from_script(dialects::sqlite, sales_script(dialects::sqlite, sales)), true);
    EXPECT_EQ(star.figure("takings for Sao Bras"), "9") << sales;
    EXPECT_EQ(star.figure("takings for Kiosko"), cat(sales / 1000 + 1)) << sales;
  }
}

TEST(Readers, LiveAndEndWithTheirSessions) {
  const std::string source = test::make_database_from_script(dialects::sqlite, sales_script(dialects::sqlite, 10));
  auto workspace = test::must(loading::workspace_over(
      test::must(loading::load_mart_text("martlet: 1\nsource: x\ntables: {sales: {}}", "m.yaml", {.source = source}))));
  const std::weak_ptr<tools::Session> session = test::must(workspace->session({}));
  const Reader* reader = reader_of(session.lock()).get();
  const std::size_t before = reader->bytes();
  const auto engine = make_engine();
  EXPECT_THAT(engine->ask("how many sales for Acme", session.lock()).result.rows, ElementsAre(Row{std::int64_t{1}}));
  EXPECT_EQ(reader_of(session.lock()).get(), reader);
  EXPECT_GT(reader->bytes(), before);
  workspace.reset();
  EXPECT_TRUE(session.expired());
}

}  // namespace
}  // namespace martlet::english
