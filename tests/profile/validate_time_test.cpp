// `validate` on validity, histories, range joins, grains, running totals and dated statuses.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "loading/mart.h"
#include "profile/validation/validate.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::profile {
namespace {

test::TableData spaced_table(std::string name, std::vector<std::string> columns, const std::string& rows) {
  test::TableData data{std::move(name), std::move(columns)};
  for (const std::string& line : split(rows, ';')) {
    Row& row = data.rows.emplace_back();
    for (const std::string& cell : split(trim(line), ' ')) row.push_back(cell == "-" ? Value() : Value(cell));
  }
  return data;
}

std::vector<std::string> time_problems(Dialect dialect, bool faulty) {
  const auto rows = [&](std::string_view sound, std::string_view fault) {
    return cat(sound, faulty ? "; " : "", faulty ? fault : "");
  };
  const std::string source = test::make_database(
      dialect, {spaced_table("tiers", {"id BIGINT", "state VARCHAR", "since DATE", "till DATE", "latest BOOLEAN"},
                             rows("1 old 2026-01-01 2026-02-01 0; 1 new 2026-02-01 - 1",
                                  "1 old 2026-03-01 - 1; 2 new 2026-05-01 2026-04-01 0; 3 new 2026-01-01 - 0")),
                spaced_table("bands", {"low BIGINT", "high BIGINT"}, rows("0 10; 10 -", "5 10")),
                spaced_table("counts", {"month VARCHAR", "total BIGINT", "tier_id BIGINT"},
                             rows("2026-01 1 1; 2026-02 5 1", "2026-3 2 1")),
                spaced_table("plans", {"starts DATE"}, rows("2026-01-31; 2026-02-28", "2026-01-15"))});
  const auto loaded = test::must(loading::load_mart_text(R"(martlet: 1
tables:
  tiers:
    validity: {start: since, end: till, current: latest, key: id}
    columns: {till: {date_of: {state: old}}}
  bands:
  counts: {time: month, grain: month, columns: {total: {agg: running_total}}}
  plans: {time: starts, grain: month}
joins:
  - {from: counts.total, to: bands.low, until: bands.high}
  - {from: counts.tier_id, to: tiers.id}
metrics:
  monthly: {table: plans, sql: count(*), grain: month}
)",
                                                         "mart.yaml", {.source = source}));
  std::vector<std::string> problems;
  for (const Outcome& outcome : test::must(validate(loaded)).outcomes) {
    if (!outcome.problem.empty()) problems.push_back(cat(outcome.check, ' ', outcome.subject, ": ", outcome.problem));
  }
  return problems;
}

TEST(ValidateTimeOnEngines, PassesSoundDataAndNamesEachFault) {
  using testing::StartsWith;
  for (const Dialect dialect : test::engines()) {
    SCOPED_TRACE(name_of(dialect));
    EXPECT_THAT(time_problems(dialect, false), testing::IsEmpty());
    EXPECT_THAT(time_problems(dialect, true),
                testing::ElementsAre(
                    StartsWith("validity tiers.till: 1 row with an end before"),
                    StartsWith("history tiers.till: 1 row still in force"),
                    StartsWith("history tiers.latest: 1 row marked as current"),
                    StartsWith("history tiers.latest: 1 row with no end"), StartsWith("date_of tiers.till: 1 row"),
                    StartsWith("grain counts.month: 1 row"), StartsWith("running_total counts.total: 1 row"),
                    StartsWith("grain plans.starts: 1 row"), StartsWith("join bands.low: 1 row whose range overlaps")));
  }
}

}  // namespace
}  // namespace martlet::profile
