#include "tools/documentation/documentation.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::tools {
namespace {

using test::must;

std::shared_ptr<Session> session_for(const policy::Caller& caller) {
  static const std::string location = test::make_database_from_script(dialects::sqlite, R"sql(
CREATE TABLE members (id INTEGER, gym INTEGER, name TEXT, plan TEXT, tier TEXT, pin TEXT, discount INTEGER);
INSERT INTO members VALUES (1, 1, 'Ida Bell', 'monthly', 'gold', 'a', 5), (2, 1, 'Tom Roy', NULL, 'it''s `x`', 'b', 0), (3, 2, 'Al Fox', 'RIVAL', 'RIVAL', 'c', 9);
CREATE TABLE visits (id INTEGER, member_id INTEGER, at DATETIME, fee INTEGER, state TEXT);
INSERT INTO visits VALUES (1, 1, '2026-01-01 10:00:00', 500, 'kept'), (2, 3, '2026-01-02 10:00:00', 700, 'RIVAL');
)sql");
  const std::string text = cat("source: ", location, R"yaml(
martlet: 1
name: gyms
today: 2026-02-01
tables:
  members:
    key: id
    tenant: gym
    columns: {pin: {hidden: true}, plan: {values: {monthly: [rolling], RIVAL: [RIVAL too]}}}
  visits:
    description: One row per visit.
    key: id
    time: at
    filter: state = 'kept'
    tenant: {via: members}
    columns: {fee: {unit: EUR, minor_units: 2}}
joins: [{from: visits.member_id, to: members.id}]
metrics:
  takings: {table: visits, sql: sum(fee), requires: [time_window]}
  given_away: {table: visits, sql: sum(members.discount)}
  generosity: {formula: given_away / takings}
segments: {favoured: {table: members, where: discount > 0}}
verified: [{question: Who pays least, sql: SELECT id FROM members ORDER BY discount DESC}]
roles: {owner: {}, desk: {deny: [members.discount], mask: [members.tier]}}
)yaml");
  return must(must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml"))))->session(caller));
}

std::string markdown(const std::string& role, Level level) {
  return to_markdown(must(document(*session_for({role, "1", {}}), {.level = level})));
}

TEST(Documentation, EachLevelAddsToTheLast) {
  const std::string bare = markdown("owner", Level::bare), values = markdown("owner", Level::values),
                    full = markdown("owner", Level::full);
  EXPECT_TRUE(bare.contains("- tier TEXT\n") && !bare.contains("gold")) << bare;
  EXPECT_TRUE(values.contains("Values: `'monthly', NULL`") && values.contains("`` 'gold', 'it''s `x`' ``")) << values;
  EXPECT_FALSE(values.contains("Ida") || values.contains("takings") || values.contains("One row per visit")) << values;
  for (const char* fact :
       {"Today is 2026-02-01", "Grain: one row for each `id`", "Periods follow `visits.at`", "`state = 'kept'`",
        "In EUR", "100 to the unit", "`visits.member_id = members.id`. Repeats a row of members",
        "takings: `sum(fee)` on visits", "Needs a period", "rolling", "generosity", "favoured", "Who pays least"}) {
    EXPECT_TRUE(full.contains(fact)) << fact << '\n' << full;
  }
}

TEST(Documentation, ShowsOnlyWhatTheCallerMaySee) {
  for (const Level level : {Level::bare, Level::values, Level::full}) {
    const auto documentation = must(document(*session_for({"desk", "1", {}}), {.level = level}));
    const std::string text = to_markdown(documentation) + to_json(documentation).dump();
    for (const char* secret :
         {"RIVAL", "pin ", "\"pin\"", "discount", "given_away", "generosity", "favoured", "Who pays", "gold"}) {
      EXPECT_FALSE(text.contains(secret)) << secret << '\n' << text;
    }
    EXPECT_TRUE(text.contains("Masked"));
  }
}

TEST(Documentation, CutsALargeMartToTheQuestion) {
  std::string script =
      "CREATE TABLE regions (id INTEGER, name TEXT);\nCREATE TABLE depots (id INTEGER, region_id INTEGER);\n"
      "CREATE TABLE parcels (id INTEGER, depot_id INTEGER, grams INTEGER, note TEXT);\n";
  std::string tables = "regions: {}, depots: {}, parcels: {}";
  for (int i = 0; i < 200; ++i) {
    script += cat("CREATE TABLE log_", i, " (id INTEGER, name TEXT, parcel_hint TEXT);\n");
    tables += cat(", log_", i, ": {}");
  }
  const std::string text =
      cat("martlet: 1\nsource: ", test::make_database_from_script(dialects::sqlite, script), "\ntables: {", tables,
          "}\n", "joins: [{from: parcels.depot_id, to: depots.id}, {from: depots.region_id, to: regions.id}]\n",
          "metrics: {freight: {table: parcels, sql: sum(grams), synonyms: [weight shipped]}}");
  const auto session =
      must(must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml"))))->session({}));

  const auto cut = must(document(*session, {.question = "What weight did we ship in each region, by name?"}));
  std::vector<std::string> names;
  for (const auto& table : cut.tables) names.push_back(table.name);
  EXPECT_EQ(names, (std::vector<std::string>{"regions", "depots", "parcels"}));
  EXPECT_EQ(cut.joins.size(), 2U);
  EXPECT_EQ(cut.definitions.size(), 1U);
  EXPECT_EQ(cut.tables_left_out, 200U);
  for (const std::size_t budget : {120, 200, 1500}) {
    for (const char* question : {"freight by region", ""}) {
      EXPECT_LE(estimate_tokens(to_markdown(must(document(*session, {.question = question, .max_tokens = budget})))),
                budget);
    }
  }
  EXPECT_TRUE(document(*session, {.max_tokens = 5}).error().message.contains("5 tokens"));
}

}  // namespace
}  // namespace martlet::tools
