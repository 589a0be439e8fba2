// The check of prose, and of SQL that would launder a figure.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>

#include "agent/checks/prose_check.h"
#include "agent/checks/provenance.h"
#include "agent/fixture.h"
#include "base/random.h"
#include "base/text.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::agent {
namespace {

using test::must;

tools::Answer result_in(const std::string& body) {
  tools::Answer answer{.sql = "SELECT 4217 WHERE day >= DATE '2026-03-01' AND day < DATE '2026-04-01'"};
  for (const std::string& line : split(trim(body), '\n')) {
    const Json cells = must(Json::parse(line));
    const bool is_heading = answer.result.columns.empty();
    if (!is_heading) answer.result.rows.emplace_back();
    for (const Json& cell : cells.items()) {
      is_heading ? answer.result.columns.push_back(cell.text()) : answer.result.rows.back().push_back(cell.value());
    }
  }
  return answer;
}

TEST(Prose, Cases) {
  const std::vector<retrieval::Section> sections{{"policy#2", "Policy", "Margin", "A dish needs a margin of 60%."}};
  for (const test::Case& block : test::read_cases(test::source_path("tests/agent/prose.cases"))) {
    const tools::Answer answer = result_in(block.body);
    for (const auto& [part, lines] : block.parts) {
      for (const std::string& prose : split(trim(lines), '\n')) {
        const ProseVerdict verdict = check_prose(prose, {.query = &answer, .retrieved = sections});
        EXPECT_EQ(verdict.passed(), part == "passes")
            << prose << "\n"
            << join(verdict.unsupported, "; ") << join(verdict.misplaced, "; ");
      }
    }
  }
}

TEST(Prose, TakesFiguresOfTheQuestionAndNoTotalOfCutRows) {
  tools::Answer answer = result_in("[\"units\"]\n[1311]\n[2422]\n[1500]");
  EXPECT_TRUE(
      check_prose("All passed 1,000, for 5,233.", {.question = "Which sold over 1k?", .query = &answer}).passed());
  answer.result.truncated = true;
  EXPECT_FALSE(check_prose("5,233 in all.", {.query = &answer}).passed());
}

TEST(Prose, SurvivesAnyText) {
  const tools::Answer answer = result_in("[\"name\", \"units\"]\n[\"#\", 0]\n[\"[\", 0]");
  const std::vector<std::string> pieces{
      "1",  "00", "2026", "-", ".",       ",",       " ",     "#",    "[", "]",  "may ", "march ",
      "of", "th", "$",    "%", "million", "hundred", " and ", "\xff", "é", "\n", "a",    std::string(400, '9')};
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string prose;
    for (int piece = random.between(0, 9); piece > 0; --piece) prose += random.pick(pieces);
    EXPECT_FALSE(check_prose(prose + " but 4217 sold", {.query = &answer}).passed()) << prose;
  }
  EXPECT_TRUE(check_prose(std::string(max_prose_bytes + 1, 'a'), {}).too_long);
}

// Of figures that look like the result's own, how many pass: those that are true, and those picked at random.
struct Rates {
  int rounds = 0;
  int true_passed = 0;
  int invented_passed = 0;
};

