// Entities that are drawn from a flat table: their rows, who may see them, and what validate and SQL are told.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/json.h"
#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "profile/validation/validate.h"
#include "support.h"
#include "support/engines.h"
#include "support/respelling.h"
#include "tools/session.h"

namespace martlet::profile {
namespace {

using test::must;
using testing::HasSubstr;

constexpr std::string_view flat_mart = R"(martlet: 1
tables:
  lines:
    columns:
      postage: {belongs_to: orders, agg: none}
      gift: {belongs_to: orders}
  buyers: {entity_of: lines, key: buyer}
  orders:
    entity_of: lines
    key: order_no
    columns: {buyer: {}, postage: {agg: sum}, gift: {}}
joins:
  - {from: orders.buyer, to: buyers.buyer}
default_role: owner
roles:
  owner:
  north: {rows: {lines: "depot = 'N'"}}
  packer: {deny: [lines.postage]}
)";

std::shared_ptr<db::Database> flat_rows(Dialect dialect) {
  const auto row = [](std::int64_t order, const char* buyer, const char* depot, std::int64_t postage, Value gift) {
    return Row{order, std::string(buyer), std::string(depot), postage, std::move(gift)};
  };
  return must(loading::open_database({test::make_database(
      dialect, {{"lines",
                 {"order_no BIGINT", "buyer VARCHAR", "depot VARCHAR", "postage BIGINT", "gift BOOLEAN"},
                 {row(1, "a", "N", 3, true), row(1, "a", "S", 3, {}), row(2, "b", "S", 5, false)}}})}));
}

TEST(EntitiesOnEngines, HaveOneRowEachAndShowNoMoreThanTheirFlatTable) {
  for (const Dialect dialect : test::engines()) {
    SCOPED_TRACE(name_of(dialect));
    const mart::Loaded loaded = must(loading::load_mart_text(std::string(flat_mart), "mart.yaml", flat_rows(dialect)));
    expect_valid(loaded);
    const auto workspace = must(loading::workspace_over(loaded));
    const auto query = [&](const char* role, const char* sql) {
      return must(workspace->session({.role = role}))->query(test::respelled(sql, dialect), {});
    };
    const auto first = [&](const char* role, const char* sql) {
      return to_text(query(role, sql).result.rows.at(0).at(0));
    };
    EXPECT_EQ(first("owner", "SELECT sum(postage) FROM orders"), "8");
    EXPECT_EQ(first("owner", "SELECT count(*) FROM lines l JOIN orders o ON o.order_no = l.order_no WHERE o.gift"),
              "2");
    EXPECT_EQ(first("north", "SELECT sum(postage) FROM orders"), "3");
    EXPECT_EQ(first("north", "SELECT count(*) FROM buyers"), "1");
    EXPECT_TRUE(query("packer", "SELECT sum(postage) FROM orders").verdict.refusal);
    const auto findings = query("owner", "SELECT sum(postage) FROM lines").verdict.findings;
    ASSERT_EQ(findings.size(), 1);
    EXPECT_THAT(findings[0].message, HasSubstr("more than once; use orders.postage"));
  }
}

TEST(Entities, MistakesAreNamed) {
  const auto database = flat_rows(dialects::sqlite);
  const auto with = [&](std::string_view from, std::string_view to) {
    return loading::load_mart_text(replace_all(flat_mart, from, to), "mart.yaml", database);
  };
  EXPECT_THAT(must(validate(must(with("{buyer: {},", "{buyer: {}, depot: {},")))).text(),
              HasSubstr("entity orders: 1 key whose rows differ in depot"));
  EXPECT_THAT(with("{entity_of: lines,", "{entity_of: orders,").error().message, HasSubstr("listed above this one"));
  EXPECT_THAT(with(", key: buyer}", "}").error().message, HasSubstr("key"));
  EXPECT_THAT(with(", gift: {}}", "}").error().message, HasSubstr("unknown column \"gift\""));
  EXPECT_THAT(with("gift: {belongs_to: orders}", "gift: {belongs_to: lines}").error().message,
              HasSubstr("entity_of: lines"));
}

}  // namespace
}  // namespace martlet::profile
