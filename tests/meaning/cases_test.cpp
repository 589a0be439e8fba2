// Each check's case file on every engine, and what holds for all the checks.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "loading/workspace.h"
#include "mart/keys.h"
#include "meaning/fixture.h"
#include "sql/walk.h"
#include "support/engines.h"
#include "support/examples.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

void run_parcel_cases(tools::Workspace& workspace, bool run) {
  for (const std::string_view code : mart::keys::findings) {
    run_cases(cat("tests/meaning/parcels/", code, ".cases"), workspace, run);
  }
}

auto coded(const std::string& code) { return Field(&meaning::Finding::code, code); }

std::string repeated(std::size_t count, std::string_view separator, sql::Callback<std::string(std::size_t)> piece) {
  std::vector<std::string> pieces;
  for (std::size_t i = 0; i < count; ++i) pieces.push_back(piece(i));
  return join(pieces, separator);
}

TEST(MeaningOnEngines, FlagsAndPassesEachCase) {
  // The cases write dates as plain strings, which Trino alone will not compare with a date.
  for (const Dialect dialect : engines()) run_parcel_cases(*parcels(dialect), dialect != dialects::trino);
}

TEST(Meaning, FlagsAndPassesEachCaseInTrinosDialect) { run_parcel_cases(*parcels_as_trino(), false); }

TEST(Meaning, FlagsAndPassesEachCaseOnTheExamples) {
  for (const Dialect dialect : {dialects::duckdb, dialects::postgres}) {
    for (const std::string name : {"cafes", "ledger", "shop"}) {
      const auto workspace = must(loading::open_workspace(example_mart(name, dialect)));
      run_cases(cat("tests/meaning/examples/", name, ".cases"), *workspace, true);
    }
  }
}

class Parcels : public testing::Test {
 protected:
  std::shared_ptr<tools::Session> session(const policy::Caller& caller = {}) {
    return must(workspace_->session(caller));
  }

 private:
  std::shared_ptr<tools::Workspace> workspace_ = parcels(dialects::sqlite);
};

TEST_F(Parcels, FindingsComeInTheOrderOfTheTextAndPointAtIt) {
  const std::string sql = "SELECT sum(postage) FROM parcels WHERE grams = NULL AND stage = 'gone'";
  std::vector<std::string> places;
  for (const auto& finding : findings(*session(), sql)) {
    places.push_back(cat(finding.code, " ", sql.substr(finding.span.begin, finding.span.end - finding.span.begin)));
  }
  EXPECT_THAT(places, ElementsAre("mixed_units sum(postage)", "null_trap grams = NULL", "unknown_value 'gone'"));
}

TEST_F(Parcels, AFaultInACteThatIsReadTwiceIsReportedOnce) {
  EXPECT_THAT(findings(*session(),
                       "WITH v AS (SELECT id FROM vans WHERE kind = 'steam') SELECT * FROM v a JOIN v b USING (id)"),
              ElementsAre(coded("unknown_value")));
}

TEST(Meaning, ACodeThatIsOffIsNotLookedFor) {
  const auto session = must(parcels(dialects::sqlite, "findings: {mixed_units: off}\n")->session({}));
  EXPECT_THAT(findings(*session, "SELECT sum(postage) FROM parcels"), ElementsAre(coded("missing_filter")));
}

TEST_F(Parcels, AnEmptyResultSuggestsTheNearestRealValue) {
  const auto explained = [&](const std::string& literal) {
    return describe(session()->query(cat("SELECT id FROM depots WHERE name = ", literal), {}).verdict.findings);
  };
  EXPECT_THAT(explained("'koln sud'"), HasSubstr("unknown_value: no rows came back"));
  EXPECT_THAT(explained("'koln sud'"), HasSubstr("[Köln Süd]"));
  EXPECT_THAT(explained("'Boulder'"), HasSubstr("[Boulder ]"));
  EXPECT_THAT(explained("'Bolder '"), HasSubstr("[Boulder ]"));
  EXPECT_EQ(explained("'Timbuktu'"), "");
  EXPECT_EQ(explained("'Köln Süd' AND bays = 0"), "");
}

TEST_F(Parcels, AnEmptyResultSuggestsNothingOfAnotherTenant) {
  const auto outcome =
      session({.role = "local", .tenant = "1"})->query("SELECT id FROM depots WHERE name = 'boulder'", {});
  ASSERT_TRUE(outcome.succeeded());
  EXPECT_THAT(outcome.verdict.findings, IsEmpty());
}

TEST_F(Parcels, CallsThatLackTheirArgumentsAreLeftToTheEngine) {
  const std::string sql =
      "SELECT min(), max(*), sum(), sum(*) - sum(on_hand), coalesce() FROM shelves "
      "WHERE (SELECT min() FROM parcels) <= date() AND (SELECT max(delivered_at) FROM parcels) <= date()";
  EXPECT_THAT(findings(*session(), sql), testing::Contains(coded("stock_over_time")));
}

TEST_F(Parcels, AHugeListGivesAFewFindings) {
  const std::string list = repeated(60'000, ",", [](std::size_t i) { return cat("'k", i, "'"); });
  EXPECT_EQ(findings(*session(), cat("SELECT id FROM vans WHERE kind IN (", list, ")")).size(), 10U);
}

TEST_F(Parcels, FindsAFaultAmongThousandsOfBranches) {
  const std::string branches = repeated(2000, " UNION ALL ", [](std::size_t i) {
    return cat("SELECT sum(on_hand) AS n FROM shelves WHERE counted_on ", i == 1999 ? ">" : "=", " '2026-03-01'");
  });
  EXPECT_THAT(findings(*session(), branches), ElementsAre(coded("stock_over_time")));
  const std::string rows =
      repeated(2000, " UNION ALL ", [](std::size_t) { return "SELECT budget, currency FROM depots"; });
  EXPECT_THAT(findings(*session(), cat("SELECT sum(budget) FROM (", rows, ") u GROUP BY currency")), IsEmpty());
  EXPECT_THAT(findings(*session(), cat("SELECT sum(budget) FROM (", rows, ") u")), ElementsAre(coded("mixed_units")));
}

TEST_F(Parcels, FindsAFaultAmongHundredsOfJoins) {
  const std::string joins =
      repeated(254, " ", [](std::size_t i) { return cat("JOIN vans v", i + 1, " ON v", i + 1, ".id = v", i, ".id"); });
  EXPECT_THAT(findings(*session(), cat("SELECT sum(v0.seats) FROM vans v0 ", joins)), IsEmpty());
  EXPECT_THAT(
      findings(*session(), cat("SELECT sum(v0.seats) FROM vans v0 ", joins, " JOIN trips t ON t.van_id = v254.id")),
      ElementsAre(coded("fan_out")));
}

TEST_F(Parcels, EndsOnDefinitionsThatDoubleAtEachLevel) {
  const std::string levels =
      repeated(80, ", ", [](std::size_t i) { return cat("c", i + 1, " AS (SELECT x + x AS x FROM c", i, ")"); });
  const auto found =
      findings(*session(), cat("WITH c0 AS (SELECT budget AS x FROM depots), ", levels, " SELECT sum(x) FROM c80"));
  EXPECT_THAT(found, testing::Each(coded("mixed_units")));
}

}  // namespace
}  // namespace martlet::test
