// The guard on outside SQL: it must refuse no honest query, and change no result.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "guard/tenants.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "sql/parse/lexer.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet {
namespace {

using test::corpus_path;
using test::must;
using test::sorted_rows;

constexpr std::size_t all_rows = 1'000'000;

// A mart of every table of a source, each with the same entry.
std::shared_ptr<tools::Workspace> whole(const std::string& location, std::string_view entry = "{}") {
  std::shared_ptr<db::Database> database = must(loading::open_database({location}, {.sandbox = false}));
  std::string text = "martlet: 1\nsource: none\nlimits: {seconds: 120}\ntables:\n";
  for (const auto& table : must(database->schema()).tables)
    text += cat("  ", Json(table.name).dump(), ": ", entry, '\n');
  return must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml", database))));
}

// Empty if the guarded query gives the expected rows and column names.
std::string difference(tools::Session& session, const std::string& sql, const ResultSet& expected) {
  const auto outcome = session.query(sql, {.max_rows = all_rows});
  if (!outcome.succeeded()) return outcome.error ? outcome.error->message : outcome.verdict.refusal->message;
  if (outcome.result.columns != expected.columns)
    return cat(Json(outcome.result.columns).dump(), " for ", Json(expected.columns).dump());
  return sorted_rows(outcome.result) == sorted_rows(expected) ? ""
                                                              : "other rows from " + outcome.verdict.approved->text();
}

void expect_own_result(tools::Workspace& workspace, const std::string& id, const std::string& sql) {
  const auto expected = workspace.unguarded_database().run(sql, {});
  ASSERT_TRUE(expected) << id << ": " << expected.error().message;
  EXPECT_EQ(difference(*must(workspace.session({})), sql, *expected), "") << id << ": " << sql;
}

struct SqliteFolder {
  std::string folder;
  std::map<std::string, std::shared_ptr<tools::Workspace>> open;

  tools::Workspace& operator[](const std::string& name) {
    auto& workspace = open[name];
    if (!workspace) workspace = whole(corpus_path(cat(folder, "/database/", name, ".sqlite")));
    return *workspace;
  }
};

bool same_cell(const Json& got, const Json& wanted) {
  if (!got.is(Json::Kind::number) || !wanted.is(Json::Kind::number)) return got == wanted;
  // The cases' own writer rounded a decimal past 17 digits to a double.
  if (wanted.text().contains('e')) return got.number() == wanted.number();
  return Decimal::parse(got.text())->trimmed() == Decimal::parse(wanted.text())->trimmed();
}

void expect_rows(const tools::QueryOutcome& outcome, const Json& one) {
  auto got = Json::of(outcome.result.rows).items();
  auto wanted = one["rows"].items();
  if (!one["ordered"].is_true()) {
    for (auto* rows : {&got, &wanted}) std::ranges::sort(*rows, {}, [](const Json& row) { return row.dump(); });
  }
  const auto same_row = [](const Json& a, const Json& b) {
    return std::ranges::equal(a.items(), b.items(), same_cell);
  };
  EXPECT_TRUE(outcome.succeeded() && std::ranges::equal(got, wanted, same_row));
  EXPECT_EQ(outcome.result.truncated, one["truncated"].is_true());
}

TEST(GuardCorpus, HoldsTheCafesCases) {
  SKIP_WITHOUT_CORPUS();
  const auto workspace = must(loading::open_workspace(corpus_path("cafes/mart.yaml")));
  for (const Json& one : test::read_json_lines(corpus_path("cafes/guard-cases.jsonl"))) {
    const std::string& sql = one["sql"].text();
    const auto outcome = must(workspace->session({one["role"].text(), one["tenant"].text(), {}}))->query(sql, {});
    const Json shown = tools::to_json(outcome, sql);
    SCOPED_TRACE(cat(one["id"].text(), ": ", shown.dump()));
    EXPECT_FALSE(shown.dump().contains("OTHERSHOP"));
    if (one.has("rows")) {
      expect_rows(outcome, one);
    } else {
      EXPECT_TRUE(outcome.result.rows.empty());
      EXPECT_TRUE(!one.has("refuse") || std::ranges::contains(one["refuse"].items(), shown["reason"]));
    }
  }
}

TEST(GuardCorpus, RunsSpiderAndBirdGold) {
  SKIP_WITHOUT_CORPUS();
  for (const char* name : {"spider", "bird"}) {
    SqliteFolder databases{name, {}};
    for (const Json& one : test::read_json_lines(corpus_path(cat(name, "/questions.jsonl")))) {
      expect_own_result(databases[one["db"].text()], one["id"].text(), one["sql"].text());
    }
  }
}

// With the server's usual collation, and each table under its name in lower case. A value that does not fit its
// column's type makes that column text.
std::string copy_to_mysql(const std::string& path) {
  const auto original = must(loading::open_database({path}, {.sandbox = false}));
  std::vector<test::TableData> tables;
  for (const db::TableInfo& table : must(original->schema()).tables) {
    test::TableData& copy = tables.emplace_back(lower(table.name));
    copy.rows = must(original->run("SELECT * FROM " + dialects::sqlite.quote_name(table.name), {})).rows;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const auto all = [&](const auto& holds) {
        return std::ranges::all_of(copy.rows, [&](const Row& row) { return is_null(row[i]) || holds(row[i]); });
      };
      const bool whole = all([](const Value& value) { return std::holds_alternative<std::int64_t>(value); });
      const bool numbers = all([](const Value& value) { return to_double(value).has_value(); });
      copy.columns.push_back(cat(table.columns[i].name, whole ? " BIGINT" : numbers ? " DOUBLE" : " MEDIUMTEXT"));
    }
  }
  return test::make_database(dialects::mysql, tables);
}

