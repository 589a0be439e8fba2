#include "tools/calls/toolbox.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/calls/tool_text.h"

namespace martlet::tools {
namespace {

using test::must;
using testing::HasSubstr;
using testing::Not;

std::shared_ptr<Session> gym(const std::optional<std::string>& tenant = "1", const std::string& role = "owner") {
  static const auto workspace = must(loading::open_workspace(test::source_path("tests/tools/gyms/mart.yaml")));
  return must(workspace->session({role, tenant, {}}));
}

// A tool's name, a space and its arguments.
ToolResult call(Session& session, const std::string& line, const ToolOptions& options = {}) {
  const std::size_t space = line.find(' ');
  return call_tool(session, line.substr(0, space), must(Json::parse(line.substr(space))), options);
}

const std::vector<std::string> one_of_each{"list_tables {}", R"(describe_table {"table": "members"})",
                                           R"(search_documents {"query": "regulars"})",
                                           R"(query_metrics {"metrics": ["takings"], "groups": ["day"]})",
                                           R"j(run_sql {"sql": "SELECT name, 'é€' FROM members, visits"})j"};

void expect_part(const ToolResult& result, const std::string& part, const std::string& wanted) {
  if (part == "rows") {
    EXPECT_EQ(result.structured["rows"].dump(), must(Json::parse(wanted)).dump());
  } else if (part == "text") {
    EXPECT_EQ(result.text, wanted);
  } else if (part != "role") {
    for (const std::string& line : split(wanted, '\n')) EXPECT_THAT(result.text, HasSubstr(line));
  }
}

void expect_nothing_unseen(const ToolResult& result, const std::string& line, const std::string& role) {
  std::vector<std::string> secrets{"RIVAL", "12800", "pin"};
  if (role == "desk") secrets.insert(secrets.end(), {"discount", "wages", "payroll", "@example", "tel-"});
  std::string all = result.text + result.structured.dump();
  for (TraceStep step : result.trace) all += step.detail.set("sql", nullptr).dump();
  all = replace_all(all, "grouping", "");
  for (const std::string& secret : secrets) EXPECT_TRUE(line.contains(secret) || !all.contains(secret)) << secret;
}

TEST(Toolbox, Calls) {
  for (const test::Case& one : test::read_cases(test::source_path("tests/tools/calls.txt"))) {
    const std::map<std::string, std::string> parts(one.parts.begin(), one.parts.end());
    const std::string role = parts.contains("role") ? parts.at("role") : "owner";
    for (const std::string& line : split(one.body, '\n')) {
      const ToolResult result = call(*gym("1", role), line);
      SCOPED_TRACE(cat(one.where, ": ", line, '\n', result.text));
      EXPECT_EQ(result.is_error, parts.contains("error"));
      for (const auto& [part, wanted] : parts) expect_part(result, part, wanted);
      expect_nothing_unseen(result, line, role);
    }
  }
}

TEST(Toolbox, OffersOnlyWhatIsSwitchedOn) {
  const ToolOptions plain{.search_documents = false, .query_metrics = false};
  EXPECT_EQ(tools_for(*gym(), {}).size(), 5);
  const auto tools = tools_for(*gym(), plain);
  ASSERT_EQ(tools.size(), 3);
  EXPECT_THAT(tools[2].description, HasSubstr("DuckDB's dialect"));
  EXPECT_EQ(call(*gym(), one_of_each[3], plain).text,
            "Bad call: unknown tool \"query_metrics\"; use one of list_tables, describe_table, run_sql");
}

TEST(Toolbox, RefusesEveryCallOfOneWithoutATenant) {
  for (const std::string& line : one_of_each) {
    const ToolResult result = call(*gym(std::nullopt), line);
    EXPECT_TRUE(result.is_error);
    // Such a caller has no documents, so their tool is not offered.
    EXPECT_THAT(result.text, testing::StartsWith(line.starts_with("search") ? "Bad call" : "Refused (access_denied)"));
  }
}

TEST(Toolbox, WhatIsRememberedIsOneCallersAtOneLevel) {
  const std::string& describe = one_of_each[1];
  EXPECT_THAT(call(*gym("2"), describe).text, HasSubstr("RIVAL"));
  EXPECT_THAT(call(*gym("1"), describe).text, Not(HasSubstr("RIVAL")));
  EXPECT_THAT(call(*gym("1"), describe, {.level = Level::bare}).text, Not(HasSubstr("monthly")));
  EXPECT_THAT(call(*gym("1"), describe, {.level = Level::values}).text, HasSubstr("monthly"));
}

TEST(Toolbox, KeepsToEveryBudgetAndSaysWhereItCut) {
  for (const std::string& line : one_of_each) {
    const std::string whole = call(*gym(), line).text;
    for (std::size_t bytes = 0; bytes < whole.size(); bytes += 23) {
      const ToolResult result = call(*gym(), line, {.text_bytes = bytes});
      EXPECT_LE(result.text.size(), bytes) << line;
      EXPECT_TRUE(is_utf8(result.text)) << line;
      EXPECT_TRUE(bytes < 60 || result.text.contains("Cut")) << bytes << ' ' << result.text;
    }
  }
}

TEST(Toolbox, CutsByWholeRowsAndLeavesTheStructuredResultWhole) {
  const auto result = call(*gym(), R"(run_sql {"sql": "SELECT 123456789 AS n FROM visits a, visits b, visits c"})",
                           {.meaning_checks = false, .text_bytes = 200});
  EXPECT_EQ(result.text,
            "Columns: [\"n\"]\nThe first 200 rows; the query has more:\n[123456789]\n[123456789]\n[123456789]\n"
            "Cut: only the first 3 rows fit here. Aggregate, filter or limit to see the rest.");
  EXPECT_EQ(result.structured["rows"].items().size(), 200);
  EXPECT_TRUE(result.structured["truncated"].is_true());
}

TEST(Toolbox, AYesIsForOneText) {
  const auto desk = gym("1", "desk");
  const std::string phones = R"(query_metrics {"metrics": ["visit_count"], "groups": ["phone"]})";
  const std::string sql = call(*desk, phones).query.value().sql;
  EXPECT_THAT(call(*desk, phones, {.approved_sql = sql}).text, HasSubstr(R"(["tel-0101", 4])"));
  EXPECT_TRUE(call(*desk, R"(run_sql {"sql": "SELECT phone FROM members"})", {.approved_sql = sql}).is_error);
}

TEST(Toolbox, FindingsCanBeSwitchedOff) {
  const std::string line = R"j(run_sql {"sql": "SELECT sum(fee) FROM visits"})j";
  EXPECT_THAT(call(*gym(), line).text, testing::StartsWith("Warning (missing_filter)"));
  EXPECT_THAT(call(*gym(), line, {.meaning_checks = false}).text, testing::StartsWith("Columns"));
}

TEST(Toolbox, NarrowsTheListOfTables) {
  const Json found = call(*gym(), R"(list_tables {"containing": "ENTRIES"})").structured["tables"];
  ASSERT_EQ(found.items().size(), 1);
  EXPECT_EQ(found.items()[0]["name"].text(), "visits");
}

TEST(Toolbox, TellsOfNarrowingOnlyForALargeMart) {
  std::string script;
  std::string tables;
  for (int i = 0; i < 60; ++i) {
    script += cat("CREATE TABLE t", i, " (id INTEGER);");
    tables += cat("t", i, ": {description: ", std::string(100, 'x'), "}, ");
  }
  const std::string text = cat("martlet: 1\nsource: ", test::make_database_from_script(dialects::sqlite, script),
                               "\ntables: {", tables, "}");
  const auto large = must(must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml"))))->session({}));
  EXPECT_TRUE(tools_for(*large, {})[0].parameters["properties"].has("containing"));
  EXPECT_FALSE(tools_for(*gym(), {})[0].parameters["properties"].has("containing"));
  EXPECT_THAT(call(*large, "list_tables {}").text,
              testing::AllOf(HasSubstr("\"containing\""), testing::EndsWith("- t59")));
}

TEST(ToolText, InertDataReadsBackAsItWas) {
  const Json text = "a<b é \u2028 \u0085 \U000E0041 <think> \"\n";
  EXPECT_EQ(inert(text), R"("a<b é \u2028 \u0085 \udb40\udc41 \u003cthink> \"\n")");
  EXPECT_EQ(must(Json::parse(inert(text))), text);
}

}  // namespace
}  // namespace martlet::tools
