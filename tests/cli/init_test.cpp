// The init and validate commands, run as a user would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet {
namespace {

using test::must;
using test::run_martlet;
using testing::HasSubstr;

constexpr const char* expenses =
    "Date,Description,Category,Amount\n2026-01-02,Market,Groceries,31.20\n2026-01-03,Bus,Transport,2.50\n"
    "2026-02-09,Bakery,Groceries,4.10\n2026-02-10,Tram,Transport,2.50\n";

std::string rows_for(const std::string& mart, const std::string& question) {
  const test::Ran ran = run_martlet({"ask", "--mart", mart, "--json", question});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  return must(Json::parse(ran.out))["rows"].dump();
}

TEST(InitCommand, NeverOverwritesUnasked) {
  test::Scratch scratch;
  const std::string source = scratch.write("expenses.csv", expenses);
  const std::string mart = scratch.write("mart.yaml", "mine");
  const test::Ran refused = run_martlet({"init", source, "-o", mart});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  EXPECT_EQ(must(read_file(mart)), "mine");
  EXPECT_EQ(run_martlet({"init", source, "-o", source, "--force"}).status, 2);
  EXPECT_EQ(must(read_file(source)), expenses);

  const test::Ran forced = run_martlet({"init", source, "-o", mart, "--force", "--json"});
  EXPECT_EQ(must(Json::parse(forced.out))["tables"].integer(), 1);
  EXPECT_THAT(must(read_file(mart)), HasSubstr("source: expenses.csv\n"));
  EXPECT_THAT(run_martlet({"init", source, "-o", "-"}).out, HasSubstr(absolute_path(source)));
}

TEST(ValidateCommand, ExitsOneOnDriftUntilAnUpdate) {
  test::Scratch scratch;
  scratch.write("expenses.csv", expenses);
  const std::string mart = scratch.path("mart.yaml");
  ASSERT_EQ(run_martlet({"init", scratch.path(), "-o", mart}).status, 0);
  EXPECT_EQ(run_martlet({"validate", "--mart", mart}).status, 0);

  scratch.write("expenses.csv", std::string(expenses) + "2026-03-01,Flat,Rent,900.00\n");
  const test::Ran drifted = run_martlet({"validate", "--mart", mart, "--json"});
  EXPECT_EQ(drifted.status, 1);
  EXPECT_THAT(drifted.out, HasSubstr("Rent"));
  EXPECT_EQ(run_martlet({"init", "--update", "-o", mart}).status, 0);
  EXPECT_EQ(run_martlet({"validate", "--mart", mart}).status, 0);
}

TEST(ValidateCommand, ExitsOneForWhatTheSourceLacksAndTwoForABadFile) {
  test::Scratch scratch;
  scratch.write("expenses.csv", expenses);
  const auto status_with = [&](const std::string& tables) {
    const std::string mart = scratch.write("mart.yaml", "martlet: 1\nsource: expenses.csv\ntables: " + tables);
    return run_martlet({"validate", "--mart", mart}).status;
  };
  EXPECT_EQ(status_with("{gone: {}}"), 1);
  EXPECT_EQ(status_with("{expenses: {key: [gone]}}"), 1);
  EXPECT_EQ(status_with("{expenses: {filter: gone > 1}}"), 1);
  EXPECT_EQ(status_with("{expenses: {kee: [Date]}}"), 2);
}

TEST(InitCommand, SaysHowFilesWereReadEachTime) {
  test::Scratch scratch;
  const std::string source = scratch.write("units.csv", "shop,units\nx,1\ny,2\nTotal,3\n");
  const std::string first = run_martlet({"init", source, "-o", "-"}).err;
  EXPECT_THAT(first, HasSubstr("skipped 1 row of totals"));
  EXPECT_EQ(run_martlet({"init", source, "-o", "-"}).err, first);
}

TEST(DocsCommand, WithholdsTheNamesThatInitDoesAndNeedsNoTitle) {
  test::Scratch scratch;
  scratch.write("t.csv", "Asiakas,region\nAino Koski,Far North\nUte Lenz,Deep South\n");
  const std::string mart = scratch.write("mart.yaml", "martlet: 1\nsource: t.csv\ntables: {t: {}}\n");
  const std::string text = run_martlet({"docs", "--mart", mart, "--level", "values"}).out;
  EXPECT_THAT(text, testing::StartsWith("Write one SELECT"));
  EXPECT_THAT(text, HasSubstr("Far North"));
  EXPECT_FALSE(text.contains("Koski")) << text;
}

TEST(InitCommand, OnePersonsFileAnswersWithNoEditing) {
  test::Scratch scratch;
  const std::string mart = scratch.path("mart.yaml");
  ASSERT_EQ(run_martlet({"init", scratch.write("expenses.csv", expenses), "-o", mart}).status, 0);
  EXPECT_THAT(rows_for(mart, "total amount by category"), HasSubstr("35.3"));
  EXPECT_THAT(rows_for(mart, "spending on groceries in January 2026"), HasSubstr("31.2"));
}

TEST(InitCommand, ChinookAnswersWithNoEditing) {
  SKIP_WITHOUT_CORPUS();
  const test::Scratch scratch;
  const std::string mart = scratch.path("music.yaml");
  ASSERT_EQ(run_martlet({"init", test::corpus_path("chinook/Chinook_Sqlite.sqlite"), "-o", mart}).status, 0);
  const Json rows = must(Json::parse(rows_for(mart, "how many customers by country")));
  EXPECT_EQ(rows.items().size(), 24);
  EXPECT_THAT(rows.items(), testing::Contains(Json::array({"USA", 13})));
}

}  // namespace
}  // namespace martlet
