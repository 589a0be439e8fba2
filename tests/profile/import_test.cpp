// --dbt on a project that dbt itself builds, and --ossie. Imported metrics are held to figures worked out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "support.h"
#include "support/engines.h"
#include "support/paths.h"
#include "support/program.h"
#include "tools/session.h"

namespace martlet::profile {
namespace {

using test::must;
using testing::HasSubstr;

double value_of(const mart::Loaded& loaded, const std::string& metric) {
  const auto session = must(must(loading::workspace_over(loaded))->session({}));
  const auto id = loaded.mart->find_metric(metric);
  if (!id) throw std::runtime_error("no metric " + metric);
  const auto compiled =
      metrics::compile({.measures = {{query::Measure::Named{*id}}}}, session->policy(), *session->today());
  if (!compiled) throw std::runtime_error(compiled.error().front().message);
  return to_double(session->query(compiled->sql, {}).result.rows.at(0).at(0)).value();
}

void run_dbt(const test::Scratch& scratch, const std::string& folder, const std::vector<std::string>& verb) {
  const std::string project = test::source_path("tests/profile/" + folder);
  std::vector<std::string> command{"/usr/bin/env", "DO_NOT_TRACK=1",
                                   "BIKE_HIRE_DATABASE=" + scratch.path("bikes.duckdb"),
                                   test::toolchain_path("dbt/bin/dbt")};
  command.append_range(verb);
  command.insert(command.end(), {"--project-dir", project, "--profiles-dir", project, "--target-path",
                                 scratch.path("target"), "--log-path", scratch.path("logs")});
  const test::Ran ran = test::run_program(command);
  ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
}

TEST(Dbt, ImportsAProjectThatDbtBuilt) {
  const test::Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(run_dbt(scratch, "dbt_project", {"build"}));
  ASSERT_NO_FATAL_FAILURE(run_dbt(scratch, "dbt_project", {"docs", "generate", "--no-compile"}));
  const auto [made, loaded] =
      write_mart({.source = scratch.path("bikes.duckdb"), .path = scratch.path("mart.yaml"), .dbt = scratch.path()});
  for (const char* text :
       {"description: One row per docking station.", "from: fct_rides", "from: main_raw.raw_rides",
        "key: [dock, counted_on]\n", "time: started_on\n", "values: [centre, outer, airport]",
        "description: The fare zone.", "{from: rides.origin, to: docks.dock_no}\n", "bikes: {stock: end}\n",
        "synonyms: [fare income]", "ride_length:", "unique_rides_minutes: it holds for only some rows",
        "offset_window: \"1 month\"", "cumulative: {period_agg: first}"}) {
    EXPECT_THAT(made.text, HasSubstr(text));
  }
  const std::vector<std::pair<std::string, double>> figures{
      {"takings", 2800},     {"trips", 5},        {"central_member_takings", 600}, {"takings_per_trip", 560},
      {"casual_share", 0.4}, {"riders", 3},       {"takings_after_levy", 2750},    {"long_rides", 2},
      {"bikes_docked", 10},  {"rider_returns", 3}};
  for (const auto& [metric, figure] : figures) EXPECT_DOUBLE_EQ(value_of(loaded, metric), figure) << metric;
  expect_valid(loaded);
}

// A line for each month.
std::string by_month(const mart::Loaded& loaded, const std::string& metric, const std::string& table) {
  const auto session = must(must(loading::workspace_over(loaded))->session({}));
  const mart::ColumnId time = *loaded.mart->tables[*loaded.mart->find_table(table)].time;
  const auto compiled = metrics::compile({.measures = {{query::Measure::Named{*loaded.mart->find_metric(metric)}}},
                                          .groups = {{query::Field{time}, query::TimeGrain::month}},
                                          .period = query::Period{Date::of(2026, 3, 1), Date::of(2026, 5, 1)}},
                                         session->policy(), *Date::of(2026, 12, 1));
  if (!compiled) throw std::runtime_error(compiled.error().front().message);
  std::vector<std::string> figures;
  for (const Row& row : session->query(compiled->sql, {}).result.rows) figures.push_back(to_text(row.back()));
  return join(figures, " ");
}

TEST(Dbt, ImportsTheSemanticSpecOfVersion112) {
  const test::Scratch scratch;
  ASSERT_NO_FATAL_FAILURE(run_dbt(scratch, "dbt_project_1_12", {"build"}));
  const auto [made, loaded] =
      write_mart({.source = scratch.path("bikes.duckdb"), .path = scratch.path("mart.yaml"), .dbt = scratch.path()});
  EXPECT_THAT(made.left_out, testing::IsEmpty());
  const std::vector<std::pair<std::string, double>> figures{
      {"takings", 2800},        {"member_takings", 700}, {"outer_trips", 2},           {"slow_minutes", 36},
      {"usual_fare", 400},      {"levy_per_trip", 10},   {"takings_after_levy", 2750}, {"bike_days", 30},
      {"bikes_docked", 10},     {"bikes_at_first", 20},  {"bikes_last_seen", 17},      {"signup_to_ride", 0.75},
      {"rides_on_the_offer", 4}};
  for (const auto& [metric, figure] : figures) EXPECT_DOUBLE_EQ(value_of(loaded, metric), figure) << metric;
  EXPECT_EQ(by_month(loaded, "takings_to_date", "rides"), "2700 2800");
  EXPECT_EQ(by_month(loaded, "member_takings_this_month", "rides"), "600 100");
  EXPECT_EQ(by_month(loaded, "weekly_trips", "rides"), "2 1");
  EXPECT_THAT(by_month(loaded, "takings_growth", "rides"), testing::EndsWith(" -2600"));
  for (const char* metric : {"levy", "longest_ride"})
    EXPECT_THROW(value_of(loaded, metric), std::runtime_error) << metric;
  expect_valid(loaded);
}

TEST(Postgres, MoneyAndDomainsAreNumbers) {
  const test::Scratch scratch;
  const std::string source = test::make_database_from_script(
      dialects::postgres,
      "CREATE DOMAIN cash AS money;\nCREATE DOMAIN fee AS cash;\nCREATE DOMAIN whole AS int;\nCREATE DOMAIN pieces AS "
      "whole;\n"
      "CREATE TABLE sales (id int PRIMARY KEY, amount money, tip fee, quantity pieces);\n"
      "INSERT INTO sales VALUES (1, 1000.5, 1, 2), (2, 3, 2.5, 4), (3, 4, 2, 1);\n");
  const auto [made, loaded] = write_mart({.source = source, .path = scratch.path("mart.yaml")});
  EXPECT_THAT(made.left_out, testing::IsEmpty());
  for (const mart::Column& column : loaded.mart->tables.at(0).columns)
    EXPECT_TRUE(is_number(column.type)) << column.name;
  const auto outcome = must(must(loading::workspace_over(loaded))->session({}))
                           ->query("SELECT sum(amount), round(avg(tip), 2) FROM sales WHERE amount <> 4", {});
  EXPECT_EQ(outcome.result.rows, (std::vector<Row>{{Decimal{"1003.50"}, Decimal{"1.75"}}}));
  expect_valid(loaded);
}

TEST(Ossie, ADateIsATimeUnlessItSaysOtherwise) {
  const auto mart_for = [](std::string_view made, std::string_view sent) {
    test::Scratch scratch;
    const std::string model =
        cat("name: m\ndatasets:\n  - name: a\n    source: a\n    fields:\n      - {name: created_on", made,
            "}\n      - {name: sent_on", sent, "}\n");
    return must(init({.source = scratch.write("a.csv", "id,created_on,sent_on\n1,2026-01-01,2026-01-02\n"),
                      .ossie = scratch.write("model.yaml", model)}))
        .text;
  };
  const std::string_view no = ", dimension: {is_time: false}";
  EXPECT_THAT(mart_for(no, ""), HasSubstr("time: sent_on\n"));
  EXPECT_THAT(mart_for("", ", dimension: {is_time: true}"), HasSubstr("time: sent_on\n"));
  EXPECT_THAT(mart_for(no, no), testing::Not(testing::ContainsRegex("time: [a-z]*_on")));
}

TEST(Dbt, SaysWhatIsWrongWithAFolder) {
  test::Scratch scratch;
  const InitOptions options{.source = scratch.write("a.csv", "id\n1\n"), .dbt = scratch.path()};
  EXPECT_THAT(init(options).error().describe(), HasSubstr("run `dbt build` first"));
  scratch.write("target/manifest.json", "{\"nodes\": ");
  EXPECT_THAT(init(options).error().describe(), HasSubstr("manifest.json"));
  scratch.write("target/manifest.json", R"({"nodes": {"model.p.b": {"resource_type": "model", "name": "b"}}})");
  EXPECT_THAT(init(options).error().describe(), HasSubstr("none of this project's models is in the source"));
}

TEST(Ossie, ImportsWithAndWithoutTheWrapper) {
  const test::Case example = test::read_cases(test::source_path("tests/profile/cases/ossie.txt")).at(0);
  const std::string indented = replace_all(example.body, "\n", "\n    ");
  for (const std::string& model :
       {example.body, "version: 0.1.1\nsemantic_model:\n  - " + indented, "semantic_model:\n    " + indented}) {
    test::Scratch scratch;
    write_parts(example, "", scratch, "data/");
    const auto [made, loaded] = write_mart({.source = scratch.path("data"),
                                            .path = scratch.path("mart.yaml"),
                                            .ossie = scratch.write("model.yaml", model)});
    expect_text(example, made.text);
    EXPECT_DOUBLE_EQ(value_of(loaded, "fines"), 7);
    EXPECT_DOUBLE_EQ(value_of(loaded, "fines_per_book"), 7.0 / 4);
    EXPECT_DOUBLE_EQ(value_of(loaded, "pages_lent"), 100 + 100 + 250);
    EXPECT_DOUBLE_EQ(value_of(loaded, "weighted_fines"), (2 + 1) * 2 + (0 + 1) * 2 + (5 + 1) * 2);
    expect_valid(loaded);
  }
}

TEST(Ossie, SaysWhatIsWrongWithAFile) {
  test::Scratch scratch;
  const auto error_for = [&](const std::string& model) {
    return init({.source = scratch.write("a.csv", "id\n1\n"), .ossie = scratch.write("model.yaml", model)})
        .error()
        .describe();
  };
  EXPECT_THAT(error_for("name: x\n"), HasSubstr("it has no datasets"));
  EXPECT_THAT(error_for("datasets: [\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(error_for("datasets: [{name: b, source: db.main.b}]\n"), HasSubstr("the source has no table db.main.b"));
}

}  // namespace
}  // namespace martlet::profile
