#include "nursery.h"

#include <map>

#include "base/random.h"
#include "base/text.h"
#include "support/engines.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet::env {
namespace {

// There are as many growers as plants, each has sold, and a sale's total is the sum of its lines.
std::string script() {
  constexpr int names = 12, sales = 150;
  std::string text = R"(CREATE TABLE growers (id INTEGER PRIMARY KEY, name TEXT, yard INTEGER);
CREATE TABLE stock_plants (id INTEGER PRIMARY KEY, name TEXT, price INTEGER);
CREATE TABLE sales (id INTEGER PRIMARY KEY, grower_id INTEGER, sold_on DATE, state TEXT, total INTEGER);
CREATE TABLE lines (sale_id INTEGER, plant_id INTEGER, amount INTEGER);
CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT);
CREATE VIEW paid_sales AS SELECT * FROM sales WHERE state = 'paid';
INSERT INTO notes VALUES (1, 'Water daily');
)";
  std::map<std::string, std::vector<std::string>> rows;
  Random random(1);
  for (int id = 1; id <= names; ++id) {
    rows["growers"].push_back(cat('(', id, ", 'grower ", id, "', ", id <= 9 ? 1 : 2, ')'));
    rows["stock_plants"].push_back(cat('(', id, ", 'plant ", id, "', ", id * 5, ')'));
  }
  for (int id = 1; id <= sales; ++id) {
    const int first = random.between(1, 900), second = random.between(1, 900);
    for (const int amount : {first, second})
      rows["lines"].push_back(cat('(', id, ", ", random.between(1, names), ", ", amount, ')'));
    const int grower = id <= names ? id : random.between(1, names);
    rows["sales"].push_back(cat('(', id, ", ", grower, ", '", Date::parse("2026-01-01")->plus_days(id / 2).text(),
                                "', '", id % 7 == 0 ? "void" : "paid", "', ", first + second, ')'));
  }
  for (const auto& [table, values] : rows) text += cat("INSERT INTO ", table, " VALUES ", join(values, ", "), ";\n");
  return text;
}

std::string sample(const std::string& name) {
  return test::must(read_file(test::source_path("tests/env/nursery/" + name)));
}

}  // namespace

std::string nursery_source(Dialect dialect, const std::string& more_statements) {
  return test::make_database_from_script(dialect, test::respelled(script() + more_statements, dialect));
}

test::Scratch nursery(Dialect dialect) {
  static std::map<Dialect, std::string> sources;
  if (!sources.contains(dialect)) sources[dialect] = nursery_source(dialect);
  test::Scratch folder;
  folder.write("mart.yaml", replace_all(sample("mart.yaml"), "SOURCE", Json(sources[dialect]).dump()));
  folder.write("tasks.yaml", sample("tasks.yaml"));
  return folder;
}

std::unique_ptr<TaskSet> tasks_in(const test::Scratch& folder, const Settings& settings, const std::string& gold) {
  eval::Suite suite = test::must(eval::read_suite(folder.path("tasks.yaml")));
  if (!gold.empty()) suite.cases = {{.id = "only", .question = "What?", .expect = eval::ExpectAnswer{{gold}}}};
  return test::must(TaskSet::open(std::move(suite), {.path = folder.path("mart.yaml")}, settings));
}

Turn step(Episode& episode, const std::string& tool, const std::string& argument, const Json& value) {
  return episode.step(action_of(tool, Json::object({{argument, value}})));
}

}  // namespace martlet::env
