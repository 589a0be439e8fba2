// Which spellings are one query.
#include "env/canonical.h"

#include <gtest/gtest.h>

#include "bind/binder.h"
#include "dialects/sqlite/dialect.h"
#include "sql/parser.h"

namespace martlet::env {
namespace {

std::string canon(const std::string& sql) {
  const std::vector<db::ColumnInfo> columns{{"id"}, {"n"}};
  static const bind::Catalog catalog =
      bind::Catalog::physical(dialects::sqlite, {.default_schema = "main",
                                                 .tables = {{.schema = "main", .name = "t", .columns = columns},
                                                            {.schema = "main", .name = "u", .columns = columns}}});
  return canonical_text(bind::bind(sql::parse_query(sql, dialects::sqlite).value(), catalog).value(), 100);
}

TEST(Canonical, PassesOverSpelling) {
  const std::string plain = canon("SELECT t.n, count(*) FROM t JOIN u ON t.id = u.id WHERE u.n = 'x' ORDER BY 2");
  ASSERT_NE(plain, "");
  EXPECT_EQ(canon(R"(select a."N", COUNT(*) k from main.t a join U b on a.id=b.id where b.n="x" order by k limit 101)"),
            plain);
}

TEST(Canonical, KeepsApartWhatMayDiffer) {
  for (const auto& [one, other] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT n FROM t", "SELECT n FROM u"},
           {"SELECT n FROM t", "SELECT id AS n FROM t"},
           {"SELECT n FROM t", "SELECT n FROM t LIMIT 100"},
           {"SELECT n FROM t WHERE n = 'a'", "SELECT n FROM t WHERE n = 'A'"},
           {"SELECT a.n FROM t a, t b", "SELECT a.n FROM t b, t a"},
           {"SELECT id AS k, n FROM t ORDER BY k", "SELECT id, n AS k FROM t ORDER BY k"},
           {"SELECT a.* FROM t a, u b", "SELECT a.* FROM t b, u a"},
           {"SELECT a.rowid FROM t a, u b", "SELECT a.rowid FROM t b, u a"},
           {"SELECT id FROM t FULL JOIN u USING (id)", "SELECT t.id FROM t FULL JOIN u USING (id)"}}) {
    EXPECT_TRUE(canon(one).empty() || canon(one) != canon(other)) << one << " and " << other;
  }
}

}  // namespace
}  // namespace martlet::env
