// Guarantee 5 between tenants: what `martlet grants` prints holds with the guard out of the way.
#include "policy/grants.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "guard/tenants.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet {
namespace {

using test::must;
using test::sorted_rows;

class Grants : public testing::Test {
 protected:
  static const std::string& location() {
    static const std::string made = test::make_database(dialects::postgres, test::tenants_tables());
    return made;
  }
  static std::string as_user(std::string_view user) {
    return replace_all(location(), "//martlet@", cat("//", user, '@'));
  }

  static mart::Loaded load(const std::string& source) {
    return must(loading::load_mart_text(cat(test::tenants_mart(), "source: ", Json(source).dump(), '\n'), "mart.yaml"));
  }

  static test::Ran psql(const std::string& source, const std::string& script) {
    return test::run_program({test::toolchain_path("test/bin/psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", source}, script);
  }

  static void apply(const policy::Caller& caller) {
    const auto ran = psql(location(), must(policy::grants_script(load(location()).mart, caller)));
    ASSERT_EQ(ran.status, 0) << ran.err;
  }

  // The rows, or the error, of SQL sent straight to the database.
  static std::string unguarded(std::string_view user, const std::string& sql) {
    const auto result = must(loading::open_database({as_user(user)}))->run(sql, {});
    return result ? Json::of(result->rows).dump() : result.error().message;
  }
};

TEST_F(Grants, ShowEachRoleItsOwnCopy) {
  apply({});
  apply({});  // it can be run again
  for (const std::string& role : test::tenant_roles) {
    const std::string tag = policy::caller_tag({role, "2", {{"region", "north"}}});
    const auto database = must(loading::open_database({as_user("martlet_tenants_" + role)}));
    for (const char* table : {"shops", "people", "items", "orders", "lines", "days"}) {
      const std::string sql = cat("SELECT id FROM ", table);
      const auto expected = must(test::Tenants::on(dialects::sqlite).copy_for(role).run(sql, {}));
      EXPECT_EQ(sorted_rows(must(database->run(tag + sql, {}))), sorted_rows(expected)) << role << ' ' << table;
    }
  }
  EXPECT_EQ(unguarded("martlet_tenants_auditor", "SELECT count(*) FROM lines"), "[[90]]");
  EXPECT_EQ(unguarded("martlet", "SELECT count(*) FROM lines"), "[[90]]");
}

TEST_F(Grants, HoldAgainstTheCallersOwnSql) {
  apply({});
  const std::string tag = policy::caller_tag({.tenant = "2"});
  const auto clerk = [&](const std::string& sql) { return unguarded("martlet_tenants_clerk", sql); };
  EXPECT_EQ(clerk("SELECT count(*) FROM orders"), "[[0]]");
  EXPECT_EQ(clerk(tag + "SELECT DISTINCT (SELECT max(shop_id) FROM orders WHERE s IS NOT NULL) FROM "
                        "set_config('martlet.tenant', '3', true) AS s"),
            "[[2]]");
  EXPECT_EQ(clerk(tag + "SELECT count(*) FROM lines WHERE code::int > 99"), "[[0]]");
  for (const char* sql :
       {"SELECT cost FROM items", "SELECT email FROM people", "SELECT token FROM people", "SELECT 1 FROM wages"}) {
    EXPECT_TRUE(clerk(tag + sql).contains("permission denied")) << sql;
  }
  EXPECT_TRUE(psql(as_user("martlet_tenants_clerk"), "SET default_transaction_read_only = off; DELETE FROM days;")
                  .err.contains("permission denied"));
  EXPECT_EQ(
      psql(as_user("martlet_tenants_clerk"), "SET martlet.tenant = '1'; SELECT DISTINCT shop_id FROM orders;").out,
      "1\n");
}

TEST_F(Grants, FixATenantThatIsNamed) {
  apply({.role = "owner", .tenant = "2"});
  EXPECT_EQ(
      unguarded("martlet_tenants_owner_2", policy::caller_tag({.tenant = "1"}) + "SELECT DISTINCT shop_id FROM orders"),
      "[[2]]");
}

TEST_F(Grants, LetMartletWorkThroughTheRole) {
  apply({});
  const std::string sql =
      "SELECT p.*, i.*, CAST(o.placed AS DATE) FROM lines l JOIN orders o ON o.id = l.order_id "
      "JOIN items i ON i.id = l.item_id LEFT JOIN people p ON p.id = o.person_id";
  for (const std::string& role : test::tenant_roles) {
    const auto workspace = must(loading::workspace_over(load(as_user("martlet_tenants_" + role))));
    const auto outcome = must(workspace->session({role, "2", {{"region", "north"}}}))->query(sql, {});
    ASSERT_TRUE(outcome.succeeded()) << tools::to_json(outcome, sql).dump();
    EXPECT_EQ(sorted_rows(outcome.result),
              sorted_rows(test::Tenants::on(dialects::postgres).session(role)->query(sql, {}).result));
    EXPECT_FALSE(outcome.result.rows.empty());
  }
}

// Scopes that read what the role may not: a filter on a denied column, a subquery, a view and a derived table.
class GrantsOfViews : public Grants {
 protected:
  static const std::string& source() {
    static const std::string made = test::make_database_from_script(dialects::postgres, R"sql(
CREATE TABLE sales (org int, region text, item text, cost int, zone text);
INSERT INTO sales VALUES (1, 'north', 'tea', 98765, 'Asia/Tokyo'), (1, 'south', 'jam', 5, 'Asia/Tokyo'), (2, 'north', 'ham', 7, 'UTC');
CREATE TABLE members (org int, login text, region text);
INSERT INTO members VALUES (1, 'ann', 'north'), (2, 'ann', 'south');
CREATE TABLE stock (org int, n int);
INSERT INTO stock VALUES (1, 3), (2, 400);
CREATE VIEW items AS SELECT item, cost FROM sales;
)sql");
    return made;
  }
  static mart::Loaded load_as(std::string_view user, std::string_view more_denied = "") {
    return must(loading::load_mart_text(cat("martlet: 1\nname: v\nsource: ", as(user), R"yaml(
timezone: {column: sales.zone}
tables:
  sales: {tenant: org}
  members: {tenant: org}
  items: {tenant: shared}
  costs: {sql: "SELECT org, count(*) AS n, sum(cost) AS total FROM sales GROUP BY 1", tenant: org}
  stocks: {sql: "SELECT org, sum(n) AS n FROM stock GROUP BY 1", tenant: org}
roles:
  clerk:
    rows: {sales: "region IN (SELECT region FROM members WHERE login = :login)"}
    deny: [members, sales.org, sales.region, sales.cost, sales.zone)yaml",
                                            more_denied, "]\n"),
                                        "mart.yaml"));
  }
  static std::string as(std::string_view user) { return replace_all(source(), "//martlet@", cat("//", user, '@')); }
  static void grant(const policy::Caller& caller) {
    const auto ran = psql(source(), must(policy::grants_script(load_as("martlet").mart, caller)));
    ASSERT_EQ(ran.status, 0) << ran.err;
  }
  static std::string through(const mart::Loaded& loaded, const std::string& tenant, const std::string& sql) {
    const auto outcome =
        must(must(loading::workspace_over(loaded))->session({"clerk", tenant, {{"login", "ann"}}}))->query(sql, {});
    return outcome.succeeded() ? Json::of(outcome.result.rows).dump() : tools::to_json(outcome, sql).dump();
  }
};

TEST_F(GrantsOfViews, GiveNoDeniedColumnAndNoTableWithoutAPolicy) {
  grant({"clerk", "1", {{"login", "ann"}}});
  const std::string role = "martlet_v_clerk_1_login_ann";
  for (const char* sql :
       {"SELECT cost FROM sales", "SELECT region FROM sales", "SELECT org FROM sales", "SELECT zone FROM sales",
        "SELECT 1 FROM members", "SELECT 1 FROM stock", "SELECT 1 FROM items"}) {
    EXPECT_TRUE(psql(as(role), sql).err.contains("permission denied")) << sql;
  }
  EXPECT_TRUE(psql(as(role), cat("SELECT * FROM ", role, "_keys.keys_1")).err.contains("permission denied"));
  EXPECT_EQ(psql(as(role), "SELECT item FROM sales").out, "tea\n");
  EXPECT_EQ(psql(as(role), cat("SELECT * FROM ", role, "_views.items, ", role, "_views.stocks")).out, "tea|1|3\n");
  EXPECT_EQ(through(load_as(role), "1", "SELECT * FROM items"), R"([["tea"]])");
  EXPECT_EQ(through(load_as(role), "2", "SELECT * FROM items"), "[]");
}

TEST_F(GrantsOfViews, ServeMartletUntilTheMartChanges) {
  grant({});
  const mart::Loaded loaded = load_as("martlet_v_clerk");
  EXPECT_EQ(through(loaded, "1", "SELECT * FROM sales, items, stocks"), R"([["tea", "tea", 1, 3]])");
  EXPECT_EQ(through(loaded, "2", "SELECT n, (SELECT count(*) FROM sales) FROM stocks"), "[[400, 0]]");
  EXPECT_EQ(through(loaded, "1", "SELECT extract(timezone_hour FROM now())::int"), "[[9]]");
  EXPECT_TRUE(
      through(load_as("martlet_v_clerk", ", stocks.org"), "1", "SELECT * FROM stocks").contains("permission denied"));
}

// The same server, with primary keys and indexes.
TEST(GuardOnPostgres, KeepsKeysWorkingThroughAScope) {
  const std::string location = test::make_database_from_script(dialects::postgres, R"sql(
CREATE TABLE people (id int PRIMARY KEY, shop_id int, name text, extra json);
INSERT INTO people SELECT i, i % 2, i::text, '{}' FROM generate_series(1, 50000) AS i;
ANALYZE people;
)sql");
  const auto workspace = must(loading::workspace_over(must(loading::load_mart_text(
      cat("martlet: 1\ntables: {people: {tenant: shop_id}}\nsource: ", Json(location).dump()), "mart.yaml"))));
  const auto session = must(workspace->session({.tenant = "1"}));
  const auto grouped =
      session->query("SELECT p.name, count(p.extra) FROM people p WHERE id < 4 GROUP BY p.id ORDER BY 1", {});
  EXPECT_EQ(Json::of(grouped.result.rows).dump(), R"([["1", 1], ["3", 1]])");

  EXPECT_TRUE(session->query("SELECT name FROM people WHERE id < 4 GROUP BY id, ROLLUP (shop_id)", {}).succeeded());

  const auto lookup = session->check("SELECT name FROM people WHERE id = 7 AND name::int > 0", {});
  const std::string plan =
      Json::of(must(workspace->unguarded_database().run("EXPLAIN " + lookup.approved->text(), {})).rows).dump();
  EXPECT_TRUE(lookup.approved->text().contains("OFFSET 0") && plan.contains("Index Scan using people_pkey")) << plan;
}

}  // namespace
}  // namespace martlet
