// Guarantees 1, 2 and 4 on every engine: written cases, then generated ones.
#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

#include "base/random.h"
#include "base/text.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/trino/dialect.h"
#include "guard/tenants.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet {
namespace {

using test::must;
using test::Tenants;

std::vector<std::string> settings(const test::Case& one, std::string_view name) {
  std::vector<std::string> values;
  for (const auto& [line, text] : one.parts) {
    if (line == name || line.starts_with(cat(name, ' '))) values.emplace_back(trim(line.substr(name.size())));
  }
  return values;
}

// MySQL only warns of text that is no number, so there a sum overflows on such text.
std::string as_run(std::string_view sql, Dialect dialect) {
  if (dialect != dialects::mysql) return std::string(sql);
  static const std::regex cast(R"(CAST\(([\w.]*code) AS SIGNED\))");
  return std::regex_replace(test::respelled_query(sql, dialect), cast,
                            "($& + (9223372036854775807 + ($1 NOT RLIKE '^[0-9]+$$') < 0))");
}

void check_case(test::Case one, Dialect dialect) {
  if (test::lacks(dialect, one.body)) return;
  if (settings(one, "on").empty()) one.body = as_run(one.body, dialect);
  const auto on = settings(one, "on");
  if (!on.empty() && !on[0].contains(dialect == dialects::postgres ? "postgres" : lower(name_of(dialect)))) return;
  if (dialect == dialects::trino && one.body.contains("NATURAL")) return;  // Trino has none
  SCOPED_TRACE(cat(one.where, ' ', one.title, " on ", name_of(dialect)));
  const std::string role = settings(one, "role").empty() ? "owner" : settings(one, "role")[0];
  const auto verdict = Tenants::on(dialect).session(role)->check(one.body, {});
  if (const auto reason = settings(one, "refuse"); !reason.empty()) {
    ASSERT_TRUE(verdict.refusal);
    EXPECT_EQ(name_of(verdict.refusal->reason), reason[0]) << verdict.refusal->message;
    return;
  }
  ASSERT_TRUE(verdict.approved) << verdict.refusal->message;
  EXPECT_EQ(Tenants::on(dialect).difference(one.body, role, settings(one, "fails").empty()), "");
  for (const auto& text : settings(one, "runs"))
    EXPECT_TRUE(replace_all(verdict.approved->text(), "`", "").contains(text)) << verdict.approved->text();
  for (const auto& text : settings(one, "not"))
    EXPECT_FALSE(verdict.approved->text().contains(text)) << verdict.approved->text();
}

TEST(GuardEngines, HoldsEveryCase) {
  for (const Dialect dialect : test::engines()) {
    for (const auto& one : test::read_cases(test::source_path("tests/guard/cases.txt"))) check_case(one, dialect);
  }
}

TEST(GuardEngines, KeepsTenantIdsAndAttributesAsData) {
  const std::vector<std::string> hostile{"2 OR 1=1",
                                         "2' OR '1'='1",
                                         "north' --",
                                         "north\\' OR 1=1 --",
                                         "*/ OR true /*",
                                         "$$",
                                         "2.4",
                                         "02",
                                         " 2",
                                         "",
                                         "%",
                                         std::string("2\0", 2),
                                         "2\xff"};
  for (const Dialect dialect : test::engines()) {
    for (const std::string& text : hostile) {
      for (const policy::Caller& caller :
           {policy::Caller{"owner", text, {}}, policy::Caller{"north", "2", {{"region", text}}}}) {
        const auto session = Tenants::on(dialect).workspace->session(caller);
        EXPECT_EQ(session.has_value(), caller.tenant == "2") << name_of(dialect) << ' ' << text;
        if (!session) continue;
        const auto outcome = (*session)->query(as_run("SELECT id FROM lines", dialect), {});
        EXPECT_TRUE(outcome.succeeded() && outcome.result.rows.empty())
            << name_of(dialect) << ' ' << text << ' ' << tools::to_json(outcome, "").dump();
      }
    }
  }
}

TEST(GuardEngines, SaysWhenRowsAreCut) {
  for (const Dialect dialect : test::engines()) {
    const auto session = Tenants::on(dialect).session("owner");
    for (const auto& [sql, cut] : std::vector<std::pair<std::string, bool>>{
             {"SELECT id FROM orders ORDER BY id", true},
             {"SELECT id FROM orders ORDER BY id LIMIT 3", false},
             {"SELECT id FROM orders ORDER BY id LIMIT 900", true},
             {"SELECT id FROM orders UNION SELECT id FROM items ORDER BY 1", true},
             {"VALUES (1), (4), (7), (10)", true}}) {
      if (test::lacks(dialect, sql)) continue;
      const auto outcome = session->query(sql, {.max_rows = 3});
      EXPECT_EQ(Json::of(outcome.result.rows).dump(), "[[1], [4], [7]]") << name_of(dialect) << ' ' << sql;
      EXPECT_EQ(outcome.result.truncated, cut) << name_of(dialect) << ' ' << sql;
    }
  }
}

// Makes queries whose expressions succeed on the caller's rows and fail on the hidden ones.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  // It has the integer columns id and n, and the text column code.
  std::string query(int depth) {
    if (depth > 0 && random_.chance(12)) {
      return cat(select(depth - 1), random_.pick(std::array{" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT "}),
                 select(depth - 1));
    }
    if (depth == 0 || !random_.chance(20)) return select(depth);
    // Half are named after a table that scopes read.
    const bool shadows = random_.chance(50) && !std::ranges::contains(ctes_, "orders");
    const std::string name = shadows ? "orders" : cat('w', ++names_);
    if (shadows) unreadable_ = name;
    const std::string body = query(depth - 1);
    unreadable_.clear();
    ctes_.push_back(name);
    const std::string rest = select(depth - 1);
    ctes_.pop_back();
    return cat("WITH ", name, " AS (", body, ") ", rest);
  }