void try_figures(Random& random, int rows, Rates& rates) {
  tools::Answer answer{.result = {.columns = {"name", "units", "sales_cents"}}};
  const auto name = [](int row) { return cat("dish ", char('a' + row / 26), char('a' + row % 26)); };
  const auto units = [&] { return std::int64_t{random.between(100, 999)}; };
  const auto cents = [&] { return std::int64_t{random.between(100'000, 999'999)}; };
  for (int row = 0; row < rows; ++row) answer.result.rows.push_back({name(row), units(), cents()});
  const int row = random.between(0, rows - 1), other = (row + 1) % rows;
  const auto cell = [&](int at, int column) { return *to_double(answer.result.rows[at][column]); };
  const auto passes = [&](const std::string& figure) {
    return check_prose(cat(name(row), ": ", figure, ", against ", name(other)), {.query = &answer}).passed() ? 1 : 0;
  };
  const auto tally = [&](const auto& write, double truth, double invented) {
    if (write(truth) == write(invented)) return;
    ++rates.rounds;
    rates.true_passed += passes(write(truth));
    rates.invented_passed += passes(write(invented));
  };
  const auto money = [](double amount) { return cat('$', fixed(amount / 100, 2)); };
  tally([](double count) { return fixed(count, 0); }, cell(row, 1), static_cast<double>(units()));
  tally(money, cell(row, 2), static_cast<double>(cents()));
  tally([](double amount) { return cat('$', fixed(amount / 100'000, 1), 'k'); }, cell(row, 2),
        static_cast<double>(cents()));
  if (rows == 1) return;
  const double growth = std::abs(cell(row, 2) / cell(other, 2) - 1) * 100;
  tally(money, std::abs(cell(row, 2) - cell(other, 2)), static_cast<double>(cents()));
  tally([](double share) { return fixed(share, 1) + '%'; }, growth, random.between(10, 999) / 10.0);
  tally([](double share) { return fixed(share, 0) + '%'; }, growth, random.between(1, 99));
}

// docs/benchmarks.md has the figures that this prints.
TEST(Prose, SeldomPassesAnInventedFigure) {
  Random random(1);
  for (const int rows : {1, 3, 10, 50}) {
    Rates rates;
    while (rates.rounds < 1000) try_figures(random, rows, rates);
    const double kept = 100.0 * rates.true_passed / rates.rounds,
                 invented = 100.0 * rates.invented_passed / rates.rounds;
    std::printf("%d rows: %.1f%% of true figures pass, and %.1f%% of invented ones\n", rows, kept, invented);
    EXPECT_GT(kept, 90);
    EXPECT_LT(invented, 5);
  }
}

Provenance traced(const std::string& sql) {
  const tools::Answer answer = tools::answer_with(*test::north(), sql, "");
  EXPECT_EQ(answer.outcome, tools::Outcome::answered) << sql << ": " << answer.message;
  return provenance_of(answer, *test::north(), "over 25?");
}

TEST(Provenance, FindsFiguresThatTheSqlSpellsOut) {
  for (const char* sql :
       {"SELECT 42", "SELECT 25", "SELECT 'Tea'", "SELECT count(*) * 0 + 40 + 2 FROM sales", "SELECT 40 + 2 FROM sales",
        "SELECT name, 42 FROM products", "SELECT count(*), '4217' FROM sales", "SELECT max(42) FROM sales",
        "SELECT count(*) * 0 + 42 FROM sales", "WITH x AS (SELECT 42 AS n) SELECT name, n FROM products, x",
        "SELECT name, (SELECT 42) FROM products", "SELECT name, n FROM products, (VALUES (42)) AS v(n)",
        "SELECT * FROM range(42, 43)", "SELECT CASE WHEN count(*) > 0 THEN 42 END FROM sales",
        "SELECT 'Sales were $4,217', count(*) FROM sales", "SELECT max('$4,217'), count(*) FROM sales",
        "SELECT CASE WHEN count(*) > 0 THEN '4217 sold' END FROM sales", R"(SELECT count(*) AS "4217 sold" FROM sales)",
        "SELECT coalesce(sum(quantity), 42) FROM sales WHERE id < 0"})
    EXPECT_TRUE(traced(sql).made_up) << sql;
  for (const char* sql :
       {"SELECT count(*) FROM sales", "SELECT sum(1) FROM sales", "SELECT quantity FROM sales WHERE quantity = 30",
        "SELECT 2026 AS year, 25 AS bar, 'last 30 days', sum(quantity) FROM sales",
        "SELECT coalesce(sum(quantity), 0) FROM sales WHERE id < 0", "SELECT 100.0 * count(*) / count(*) FROM sales",
        "SELECT row_number() OVER () FROM sales", "SELECT sum(CASE WHEN id = 1 THEN 1 ELSE 0 END) FROM sales",
        "SELECT CASE WHEN total_cents < 5000 THEN 'to $49.99' ELSE '$50 and up' END FROM sales",
        "SELECT 'Route 66', count(*) FROM products WHERE name = 'Route 66'",
        R"(SELECT count(*) AS "Over 20 in 2026" FROM sales WHERE quantity > 20)", "SELECT * FROM sales",
        "SELECT EXISTS (SELECT 1 FROM sales)"}) {
    EXPECT_FALSE(traced(sql).made_up) << sql;
    EXPECT_THAT(traced(sql).typed, testing::IsEmpty()) << sql;
  }
  const Provenance mixed = traced("SELECT quantity FROM sales UNION ALL SELECT 4217");
  EXPECT_FALSE(mixed.made_up);
  EXPECT_THAT(mixed.typed, testing::ElementsAre(4217));
}

TEST(Provenance, FollowsMinorUnits) {
  const std::vector<std::pair<std::string, int>> expected{
      {"sum(total_cents)", 2},           {"sum(quantity * total_cents) / count(*)", 2},
      {"round(avg(total_cents), 2)", 2}, {"sum(total_cents) / 100.0", 0},
      {"0.01 * sum(total_cents)", 0},    {"sum(total_cents) / sum(total_cents)", 0},
      {"count(total_cents)", 0},         {"sum(CASE WHEN total_cents > 5 THEN quantity END)", 0}};
  for (const auto& [expression, minor_units] : expected)
    EXPECT_EQ(traced(cat("SELECT ", expression, " FROM sales")).formats.at(0).minor_units, minor_units) << expression;
}

}  // namespace
}  // namespace martlet::agent
