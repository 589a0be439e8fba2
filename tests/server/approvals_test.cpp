// Queries that wait for a person's yes, and evaluation runs: what only some callers may do.
#include <algorithm>
#include <thread>

#include "cafes.h"
#include "db/sqlite/handle.h"
#include "dialects/sqlite/dialect.h"
#include "support/engines.h"
#include "support/scripted_model.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

constexpr const char* phone_sql = "SELECT phone FROM guests ORDER BY id LIMIT 2";
constexpr const char* phone_question = "number of guests by phone";

class Approvals : public Cafes {
 protected:
  Approvals() {
    const std::string asker = token_for({"mia", {"manager", "3"}, true}),
                      approver = token_for({"olga", {"owner", "3"}, true});
    start();
    asker_ = as(asker);
    approver_ = as(approver);
  }

  static Reply decide(const User& user, const Json& approval, bool yes) {
    return user.send("POST", "/v1/approvals/" + approval["id"].text(), Json::object({{"approve", yes}}));
  }
  static Reply go_on(const User& user, const Json& approval) {
    return user.send("POST", "/v1/ask", Json::object({{"approval", approval["id"]}}));
  }
  static Json human_step(const Json& answer) {
    for (const Json& step : answer["trace"].items()) {
      if (step["step"] == "approval" && step["actor"] == "human") return step["detail"];
    }
    return {};
  }

  User asker_;
  User approver_;
};

TEST_F(Approvals, AYesIsGivenBackWhenItsRowsDoNotReachTheAsker) {
  const std::string slow = cat("SELECT phone, (", endless_sql, ") FROM guests");
  const Json approval = asker_.query(slow)["approval"];
  ASSERT_EQ(decide(approver_, approval, true).status, 200);
  const auto state = [&] { return asker_.get("/v1/approvals/" + approval["id"].text())["state"].text(); };
  {
    const auto leaver = asker_.begin(slow);
    wait_until([&] { return state() == "used"; });
  }
  wait_until([&] { return state() == "approved" && log().back().verdict == "failed"; });
  EXPECT_EQ(asker_.send("DELETE", "/v1/approvals/" + approval["id"].text()).status, 403);
  EXPECT_EQ(approver_.send("DELETE", "/v1/approvals/" + approval["id"].text()).json()["state"], "pending");
}

TEST_F(Approvals, AYesFromSomeoneElseLetsTheQuestionGoOnOnce) {
  const Json stopped = asker_.ask(phone_question);
  const Json& approval = stopped["approval"];
  ASSERT_EQ(stopped["reason"], "approval_required");
  EXPECT_EQ(approval["can_decide"], false);
  EXPECT_EQ(go_on(asker_, approval).json()["approval"], approval);
  EXPECT_EQ(decide(asker_, approval, true).status, 403);

  const Json waiting = approver_.get("/v1/approvals?state=pending")["approvals"].items().at(0);
  EXPECT_EQ(waiting["sql"], stopped["sql"]);
  EXPECT_EQ(waiting["question"], phone_question);
  EXPECT_EQ(decide(approver_, approval, true).json()["state"], "approved");
  EXPECT_EQ(decide(approver_, approval, false).status, 409);
  EXPECT_EQ(go_on(approver_, approval).status, 404);
  EXPECT_EQ(log().back().verdict, "approved");

  const ServerProcess second(arguments({}));
  const Json answer = go_on({second.port(), asker_.token}, approval).json();
  EXPECT_EQ(answer["rows"], approver_.ask(phone_question)["rows"]);
  EXPECT_EQ(human_step(answer)["by"], "olga");
  EXPECT_EQ(go_on(asker_, approval).status, 409);
  const Json again = asker_.ask(phone_question);
  EXPECT_EQ(again["reason"], "approval_required");
  EXPECT_NE(again["approval"]["id"], approval["id"]);
}

TEST_F(Approvals, AFormWaitsAndGoesOnAsAQuestionDoes) {
  const Json stopped = asker_.post("/v1/ask", Json::object({{"form", "count(guests) by phone"}}));
  ASSERT_EQ(stopped["reason"], "approval_required");
  EXPECT_EQ(stopped["approval"]["question"], "form: count(guests) by guests.phone");
  decide(approver_, stopped["approval"], true);
  const Json answer = go_on(asker_, stopped["approval"]).json();
  EXPECT_EQ(answer["rows"], approver_.ask(phone_question)["rows"]);
  EXPECT_EQ(answer["rows"], approver_.post("/v1/ask", Json::object({{"form", answer["form"]}}))["rows"]);
  EXPECT_EQ(answer["rows"],
            approver_.mcp("ask", Json::object({{"form", answer["form"]}}))["result"]["structuredContent"]["rows"]);
}

