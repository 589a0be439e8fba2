// A proxy's use of the library: it holds the database, and runs what it is given.
#include <gmock/gmock.h>

#include <martlet/martlet.hpp>
#include <thread>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/database.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "tools/described_mart.h"

namespace martlet {
namespace {

using test::must;
using testing::HasSubstr;

constexpr const char* shops = R"(martlet: 1
source: ${NOT_READ}
tables:
  sales: {key: id, tenant: shop, columns: {amount: {agg: sum, unit: currency}}}
  large: {sql: "SELECT id, shop FROM sales WHERE amount > 15", tenant: shop}
default_role: owner
roles: {owner: {}, clerk: {deny: [sales.amount], rows: {sales: "colour = :colour"}}}
)";

class Proxy {
 public:
  explicit Proxy(Dialect dialect)
      : database_(must(loading::open_database({test::make_database(
            dialect, {{"sales",
                       {"id BIGINT", "shop BIGINT", "colour VARCHAR", "amount BIGINT", "currency VARCHAR"},
                       {{"1", "1", "teal", "10", "USD"},
                        {"2", "1", "plum", "20", "USD"},
                        {"3", "2", "ochre", "40", "USD"},
                        {"4", "2", "ochre", "5", "EUR"}}}})}))),
        schema(must(tools::describe_source(must(mart::yaml::parse(shops, "mart.yaml")), *database_)).dump()) {}

  [[nodiscard]] std::string rows(const Decision& decision) const {
    if (!decision.approved()) return decision.message;
    return Json::of(must(database_->run(decision.sql, {.time_zone = decision.time_zone})).rows).dump();
  }

  [[nodiscard]] Mart::Run run() const {
    return [this](const std::string& request) {
      const ResultSet result = must(database_->run(must(Json::parse(request))["sql"].text(), {}));
      Json columns = Json::array();
      for (const std::string& name : result.columns) columns.push(Json::object({{"name", name}}));
      return Json::object({{"columns", columns}, {"rows", Json::of(result.rows)}}).dump();
    };
  }

 private:
  std::unique_ptr<db::Database> database_;

 public:
  std::string schema;
};

TEST(LibraryEngines, GivesSqlThatReadsTheCallersRowsAlone) {
  for (const Dialect dialect : test::engines()) {
    SCOPED_TRACE(name_of(dialect));
    const Proxy proxy(dialect);
    const Mart blind(shops, proxy.schema), seeing(shops, proxy.schema, proxy.run());
    const Caller owner{.tenant = "1"}, clerk{"clerk", "1", {{"colour", "teal"}}};
    EXPECT_EQ(proxy.rows(blind.check(owner, "SELECT count(*) FROM large")), "[[1]]");
    EXPECT_EQ(proxy.rows(blind.check(clerk, "SELECT id FROM sales")), "[[1]]");
    EXPECT_EQ(proxy.rows(blind.ask(owner, "How many sales are there?")), "[[2]]");
    EXPECT_FALSE(blind.ask(owner, "how many plum sales").approved());
    EXPECT_EQ(proxy.rows(blind.ask_form(owner, "count(sales)")), "[[2]]");
    EXPECT_EQ(proxy.rows(blind.ask_form(owner, R"x({"metrics": ["count(sales)"]})x")), "[[2]]");
    EXPECT_EQ(proxy.rows(seeing.ask(owner, "how many plum sales")), "[[1]]");
    EXPECT_FALSE(seeing.ask(owner, "how many ochre sales").approved());
    for (const Mart* mart : {&blind, &seeing}) {
      EXPECT_NE(proxy.rows(mart->ask({.tenant = "2"}, "total amount")), "[[45]]");  // of two currencies
      const Decision denied = mart->check(clerk, "SELECT amount FROM sales");
      EXPECT_EQ(denied.outcome, MARTLET_REFUSED);
      EXPECT_EQ(denied.sql, "");
      EXPECT_EQ(must(Json::parse(denied.json))["reason"].text(), "access_denied");
    }
  }
}

TEST(Library, ReportsEachFailure) {
  const Proxy proxy(dialects::sqlite);
  const auto opening = [](const std::string& mart, const std::string& schema) -> std::string {
    try {
      const Mart opened(mart, schema);
    } catch (const OpenError& error) {
      return error.what();
    }
    return "opened";
  };
  EXPECT_THAT(opening(replace_all(shops, "key: id", "key: idd"), proxy.schema), HasSubstr("mart.yaml:4"));
  EXPECT_THAT(opening(shops, "{"), HasSubstr("cannot read the schema"));
  EXPECT_THAT(opening(shops, "{}"), HasSubstr("PostgreSQL"));
  EXPECT_THAT(opening(shops, replace_all(proxy.schema, "\"tables\"", "\"tabels\"")), HasSubstr("did you mean"));
  EXPECT_EQ(martlet_open(nullptr, nullptr, nullptr, nullptr, nullptr), nullptr);

  const Mart mart(shops, proxy.schema, [](const std::string&) -> std::string { throw std::runtime_error("down"); });
  EXPECT_EQ(mart.check({}, "SELECT 1 FROM sales").outcome, MARTLET_REFUSED);
  EXPECT_EQ(mart.check({.role = "nobody"}, "SELECT 1").outcome, MARTLET_FAILED);
  EXPECT_EQ(mart.check({.tenant = std::string("1\0x", 3)}, "SELECT 1").outcome, MARTLET_FAILED);
  EXPECT_EQ(mart.check({.tenant = "1"}, std::string("SELECT 1\0; DROP TABLE sales", 27)).outcome, MARTLET_REFUSED);
  EXPECT_FALSE(mart.ask({.tenant = "1"}, "how many plum sales").approved());

  const Mart zoned(cat(shops, "timezone: {column: sales.colour}\n"), proxy.schema,
                   [](const std::string&) { return R"({"columns": [], "rows": [], "error": "boom"})"; });
  const Decision failed = zoned.check({.tenant = "1"}, "SELECT 1");
  EXPECT_EQ(failed.outcome, MARTLET_FAILED);
  EXPECT_THAT(failed.message, HasSubstr("boom"));
}

TEST(Library, OneMartServesManyThreads) {
  const Proxy proxy(dialects::sqlite);
  const Mart mart(shops, proxy.schema, proxy.run());
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, first = thread % 2 == 0] {
      for (int i = 0; i < 20; ++i)
        EXPECT_EQ(proxy.rows(mart.ask({.tenant = first ? "1" : "2"}, "highest id of sales")),
                  first ? "[[2]]" : "[[4]]");
    });
  }
}

}  // namespace
}  // namespace martlet
