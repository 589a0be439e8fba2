#include "bind/binder.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "sql/parser.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::bind {
namespace {

Catalog catalog_in(Dialect dialect) {
  Catalog catalog(dialect, {.default_schema = "main"});
  catalog.add({.schema = "main", .name = "a", .columns = {{"id"}, {"x"}, {"b_id"}}});
  catalog.add({.schema = "main", .name = "b", .columns = {{"id"}, {"y"}}});
  catalog.add({.schema = "main", .name = "Mixed", .columns = {{"Case"}}});
  return catalog;
}

sql::OrRefusal<BoundQuery> bound(std::string_view text, const Catalog& catalog) {
  return sql::parse_query(text, catalog.dialect()).and_then([&](const sql::Tree& tree) { return bind(tree, catalog); });
}

std::string summary(const sql::OrRefusal<BoundQuery>& query) {
  if (!query)
    return std::string(trim(cat("refuse ", name_of(query.error().reason), ' ', join(query.error().suggestions, " "))));
  std::string text = "gives";
  for (const Output& output : query->root().outputs) {
    const Slot first = origin(output.slot);
    const CatalogTable* table = first ? first.relation->table : nullptr;
    text +=
        cat(' ', output.name, '=', table != nullptr ? cat(table->name, '.', table->columns[first.column].name) : "?");
  }
  return text;
}

TEST(Binder, HoldsEveryCase) {
  for (const auto& one : test::read_cases(test::source_path("tests/bind/cases.txt"))) {
    const std::string& first = one.parts.front().first;
    const Catalog catalog = catalog_in(first == "on sqlite"     ? dialects::sqlite
                                       : first == "on postgres" ? dialects::postgres
                                                                : dialects::duckdb);
    EXPECT_EQ(summary(bound(one.body, catalog)), one.parts.back().first) << one.where << ' ' << one.title;
  }
}

TEST(Binder, ResolvesWhatABlockGroupsBy) {
  const Catalog catalog = catalog_in(dialects::duckdb);
  for (const char* clause : {"1, next", "ALL", "ROLLUP (x, id + 1)"}) {
    const auto query =
        bound(cat("SELECT x, id + 1 AS next, sum(b_id) AS s, s + 1, 7 FROM a GROUP BY ", clause), catalog).value();
    ASSERT_EQ(query.root().group_by.size(), 2U) << clause;
    EXPECT_EQ(query.root().group_by[0].slot.column, 1U);
    EXPECT_EQ(query.tree().source(query.root().group_by[1].expr->span), "id + 1");
    EXPECT_EQ(query.root().aggregates.size(), 1U);
  }
}

TEST(Binder, MarksNullableSidesAndRecursion) {
  const Catalog catalog = catalog_in(dialects::postgres);
  const auto query =
      bound("WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r) SELECT 1 FROM r, a RIGHT JOIN b USING (id)",
            catalog)
          .value();
  const auto& relations = query.root().relations;
  EXPECT_FALSE(relations[0]->nullable || relations[0]->recursive || relations[2]->nullable);
  EXPECT_TRUE(relations[1]->nullable);
  EXPECT_TRUE(relations[0]->block->branches[1]->relations[0]->recursive);
}

}  // namespace
}  // namespace martlet::bind