 private:
  struct Item {
    std::string alias;
    std::vector<std::string> numbers;  // the first is id, and none is ever zero on the caller's rows
  };

  std::string source(int depth, std::vector<Item>& items) {
    static const std::vector<Item> tables{{"orders", {"id", "total", "person_id"}},
                                          {"lines", {"id", "quantity", "order_id", "item_id"}},
                                          {"people", {"id", "shop_id"}},
                                          {"items", {"id", "shop_id"}}};
    Item item = random_.pick(tables);
    while (item.alias == unreadable_) item = random_.pick(tables);
    if (!ctes_.empty() && random_.chance(40)) item.alias = random_.pick(ctes_);
    if (item.alias == unreadable_) item = tables[1];
    if (std::ranges::contains(ctes_, item.alias)) item.numbers = {"id", "n"};
    if (depth > 0 && random_.chance(25)) item = {cat('(', select(depth - 1), ')'), {"id", "n"}};
    items.push_back({cat('t', ++names_), item.numbers});
    return cat(item.alias, " AS ", items.back().alias);
  }

  std::string column(const Item& item) { return cat(item.alias, '.', random_.pick(item.numbers)); }

  std::string number(const std::vector<Item>& items, bool may_fail) {
    const Item item = random_.pick(items);
    switch (may_fail ? random_.between(0, 4) : 0) {
      case 1: return cat("CAST(", item.alias, ".code AS BIGINT)");
      case 2: return cat("(1 + 97 % ", column(item), ')');
      case 3: return cat('(', column(item), " * 3)");
      default: return column(item);
    }
  }