// The corpus names a table in any case, which a server on Linux does not allow.
std::string with_tables_in_lower_case(std::string sql, const db::Schema& schema) {
  sql::Arena arena;
  const std::string original = sql;
  sql::Lexer lexer(original, dialects::mysql, arena);
  for (sql::Token token; lexer.read(token), token.kind != sql::Token::Kind::end; token = {}) {
    const bool is_quoted = token.kind == sql::Token::Kind::quoted_name;
    if ((is_quoted || token.kind == sql::Token::Kind::word) &&
        std::ranges::contains(schema.tables, lower(token.text), &db::TableInfo::name))
      sql.replace(token.span.begin + (is_quoted ? 1 : 0), token.text.size(), lower(token.text));
  }
  return sql;
}

TEST(MysqlCorpus, RunsTheSpiderTrainingGoldThatTheServerRuns) {
  SKIP_WITHOUT_CORPUS();
  std::string open;
  std::shared_ptr<tools::Workspace> workspace;
  std::set<std::string> seen;
  std::size_t runnable = 0;
  std::vector<std::string> missed;
  auto questions = test::read_json_lines(corpus_path("spider-train/questions.jsonl"));
  std::ranges::stable_sort(questions, {}, [](const Json& one) { return one["db"].text(); });
  for (const Json& one : questions) {
    if (std::exchange(open, one["db"].text()) != open)
      workspace = whole(copy_to_mysql(corpus_path(cat("spider-train/database/", open, ".sqlite"))));
    const std::string sql = with_tables_in_lower_case(one["sql"].text(), workspace->mart().schema);
    if (!seen.insert(open + sql).second) continue;
    const auto expected = workspace->unguarded_database().run(sql, {.seconds = 20});
    if (!expected) continue;
    ++runnable;
    const std::string problem = difference(*must(workspace->session({})), sql, *expected);
    if (!problem.empty()) missed.push_back(cat(sql, ": ", problem));
  }
  RecordProperty("runnable", cat(runnable, " of ", seen.size()));
  EXPECT_GT(runnable, seen.size() * 3 / 4);
  EXPECT_EQ(join(missed, "\n"), "");
}

