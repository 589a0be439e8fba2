// The saas example's metrics, held against independent SQL and against MetricFlow.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "examples/generate.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/examples.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"
#include "tools/read_form.h"

namespace martlet::examples {
namespace {

using test::must;

// Numbers to nine digits, and midnight as its date, so that types do not matter.
std::vector<std::string> comparable_rows(const ResultSet& result) {
  std::vector<std::string> lines;
  for (const Row& row : result.rows) {
    std::string& line = lines.emplace_back();
    for (const Value& value : row) {
      const auto number = parse_double(to_text(value));
      const int places = number ? 8 - static_cast<int>(std::log10(std::max(1.0, std::abs(*number)))) : 0;
      line +=
          cat(number ? fixed(*number * (1 + 1e-12), std::max(0, places)) : replace_all(to_text(value), "T00:00:00", ""),
              " | ");
    }
  }
  std::ranges::sort(lines);
  return lines;
}

void expect_rows(tools::Workspace& workspace, const policy::Caller& caller, const std::string& form,
                 const ResultSet& expected) {
  const auto session = must(workspace.session(caller));
  const auto question = tools::read_form(*session, Json(form), tools::Asker::form);
  const tools::Answer answer =
      question ? tools::answer_question(*session, *question, tools::Asker::form) : question.error();
  SCOPED_TRACE(cat(form, '\n', answer.message, '\n', answer.sql));
  EXPECT_FALSE(expected.rows.empty());
  EXPECT_EQ(comparable_rows(answer.result), comparable_rows(expected));
  for (const meaning::Finding& finding : answer.findings) ADD_FAILURE() << finding.message;
}

// `example --into` does not load SQLite, whose way of subtracting times is its own.
std::string saas_in_sqlite(db::Database& original, test::Scratch& scratch) {
  std::vector<test::TableData> tables;
  for (const db::TableInfo& table : must(original.schema()).tables) {
    tables.push_back({table.name, {}, must(original.run("FROM " + table.name, {})).rows});
    for (const db::ColumnInfo& column : table.columns)
      tables.back().columns.push_back(
          cat(column.name, ' ', column.type == Type::integer ? "BIGINT" : column.type_name));
  }
  std::string text = must(read_file(test::source_path("examples/saas/mart.yaml")));
  const std::size_t duration = text.find("extract(day");
  text.replace(duration, text.find("\n    percentile") - duration,
               "(unixepoch(resolved_at) - unixepoch(opened_at)) / 3600.0");
  text = replace_all(text, "saas.duckdb", test::make_database(dialects::sqlite, tables));
  return scratch.write("mart.yaml", replace_all(text, "documents: documents", ""));
}

TEST(SaasOnEngines, MetricsMatchIndependentSql) {
  const auto original = must(loading::open_workspace(test::example_mart("saas")));
  db::Database& database = original->unguarded_database();
  test::Scratch scratch;
  std::vector<std::shared_ptr<tools::Workspace>> workspaces;
  for (const Dialect dialect : test::engines()) {
    workspaces.push_back(must(loading::open_workspace(
        dialect == dialects::sqlite ? saas_in_sqlite(database, scratch) : test::example_mart("saas", dialect))));
  }
  const std::vector<test::Case> cases = test::read_cases(test::source_path("tests/examples/saas_metrics.txt"));
  for (const test::Case& one : std::span(cases).subspan(1)) {
    SCOPED_TRACE(one.where);
    policy::Caller caller;
    for (const auto& [part, text] : one.parts) {
      if (part == "tenant") caller = {.role = "customer_admin", .tenant = text};
      if (part == "country") caller = {.role = "regional_sales", .attributes = {{"country", text}}};
    }
    const ResultSet expected = must(database.run(cat(cases.front().body, '\n', one.parts.back().second), {}));
    for (const auto& workspace : workspaces) expect_rows(*workspace, caller, one.body, expected);
  }
}

TEST(Saas, ASignupMonthIsNotTheMonthsSinceSignup) {
  const test::Ran ran =
      test::run_martlet({"ask", "--mart", test::example_mart("saas"), "cohort retention by signup month"});
  EXPECT_THAT(ran.out, testing::HasSubstr("by month of signed up at"));
  EXPECT_THAT(ran.out, testing::Not(testing::HasSubstr("months_since_signup")));
}

TEST(Saas, MetricsMatchMetricFlow) {
  const std::string folder = test::source_path("tests/examples/metricflow");
  const test::Ran ran =
      test::run_program({test::toolchain_path("metricflow/bin/python"), "-B", folder + "/compile_questions.py"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  Example saas = must(find("saas"));
  saas.scripts.push_back(folder + "/time_spine.sql");
  const test::Scratch scratch;
  const auto workspace = must(loading::open_workspace(must(generate(saas, scratch.path(), {}))));
  const Json questions = must(Json::parse(ran.out));
  ASSERT_FALSE(questions.items().empty());
  for (const Json& question : questions.items()) {
    const ResultSet expected = must(workspace->unguarded_database().run(question["sql"].text(), {}));
    expect_rows(*workspace, {}, question["form"].text(), expected);
  }
}

}  // namespace
}  // namespace martlet::examples