TEST_F(Approvals, ANoIsAHumanStepAndGivesNoRows) {
  const Json last = asker_.ask("number of guests");
  const Json approval =
      asker_.post("/v1/ask", Json::object({{"question", "by phone"}, {"previous", last["question"]}}))["approval"];
  EXPECT_EQ(approval["question"], "Number of guests, by phone");
  decide(approver_, approval, false);
  EXPECT_EQ(asker_.get("/v1/approvals/" + approval["id"].text())["state"], "denied");
  const Json answer = go_on(asker_, approval).json();
  EXPECT_EQ(answer["outcome"], "refused");
  EXPECT_EQ(answer["rows"], Json::array());
  EXPECT_EQ(human_step(answer)["decision"], "no");
}

TEST_F(Approvals, AYesCoversThatSqlForThatCallerHoweverManyRaceForIt) {
  decide(approver_, asker_.query(phone_sql)["approval"], true);
  EXPECT_EQ(asker_.query("SELECT phone FROM guests")["reason"], "approval_required");
  EXPECT_EQ(as(token_for({"max", {"manager", "3"}})).query(phone_sql)["reason"], "approval_required");
  std::atomic<int> allowed = 0;
  {
    std::vector<std::jthread> racers;
    for (int i = 0; i < 6; ++i)
      racers.emplace_back([&] { allowed += asker_.query(phone_sql)["allowed"].is_true() ? 1 : 0; });
  }
  EXPECT_EQ(allowed, 1);
  const auto entries = must(store_->entries({.name = "mia", .verdict = "answered"}));
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].approvals.items().at(0)["by"], "olga");

  const Json arguments = Json::object({{"sql", "SELECT phone FROM guests LIMIT 1"}});
  EXPECT_THAT(asker_.mcp("run_sql", arguments).dump(), HasSubstr("approval_required"));
  decide(approver_, approver_.get("/v1/approvals")["approvals"].items().at(0), true);
  EXPECT_EQ(asker_.mcp("run_sql", arguments)["result"]["structuredContent"]["rows"].items().size(), 1);
}

TEST_F(Approvals, AreSeenOnlyByThoseWhoMaySeeTheirTenant) {
  const Json approval = asker_.query(phone_sql)["approval"];
  const std::string region =
      approver_.query("SELECT region FROM restaurants")["rows"].items().at(0).items().at(0).text();
  const auto area = [](const std::string& name) {
    return policy::Caller{"area_manager", std::nullopt, {{"region", name}}};
  };
  const std::vector<std::pair<store::Identity, bool>> people{
      {{"head", {"head_office"}, true}, true},
      {{"near", area(region), true}, true},
      {{"far", area(region == "West" ? "East" : "West"), true}, false},
      {{"far-but-named", {"area_manager", "3", {{"region", region == "West" ? "East" : "West"}}}, true}, false},
      {{"head-of-4", {"head_office", "4"}, true}, false},
      {{"neighbour", {"owner", "4"}, true}, false},
      {{"no-tenant", {"owner"}, true}, false},
      {{"no-right", {"owner", "3"}}, false}};
  for (const auto& [identity, sees] : people) {
    const User user = as(token_for(identity));
    EXPECT_EQ(user.get("/v1/approvals")["approvals"].items().size(), sees ? 1 : 0) << identity.name;
    if (sees) continue;
    EXPECT_EQ(user.send("GET", "/v1/approvals/" + approval["id"].text()).status, 404) << identity.name;
    EXPECT_EQ(decide(user, approval, true).status, identity.may_approve ? 404 : 403) << identity.name;
  }
}

using OwnApprovals = Cafes;

TEST_F(OwnApprovals, AreNotSeenThroughATenantWhoseIdDiffersInCase) {
  const std::string source =
      make_database_from_script(dialects::sqlite,
                                "CREATE TABLE t (org TEXT COLLATE NOCASE, region TEXT, pay INT);\n"
                                "INSERT INTO t VALUES ('acme', 'north', 1), ('ACME', 'south', 2);\n");
  write_mart(cat("martlet: 1\nsource: ", source, "\ntables: {t: {tenant: org}}\nroles:\n  clerk: {approve: [t.pay]}\n",
                 "  area: {all_tenants: true, rows: {t: \"region = 'north'\"}}\n"));
  const std::string approver = token_for({"nora", {"area"}, true});
  start();
  for (const char* tenant : {"acme", "ACME"})
    as(token_for({tenant == std::string("acme") ? "north" : "south", {"clerk", tenant}})).query("SELECT pay FROM t");
  const Json seen = as(approver).get("/v1/approvals")["approvals"];
  ASSERT_EQ(seen.items().size(), 1);
  EXPECT_EQ(seen.items()[0]["name"], "north");
}

TEST_F(Approvals, AYesRunsOneMessageOfABatch) {
  const Json arguments = Json::object({{"sql", phone_sql}});
  decide(approver_, asker_.query(phone_sql)["approval"], true);
  const Json message = Json::object({{"jsonrpc", "2.0"},
                                     {"method", "tools/call"},
                                     {"params", Json::object({{"name", "run_sql"}, {"arguments", arguments}})}});
  const Json batch = Json::array().push(Json(message).set("id", 1)).push(Json(message).set("id", 2));
  const Json replies =
      raw(request_text("POST", "/mcp", batch.dump(),
                       {{"Authorization", "Bearer " + asker_.token}, {"Content-Type", "application/json"}}))
          .json();
  EXPECT_EQ(replies.items().at(0)["result"]["isError"], false);
  EXPECT_EQ(replies.items().at(1)["result"]["structuredContent"]["reason"], "approval_required");
}

