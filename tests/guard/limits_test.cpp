// SQL past the stated limits is refused, and large SQL below them is not.
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "guard/tenants.h"

namespace martlet {
namespace {

std::string repeated(int count, const auto& piece) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += piece(i);
  return text;
}

std::string verdict_on(const std::string& sql) {
  const auto verdict = test::Tenants::on(dialects::duckdb).session("owner")->check(sql, {});
  return verdict.approved ? "allowed" : std::string(name_of(verdict.refusal->reason));
}

std::string nested(int depth) {
  return cat(repeated(depth, [](int) { return "SELECT id FROM ("; }), "SELECT id FROM lines", std::string(depth, ')'));
}

std::string chain(int length, const auto& step) {
  return cat("WITH c0 AS (SELECT id FROM orders)",
             repeated(length, [&](int i) { return cat(", c", i, " AS (", step(cat('c', i - 1)), ')'); }),
             " SELECT count(*) FROM c", length);
}

TEST(GuardLimits, RefusesWhatIsPastThem) {
  EXPECT_EQ(verdict_on("SELECT 1" + std::string(1 << 20, ' ')), "too_large");
  EXPECT_EQ(verdict_on(nested(201)), "too_large");
  EXPECT_EQ(verdict_on(chain(40, [](const auto& last) { return cat("SELECT a.id FROM ", last, " a, ", last, " b"); })),
            "too_large");
  EXPECT_EQ(verdict_on(chain(40, [](const auto& last) { return cat("SELECT *, * FROM ", last); })), "too_large");
  EXPECT_EQ(verdict_on(chain(5000, [](const auto& last) { return cat("SELECT id FROM ", last); })), "too_large");
  EXPECT_EQ(
      verdict_on("SELECT 1 AS a0" + repeated(60, [](int i) { return cat(", a", i - 1, " + a", i - 1, " AS a", i); })),
      "too_large");
  EXPECT_EQ(verdict_on("SELECT 1 FROM days" + repeated(300, [](int i) { return cat(", days d", i); })), "too_large");
}

TEST(GuardLimits, AllowsWhatIsBelowThem) {
  EXPECT_EQ(verdict_on(nested(195)), "allowed");
  EXPECT_EQ(verdict_on(chain(300, [](const auto& last) { return cat("SELECT id FROM ", last); })), "allowed");
  EXPECT_EQ(verdict_on("SELECT id FROM lines WHERE code::INT > 0 AND id IN (0" +
                       repeated(100000, [](int i) { return cat(", ", i); }) + ")"),
            "allowed");
  EXPECT_EQ(
      verdict_on("SELECT id FROM lines WHERE id = 0" + repeated(30000, [](int i) { return cat(" OR id = ", i); })),
      "allowed");
  EXPECT_EQ(verdict_on("SELECT id FROM lines" + repeated(5000, [](int) { return " UNION ALL SELECT id FROM lines"; })),
            "allowed");
  EXPECT_EQ(verdict_on("SELECT * FROM (SELECT id" + repeated(20000, [](int i) { return cat(", id AS a", i); }) +
                       " FROM lines) WHERE a9 = 1"),
            "allowed");
  EXPECT_EQ(verdict_on("WITH c0 AS (SELECT 1)" +
                       repeated(5000, [](int i) { return cat(", c", i, " AS (FROM orders)"); }) + " FROM c7"),
            "allowed");
}

}  // namespace
}  // namespace martlet
