// Ways in which one engine or another has been seen to give away what a scope hides.
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "tools/session.h"

namespace martlet {
namespace {

using test::must;

// The rows as JSON, the reason for a refusal, or the error.
std::string seen(const std::string& location, std::string_view mart, const policy::Caller& caller,
                 std::string_view sql) {
  const auto loaded = must(loading::load_mart_text(cat("martlet: 1\nsource: ", location, '\n', mart), "mart.yaml"));
  const auto outcome = must(must(loading::workspace_over(loaded))->session(caller))->query(sql, {});
  if (outcome.verdict.refusal) return std::string(name_of(outcome.verdict.refusal->reason));
  return outcome.error ? outcome.error->message : Json::of(outcome.result.rows).dump();
}

const std::string& duckdb() {
  static const std::string location = test::make_database_from_script(dialects::duckdb, R"sql(
CREATE TABLE pay (id INTEGER, org INTEGER, firm UUID, salary INTEGER, day DATE, phone VARCHAR);
INSERT INTO pay VALUES (1, 1, '00000000-0000-0000-0000-000000000001', 100, '1970-01-01', '555'), (2, 2, NULL, 98765, '9999-12-31', '556');
CREATE TABLE stamps (id INTEGER, pay_id INTEGER, made TIMESTAMP);
INSERT INTO stamps VALUES (1, 2, '7777-01-01'), (2, 1, '2020-01-01');
)sql");
  return location;
}

TEST(Leaks, DuckdbQuotesNoStatistics) {
  const auto as_tenant = [](const char* sql) {
    return seen(
        duckdb(),
        "tables: {pay: {tenant: org}, stamps: {tenant: {via: pay}}}\njoins: [{from: stamps.pay_id, to: pay.id}]",
        {.tenant = "1"}, sql);
  };
  EXPECT_EQ(as_tenant("SELECT epoch_ns(day) FROM pay"), "[[0]]");
  EXPECT_EQ(as_tenant("SELECT epoch_ns(make_date(salary + 10000)) > 0 FROM pay WHERE length(phone) > 0"), "[[true]]");
  EXPECT_EQ(as_tenant("SELECT count(*) FROM stamps WHERE id = 1 AND made > TIMESTAMP_NS '2019-01-01'"), "[[0]]");
}

TEST(Leaks, AWholeRowNeedsApprovalUnderAnyName) {
  const auto as_role = [](const char* sql) {
    return seen(duckdb(), "tables: {pay: {}}\nroles: {it: {approve: [pay.phone]}}", {.role = "it"}, sql);
  };
  for (const char* sql : {"SELECT 1 AS c, c FROM pay c", "SELECT (SELECT c FROM pay c LIMIT 1) FROM (SELECT 1 AS c)",
                          "SELECT list_transform([1], lambda c: c.phone) FROM pay c",
                          "SELECT 1 AS c FROM pay c WHERE c::TEXT LIKE '%555%'"}) {
    EXPECT_EQ(as_role(sql), "approval_required") << sql;
  }
  EXPECT_EQ(as_role("SELECT count(*) AS pay FROM pay ORDER BY pay"), "[[2]]");
}

TEST(Leaks, ADeniedColumnChoosesNoRowsOfADerivedTable) {
  for (const char* inner : {"SELECT id, salary FROM pay EXCEPT SELECT id, 100 FROM pay",
                            "SELECT DISTINCT id, salary FROM pay", "SELECT salary, id FROM pay ORDER BY ALL LIMIT 1"}) {
    const std::string mart =
        cat("tables: {pay: {}, some: {sql: \"SELECT id FROM (", inner, ")\"}}\nroles: {it: {deny: [pay.salary]}}");
    EXPECT_EQ(seen(duckdb(), mart, {.role = "it"}, "SELECT * FROM \"some\""), "access_denied") << inner;
  }
}

TEST(Leaks, ATenantIsSpelledOneWay) {
  const auto count = [](const char* tenant) {
    return seen(duckdb(), "tables: {pay: {tenant: firm}}", {.tenant = tenant}, "SELECT count(*) FROM pay");
  };
  EXPECT_EQ(count("00000000-0000-0000-0000-000000000001"), "[[1]]");
  EXPECT_THROW(count("{00000000-0000-0000-0000-000000000001}"), std::runtime_error);
  const std::string untyped = test::make_database_from_script(
      dialects::sqlite, "CREATE TABLE t (org);\nINSERT INTO t VALUES (7), ('7'), ('07');\n");
  EXPECT_EQ(seen(untyped, "tables: {t: {tenant: org}}", {.tenant = "7"}, "SELECT count(*) FROM t"), "[[2]]");
}

}  // namespace
}  // namespace martlet
