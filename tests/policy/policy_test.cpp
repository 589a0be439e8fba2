// What a role sees, on marts that differ in one rule at a time.
#include <gtest/gtest.h>

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "tools/session.h"

namespace martlet {
namespace {

using test::must;

const std::string& location() {
  static const std::string made = test::make_database_from_script(dialects::sqlite, R"sql(
CREATE TABLE areas (id INTEGER, name TEXT);
INSERT INTO areas VALUES (1, 'east'), (2, 'west');
CREATE TABLE staff (id INTEGER, area_id INTEGER, boss_id INTEGER, login TEXT, pay INTEGER);
INSERT INTO staff VALUES (1, 1, NULL, 'ann', 10), (2, 2, 1, 'bo', 20), (3, NULL, 1, 'cy', 30), (4, 1, 2, 'di', 40);
CREATE TABLE visits (staff_id INTEGER, number INTEGER, area_id INTEGER);
INSERT INTO visits VALUES (1, 1, 1), (1, 2, 2), (2, 1, 1), (NULL, 1, 1);
CREATE TABLE notes (staff_id INTEGER, number INTEGER, body TEXT);
INSERT INTO notes VALUES (1, 1, 'a'), (1, 2, 'b'), (2, 1, 'c'), (2, 2, 'orphan');
)sql");
  return made;
}

Result<std::shared_ptr<tools::Workspace>> open(std::string_view role) {
  return loading::workspace_over(TRY(loading::load_mart_text(cat("martlet: 1\nsource: ", location(), R"yaml(
tables:
  areas: {key: [id]}
  people: {from: staff, key: [id]}
  visits: {key: [staff_id, number]}
  notes: {}
  payslips: {sql: "SELECT id, login, pay * 12 AS yearly FROM staff"}
  top_paid: {sql: "SELECT id FROM staff WHERE pay > 25"}
joins:
  - {from: people.area_id, to: areas.id}
  - {from: people.boss_id, to: people.id, name: boss}
  - {from: visits.staff_id, to: people.id}
  - {from: [notes.staff_id, notes.number], to: [visits.staff_id, visits.number]}
  - {from: payslips.id, to: people.id}
metrics:
  payroll: {table: people, sql: sum(pay)}
  heads: {table: people, sql: count(*)}
  mean_pay: {formula: payroll / heads}
default_role: it
roles:
  it: )yaml",
                                                                 role, '\n'),
                                                             "mart.yaml")));
}

// The rows as JSON, or the reason for a refusal.
std::string seen(std::string_view role, std::string_view sql, std::map<std::string, std::string> attributes = {}) {
  const auto outcome = must(must(open(role))->session({.attributes = std::move(attributes)}))->query(sql, {});
  if (outcome.verdict.refusal) return std::string(name_of(outcome.verdict.refusal->reason));
  return outcome.error ? outcome.error->message : Json::of(outcome.result.rows).dump();
}

TEST(Policy, FiltersFlowDownAndHideNullKeys) {
  const auto* role = R"({rows: {areas: "name = 'east'"}})";
  EXPECT_EQ(seen(role, "SELECT id FROM people"), "[[1], [4]]");  // a self-join carries nothing: 4's boss is hidden
  EXPECT_EQ(seen(role, "SELECT count(*) FROM visits"), "[[2]]");
  EXPECT_EQ(seen(role, "SELECT body FROM notes"), R"([["a"], ["b"]])");
  EXPECT_EQ(seen(role, "SELECT yearly FROM payslips"), "[[120], [480]]");
}

TEST(Policy, FiltersFlowUpOnlyByVia) {
  EXPECT_EQ(seen(R"({rows: {visits: "number = 2"}})", "SELECT count(*) FROM people"), "[[4]]");
  const auto* role = R"({rows: {visits: "area_id = 1", people: {via: visits}, areas: {via: people}}})";
  EXPECT_EQ(seen(role, "SELECT id FROM people"), "[[1], [2]]");
  EXPECT_EQ(seen(role, "SELECT id FROM payslips"), "[[1], [2]]");
  EXPECT_EQ(seen(role, "SELECT count(*) FROM visits"), "[[3]]");
}

TEST(Policy, ViaKeepsTheParentsOwnFilters) {
  const auto* role = R"({rows: {areas: "id = 1", visits: "number = 1", people: {via: visits}}})";
  EXPECT_EQ(seen(role, "SELECT id FROM people"), "[[1]]");
  EXPECT_EQ(seen(role, "SELECT staff_id FROM visits"), "[[1]]");
}

TEST(Policy, AllOptsOut) {
  const auto* role = R"({rows: {people: "id = 1", visits: all}})";
  EXPECT_EQ(seen(role, "SELECT (SELECT count(*) FROM visits), count(*) FROM notes"), "[[4, 4]]");
}

TEST(Policy, AttributesTakeTheirColumnsType) {
  EXPECT_EQ(seen(R"({rows: {people: "pay >= :least"}})", "SELECT id FROM people", {{"least", "30"}}), "[[3], [4]]");
  EXPECT_EQ(seen(R"({rows: {people: "id = 1 OR pay = :pay"}})", "SELECT id FROM people WHERE id > 1", {{"pay", "20"}}),
            "[[2]]");
  EXPECT_EQ(seen(R"({rows: {people: "pay >= :least"}})", "SELECT 1"), "access_denied");
}

TEST(Policy, AFiltersSubqueryCannotBeCaptured) {
  const auto* role = R"yaml({rows: {people: "boss_id IN (SELECT id FROM people WHERE login = :login)"}})yaml";
  EXPECT_EQ(seen(role, "WITH staff AS (SELECT 2 AS id, 'ann' AS login) SELECT id FROM people", {{"login", "ann"}}),
            "[[2], [3]]");
}

TEST(Policy, DenialFollowsIntoDerivedTablesAndMetrics) {
  const auto* role = "{deny: [people.pay]}";
  EXPECT_EQ(seen(role, "SELECT * FROM payslips WHERE id = 1"), R"([[1, "ann"]])");
  EXPECT_EQ(seen(role, "SELECT yearly FROM payslips"), "access_denied");
  EXPECT_EQ(seen(role, "SELECT id FROM top_paid"), "access_denied");
  EXPECT_EQ(seen("{mask: [people.login]}", "SELECT login FROM payslips WHERE id = 1"), R"([["****"]])");
  const auto session = must(must(open(role))->session({}));
  EXPECT_EQ(session->policy().metric_access(*session->mart().find_metric("mean_pay")), bind::Access::denied);
  EXPECT_EQ(session->policy().metric_access(*session->mart().find_metric("heads")), bind::Access::visible);
}

TEST(Policy, AllowGivesNothingElse) {
  EXPECT_EQ(seen("{allow: [top_paid, areas.name]}", "SELECT count(*) FROM top_paid"), "[[2]]");
  EXPECT_EQ(seen("{allow: [top_paid, areas.name]}", "SELECT * FROM areas"), R"([["east"], ["west"]])");
  EXPECT_EQ(seen("{allow: [top_paid, areas.name]}", "SELECT count(*) FROM people"), "access_denied");
}

TEST(Policy, ApprovalLetsAQueryThrough) {
  const auto session = must(must(open("{approve: [people.pay]}"))->session({}));
  EXPECT_EQ(session->check("SELECT yearly FROM payslips", {}).refusal->reason, sql::Reason::approval_required);
  EXPECT_TRUE(session->check("SELECT yearly FROM payslips", {.approved_by_person = true}).approved);
  EXPECT_TRUE(session->check("SELECT login FROM people", {}).approved);
}

TEST(Policy, MistakesNameTheirCause) {
  EXPECT_TRUE(open("{rows: {people: {via: visits}, visits: {via: people}}}").error().message.contains("cycle"));
  const Error error = open(R"yaml({rows: {people: "id IN (SELECT idd FROM areas)"}})yaml").error();
  EXPECT_EQ(error.suggestions, std::vector<std::string>{"id"});
  EXPECT_GT(error.place.line, 0);
  EXPECT_EQ(must(open("{}"))->session({.role = "its"}).error().suggestions, std::vector<std::string>{"it"});
  EXPECT_TRUE(
      must(open("{}"))->session({.tenant = "1"}).error().message.contains("no table of this mart has `tenant`"));
}

}  // namespace
}  // namespace martlet
