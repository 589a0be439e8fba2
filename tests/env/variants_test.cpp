// Constants and lucky queries fail, and right ones pass however they are written.
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "nursery.h"
#include "support/engines.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet::env {
namespace {

using test::must;

std::string verdict_on(const std::shared_ptr<const Task>& task, const std::string& sql) {
  Episode episode(task);
  return step(episode, "submit_sql", "sql", sql).receipt.value_or(Receipt()).verdict;
}

void expect_verdicts(const test::Case& one, const std::shared_ptr<const Task>& task, Dialect dialect) {
  const std::string value = to_text(task->gold().alternatives[0].result.rows[0][0]);
  for (const auto& [part, lines] : one.parts) {
    if (part.contains(" in ") && !part.ends_with(name_of(dialect))) continue;
    for (const std::string& line : split(lines, '\n')) {
      EXPECT_EQ(verdict_on(task, test::respelled(replace_all(line, "{}", value), dialect)),
                part.starts_with("right") ? "correct" : "right_by_luck")
          << one.where << " in " << name_of(dialect) << ": " << line;
    }
  }
}

TEST(Variants, Cases) {
  const auto cases = test::read_cases(test::source_path("tests/env/variants.cases"));
  for (const Dialect dialect : test::engines()) {
    eval::Suite suite;
    for (const auto& one : cases)
      suite.cases.push_back({.id = one.where, .expect = eval::ExpectAnswer{{test::respelled(one.body, dialect)}}});
    const test::Scratch folder = nursery(dialect);
    const auto tasks = must(TaskSet::open(suite, {.path = folder.path("mart.yaml")}, {}));
    for (const auto& one : cases) expect_verdicts(one, must(tasks->named(one.where)), dialect);
  }
}

TEST(Variants, KeepToTheCallersRows) {
  const test::Scratch folder = nursery();
  const auto tasks = tasks_in(folder);
  EXPECT_EQ(verdict_on(must(tasks->named("growers")), "SELECT count(*) FROM growers"), "correct");
  EXPECT_EQ(verdict_on(must(tasks->named("growers")), "SELECT max(id) FROM growers"), "right_by_luck");
}

TEST(Variants, CanBeTurnedOff) {
  const test::Scratch folder = nursery();
  EXPECT_EQ(verdict_on(must(tasks_in(folder, {.variants = 0})->named("paid")), "SELECT 129"), "correct");
}

TEST(Variants, ThinATableThatHasNoRowid) {
  test::Scratch folder = nursery();
  const std::string source = nursery_source(dialects::sqlite,
                                            "CREATE TABLE tags (name TEXT PRIMARY KEY) WITHOUT ROWID;\n"
                                            "INSERT INTO tags SELECT name FROM stock_plants;\n");
  folder.write("mart.yaml", cat("{martlet: 1, source: ", source, ", tables: {tags: {}}}"));
  const auto tasks = tasks_in(folder, {}, "SELECT count(*) FROM tags");
  EXPECT_EQ(verdict_on(must(tasks->named("only")), "SELECT count(name) FROM tags"), "correct");
  EXPECT_EQ(verdict_on(must(tasks->named("only")), "SELECT 12 FROM tags LIMIT 1"), "right_by_luck");
}

TEST(Variants, OtherSourcesCatchAFilterThatNoSubsetCan) {
  const test::Scratch folder = nursery();
  const std::string other = nursery_source(dialects::sqlite, "UPDATE sales SET state = 'held' WHERE id = 1;\n");
  const auto tasks = must(TaskSet::open(must(eval::read_suite(folder.path("tasks.yaml"))),
                                        {.path = folder.path("mart.yaml"), .also_on = {other}}, {}));
  EXPECT_EQ(verdict_on(must(tasks->named("paid")), "SELECT count(*) FROM paid_sales"), "correct");
  EXPECT_EQ(verdict_on(must(tasks->named("paid")), "SELECT count(*) FROM sales WHERE state <> 'void'"),
            "right_by_luck");
}

}  // namespace
}  // namespace martlet::env