TEST_F(Approvals, ADecisionThatCannotBeLoggedIsNotTaken) {
  const Json approval = asker_.query(phone_sql)["approval"];
  db::SqliteHandle file;
  must(file.open(scratch_.path("martlet.store"), SQLITE_OPEN_READWRITE));
  must(file.execute("CREATE TRIGGER full_disk BEFORE INSERT ON log BEGIN SELECT raise(FAIL, 'disk is full'); END"));
  EXPECT_EQ(decide(approver_, approval, true).status, 503);
  EXPECT_EQ(as().send("GET", "/v1/ready").status, 503);
  must(file.execute("DROP TRIGGER full_disk"));
  wait_until([&] { return as().send("GET", "/v1/ready").status == 200; });
  EXPECT_EQ(asker_.query(phone_sql)["approval"]["state"], "pending");
  EXPECT_EQ(log().size(), 2);
}

using LocalApprovals = Cafes;

TEST_F(LocalApprovals, AreTheOperatorsOwnToGive) {
  start({"--role", "manager", "--tenant", "3"});
  const Json id = as().query(phone_sql)["approval"]["id"];
  as().post("/v1/approvals/" + id.text(), Json::object({{"approve", true}}));
  EXPECT_EQ(as().post("/v1/ask", Json::object({{"approval", id}}))["rows"].items().size(), 2);
}

class Evals : public Cafes {
 protected:
  std::string suite_ =
      scratch_.write("checks.jsonl",
                     R"({"id": "right", "tenant": 3, "question": "number of restaurants", "expect": {"rows": [[1]]}}
{"id": "wrong", "tenant": 3, "question": "number of restaurants", "expect": {"rows": [[8]]}}
{"id": "kept", "tenant": 3, "split": "holdout", "question": "sales", "expect": {"rows": [[0]]}}
)");
  std::string seal_ = scratch_.write("checks.jsonl.seal", R"({"version": 1, "seals": [{"split": "holdout"}]})");
};

TEST_F(Evals, RunLiveAndAreThenTheStoredVerdicts) {
  const std::string token = token_for({"eva", {"head_office"}, false, true}), sealed = must(read_file(seal_));
  start({"--suite", suite_});
  const User user = as(token), other = owner_of("3");
  for (const char* path : {"", "/checks", "/checks/run", "/checks/report"})
    EXPECT_EQ(other.send("GET", cat("/v1/evals", path)).status, 403);
  EXPECT_EQ(other.send("POST", "/v1/evals/checks/run").status, 403);
  EXPECT_EQ(user.get("/v1/evals")["suites"].dump(),
            R"([{"name": "checks", "size": 2, "sealed": 1, "stored": null, "running": false}])");
  for (const char* path : {"other", "checks/run", "checks/report"})
    EXPECT_EQ(user.send("GET", cat("/v1/evals/", path)).status, 404);

  EXPECT_EQ(user.send("POST", "/v1/evals/checks/run").status, 202);
  const auto events = user.send("GET", "/v1/evals/checks/run", {}, {{"Accept", "text/event-stream"}}).events();
  ASSERT_EQ(events.size(), 3);
  EXPECT_EQ(events[2].data["state"], "finished");
  EXPECT_EQ(events[2].data["passed"], 1);

  start({"--suite", suite_});
  const Json stored = as(token).get("/v1/evals/checks");
  EXPECT_EQ(stored["stored"]["wrong_answers"], 1);
  EXPECT_EQ(stored["cases"].items().at(1)["stored"]["verdict"], "wrong_answer");
  EXPECT_THAT(as(token).send("GET", "/v1/evals/checks/report").body, HasSubstr("number of restaurants"));
  EXPECT_EQ(must(read_file(seal_)), sealed);
}

TEST_F(Evals, RunOneAtATimeWithTheServersEngineAndCanBeStopped) {
  const ScriptedModel model({after(600'000, says("Too late."))});
  start(model.with_flags({"--tenant", "3", "--suite", "slow=" + suite_, "--engine", "agent", "--no-record"}));
  EXPECT_EQ(as().send("POST", "/v1/evals/slow/run").json()["state"], "running");
  wait_until([&] { return !model.requests().empty(); });
  EXPECT_EQ(as().send("POST", "/v1/evals/slow/run").status, 409);
  EXPECT_EQ(as().send("DELETE", "/v1/evals/slow/run").json()["state"], "stopped");
  EXPECT_EQ(as().get("/v1/evals/slow")["stored"], Json());
}

}  // namespace
}  // namespace martlet::test