  std::string condition(const std::vector<Item>& items, int depth, bool may_fail) {
    const Item item = random_.pick(items);
    switch (random_.between(0, depth > 0 && may_fail ? 9 : 6)) {
      case 0: return cat(column(item), random_.chance(50) ? " IS NULL" : " IS NOT NULL");
      case 1: return cat(column(item), " IN (", random_.between(1, 20), ", ", random_.between(1, 20), ", 4, 7)");
      case 2: return cat(item.alias, ".code <> '", random_.between(1, 9), '\'');
      case 3:
        return cat('(', condition(items, 0, may_fail), random_.chance(50) ? " OR " : " AND NOT ",
                   condition(items, 0, may_fail), ')');
      case 7: return cat(number(items, true), " IN (SELECT n FROM (", select(depth - 1), ") AS s", ++names_, ')');
      case 8: return cat(number(items, true), " < (SELECT max(n) FROM (", select(depth - 1), ") AS s", ++names_, ')');
      case 9: {
        std::vector<Item> inner;
        const std::string from = source(0, inner);
        return cat(random_.chance(30) ? "NOT " : "", "EXISTS (SELECT 1 FROM ", from, " WHERE ", column(inner[0]), " = ",
                   column(item), " AND ", condition(inner, 0, true), ')');
      }
      default:
        return cat(number(items, may_fail), random_.pick(std::array{" = ", " > ", " <= ", " <> "}),
                   random_.between(1, 12));
    }
  }

  std::string select(int depth) {
    const bool may_fail = random_.chance(60);
    std::vector<Item> items;
    std::string from = source(depth, items);
    for (int joins = random_.between(0, 2); joins > 0; --joins) {
      const Item left = random_.pick(items);
      from += random_.pick(std::array{" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "});
      from += source(depth, items);
      from += cat(" ON ", column(left), " = ", column(items.back()));
      if (random_.chance(40)) from += cat(" AND ", condition(items, 0, may_fail));
    }
    for (int i = 0, count = random_.between(0, 2); i < count; ++i)
      from += cat(i == 0 ? " WHERE " : " AND ", condition(items, depth, may_fail));
    const std::string id = column(random_.pick(items));
    const std::string code = random_.pick(items).alias + ".code";
    const std::string value = number(items, random_.chance(50));
    if (random_.chance(60))
      return cat("SELECT ", random_.chance(20) ? "DISTINCT " : "", id, " AS id, ", value, " AS n, ", code,
                 " AS code FROM ", from);
    const std::string having =
        random_.chance(30)
            ? cat(" HAVING ", random_.chance(50) ? "count(*) > 1" : cat("CAST(", code, " AS BIGINT) > 2"))
            : "";
    return cat("SELECT ", id, " AS id, ", random_.pick(std::array{"sum(", "max(", "1 + count("}), value, ") AS n, ",
               code, " AS code FROM ", from, " GROUP BY ", id, ", ", code, having);
  }

  Random random_;
  int names_ = 0;
  std::vector<std::string> ctes_;
  std::string unreadable_;  // inside its own CTE, which SQLite would take for a circle
};

TEST(GuardEngines, GivesWhatTheCallersOwnCopyGives) {
  for (const Dialect dialect : test::engines()) {
    const std::uint64_t count = dialect == dialects::trino ? 18 : 450;
    std::size_t with_rows = 0;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      std::string sql = Generator(seed).query(static_cast<int>(seed / 3 % (dialect == dialects::trino ? 2 : 3)));
      if (test::lacks(dialect, sql)) sql = replace_all(sql, " FULL JOIN ", " LEFT JOIN ");
      sql = as_run(sql, dialect);
      const std::string& role = test::tenant_roles[seed % 3];
      ASSERT_EQ(Tenants::on(dialect).difference(sql, role, true), "")
          << name_of(dialect) << ", seed " << seed << ", " << role << ": " << sql;
      with_rows += Tenants::on(dialect).last_rows > 0 ? 1 : 0;
    }
    EXPECT_GT(with_rows, count / 3) << name_of(dialect);
  }
}

}  // namespace
}  // namespace martlet
