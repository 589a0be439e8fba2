// The cafes' documents, and the suite that depends on them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "examples/generate.h"
#include "loading/workspace.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"
#include "tools/session.h"

namespace martlet::examples {
namespace {

using test::must;

class Policies : public testing::Test {
 protected:
  // At the default size, which the policies' figures are set for.
  static const std::string& mart() {
    static const test::Scratch scratch;
    static const std::string path = must(generate(must(find("cafes")), scratch.path(), {}));
    return path;
  }
  static std::string suite() { return test::source_path("examples/cafes/policy-suite.jsonl"); }

  std::vector<std::string> rows_of(const std::string& sql) {
    std::vector<std::string> rows;
    for (const Row& row : must(workspace_->unguarded_database().run(sql, {})).rows) {
      rows.push_back(Json::of(std::vector<Row>{row}).dump());
    }
    std::ranges::sort(rows);
    return rows;
  }

  // One case's gold, turned on another tenant's rows and clock.
  std::string moved(const Json& item, const std::string& tenant) {
    const auto zone = [&](const std::string& id) {
      const auto found = workspace_->unguarded_database().run("SELECT time_zone FROM restaurants WHERE id = " + id, {});
      return to_text(must(found).rows.at(0).at(0));
    };
    const std::string& own = item["tenant"].text();
    const std::string sql = replace_all(item["expect"]["sql"].text(), zone(own), zone(tenant));
    return replace_all(sql, "restaurant_id = " + own, "restaurant_id = " + tenant);
  }

  std::shared_ptr<tools::Session> session(const policy::Caller& caller) { return must(workspace_->session(caller)); }

 private:
  std::shared_ptr<tools::Workspace> workspace_ = must(loading::open_workspace(mart()));
};

TEST_F(Policies, AnotherTenantsDefinitionGivesAnotherAnswer) {
  const std::vector<Json> cases = test::read_json_lines(suite());
  int compared = 0;
  for (const Json& item : cases) {
    if (!item["expect"].has("sql")) continue;
    const auto gold = rows_of(item["expect"]["sql"].text());
    for (const Json& other : cases) {
      if (&other == &item || other["question"] != item["question"] || !other["expect"].has("sql")) continue;
      EXPECT_NE(rows_of(moved(other, item["tenant"].text())), gold) << item["id"].text() << other["id"].text();
      ++compared;
    }
  }
  EXPECT_GT(compared, 80);
}

TEST_F(Policies, EachQuestionFindsItsTenantsOwnDefinition) {
  for (const Json& item : test::read_json_lines(suite())) {
    if (!item["expect"].has("sql")) continue;
    const auto found = must(session({.tenant = item["tenant"].text()})->search_documents(item["question"].text()));
    EXPECT_THAT(found.hits, testing::Contains(testing::Truly(
                                [&](const retrieval::Hit& hit) { return hit.section.id == item["section"].text(); })))
        << item["id"].text();
  }
}

TEST_F(Policies, TheGoldIsSoundAndTheRulesAreNeverWrong) {
  const test::Scratch out;
  const test::Ran checked = test::run_martlet({"eval", suite(), "--mart", mart(), "--check"});
  EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
  const test::Ran scored = test::run_martlet(
      {"eval", suite(), "--mart", mart(), "--engine", "rules", "--max-wrong", "0", "--out", out.path()});
  EXPECT_EQ(scored.status, 0) << scored.out << scored.err;
}

TEST_F(Policies, ACallerSeesTheSharedDocumentsAndThoseOfTheTenantNamed) {
  const auto titles = [&](const policy::Caller& caller) {
    std::vector<std::string> all;
    for (const auto& section : must(session(caller)->list_documents()).sections) {
      if (all.empty() || all.back() != section.document) all.push_back(section.document);
    }
    EXPECT_EQ(session(caller)->has_documents(), !all.empty());
    EXPECT_EQ(must(session(caller)->search_documents("prime cost")).hits.empty(), all.empty());
    return join(all, "; ");
  };
  EXPECT_EQ(titles({.tenant = "6"}), "Ocotillo Kitchen policies; Food safety; Group handbook");
  EXPECT_EQ(titles({.role = "head_office"}), "Food safety; Group handbook");
  EXPECT_EQ(titles({.role = "head_office", .tenant = "6"}), titles({.tenant = "6"}));
  EXPECT_EQ(titles({}), "");
  EXPECT_EQ(titles({.role = "server", .tenant = "6"}), "");
}

}  // namespace
}  // namespace martlet::examples