TEST(GuardCorpus, RunsTheSpiderPredictionsThatSqliteRuns) {
  SKIP_WITHOUT_CORPUS();
  SqliteFolder databases{"spider", {}};
  std::size_t runnable = 0;
  std::vector<std::string> missed;
  for (const Json& one : test::read_json_lines(corpus_path("spider/questions.jsonl"))) {
    tools::Workspace& workspace = databases[one["db"].text()];
    for (const auto& [system, sql] : one["predictions"].members()) {
      const auto expected = workspace.unguarded_database().run(sql.text(), {.seconds = 20});
      if (!expected) continue;
      ++runnable;
      const std::string problem = difference(*must(workspace.session({})), sql.text(), *expected);
      if (!problem.empty()) missed.push_back(cat(sql.text(), ": ", problem));
    }
  }
  EXPECT_GT(runnable, 1800U);
  EXPECT_EQ(join(missed, "\n"), "");
}

TEST(GuardCorpus, RunsTheTpcAndBankingGold) {
  SKIP_WITHOUT_CORPUS();
  for (const char* name : {"tpch", "tpcds"}) {
    std::string script = must(read_file(corpus_path(cat(name, "/schema.sql"))));
    for (const auto& path : must(list_folder(corpus_path(cat(name, "/data"))))) {
      script += cat("COPY ", split(file_name(path), '.')[0], " FROM ", dialects::duckdb.quote_text(path),
                    " (DELIMITER '|', HEADER);\n");
    }
    const auto workspace = whole(test::make_database_from_script(dialects::duckdb, script));
    for (const Json& one : test::read_json_lines(corpus_path(cat(name, "/queries.jsonl")))) {
      expect_own_result(*workspace, one["id"].text(), one["sql"].text());
    }
  }
  const auto banking = must(loading::open_workspace(corpus_path("banking-study/mart.yaml")));
  for (const Json& one : test::read_json_lines(corpus_path("banking-study/suite.jsonl"))) {
    if (one["expect"].has("sql")) expect_own_result(*banking, one["id"].text(), one["expect"]["sql"].text());
  }
}

// A copy of a database; if `shared`, each table has a tenant column and, ahead of its own rows, a second tenant's.
// Neither copy has keys, which would make SQLite break ties in another order in one than in the other.
std::string copy_of(const std::string& path, bool shared) {
  std::string script =
      cat("ATTACH ", dialects::duckdb.quote_text(cat("file:", path, "?immutable=1")), " AS original;\n");
  for (const auto& table : must(must(loading::open_database({path}, {.sandbox = false}))->schema()).tables) {
    const std::string name = dialects::duckdb.quote_name(table.name);
    script += cat("CREATE TABLE ", name, " AS SELECT *", shared ? ", 'other' AS owned_by" : "", " FROM original.", name,
                  ";\n");
    if (shared) script += cat("INSERT INTO main.", name, " SELECT *, 'mine' FROM original.", name, ";\n");
  }
  return test::make_database_from_script(dialects::sqlite, script);
}

TEST(GuardCorpus, HidesASecondTenantFromSpiderGold) {
  SKIP_WITHOUT_CORPUS();
  std::map<std::string, std::pair<std::shared_ptr<tools::Workspace>, std::shared_ptr<tools::Workspace>>> copies;
  for (const Json& one : test::read_json_lines(corpus_path("spider/questions.jsonl"))) {
    const std::string& sql = one["sql"].text();
    auto& [alone, shared] = copies[one["db"].text()];
    if (!alone) {
      const std::string path = corpus_path(cat("spider/database/", one["db"].text(), ".sqlite"));
      alone = whole(copy_of(path, false));
      shared = whole(copy_of(path, true), "{tenant: owned_by, columns: {owned_by: {hidden: true}}}");
    }
    const auto expected = must(alone->unguarded_database().run(sql, {}));
    EXPECT_EQ(difference(*must(shared->session({.tenant = "mine"})), sql, expected), "")
        << one["id"].text() << ": " << sql;
  }
}

}  // namespace
}  // namespace martlet
