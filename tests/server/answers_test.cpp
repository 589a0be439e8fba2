// Questions, SQL and the catalogue over HTTP, and the audit log of them.
#include <csignal>
#include <thread>

#include "cafes.h"
#include "db/sqlite/handle.h"
#include "description.h"
#include "support/program.h"
#include "support/scripted_model.h"

namespace martlet::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using Texts = std::vector<std::string>;

const HeaderList streamed{{"Accept", "text/event-stream"}};

Texts each(const Json& list, std::string_view key) {
  Texts texts;
  for (const Json& item : list.items()) texts.push_back(item[key].text());
  return texts;
}

Json question(const std::string& text) { return Json::object({{"question", text}}); }

using Answers = Cafes;

TEST_F(Answers, AreThoseOfTheCommandLineWithFormats) {
  start({"--tenant", "3"});
  const Json answer = as().ask("sales and gross margin by month");
  const Ran asked = run_martlet(
      {"ask", "sales and gross margin by month", "--json", "--tenant", "3", "--mart", scratch_.path("mart.yaml")});
  const Json expected = must(Json::parse(asked.out));
  ASSERT_FALSE(answer["rows"].items().empty());
  for (const char* key : {"outcome", "message", "columns", "rows", "sql"}) EXPECT_EQ(answer[key], expected[key]);
  const auto& formats = answer["formats"].items();
  EXPECT_EQ(each(answer["formats"], "kind"), (Texts{"date", "number", "number"}));
  EXPECT_EQ(each(answer["formats"], "format"), (Texts{"", "money", "percent"}));
  EXPECT_EQ(formats[0]["grain"], "month");
  EXPECT_EQ(formats[1]["minor_units"], 2);
  EXPECT_EQ(formats[1]["unit"], "USD");

  const Json own = as().query(
      "SELECT party_size, min(id) AS first_id, sum(tip) AS tips, count(tip) AS n "
      "FROM (SELECT party_size, id, tip_cents AS tip FROM orders) GROUP BY 1");
  EXPECT_EQ(each(own["formats"], "is_measure"), (Texts{"false", "false", "true", "true"}));
  EXPECT_EQ(each(own["formats"], "minor_units"), (Texts{"0", "0", "2", "0"}));
}

TEST_F(Answers, FollowFromTheOneBeforeOnAnyServer) {
  start({"--tenant", "3"});
  const ServerProcess second(arguments({"--tenant", "3"}));
  const User elsewhere{second.port()};
  const Json asked_back = as().ask("labor cost by job");
  ASSERT_EQ(asked_back["outcome"], "clarify");
  const Json settled = elsewhere.post("/v1/ask", question("last month").set("previous", asked_back["question"]));
  EXPECT_EQ(settled["rows"], as().ask("labor cost by job last month")["rows"]);
  EXPECT_EQ(settled["outcome"], "answered");
  const Json by_number = elsewhere.post("/v1/ask", question("1").set("conversation", asked_back["conversation"]));
  ASSERT_EQ(asked_back["options"].items().at(0), "last month");
  EXPECT_EQ(by_number["rows"], settled["rows"]);
}

TEST_F(Answers, StreamTheirStepsWithoutData) {
  start({"--tenant", "3"});
  const std::vector<Event> events = as().send("POST", "/v1/ask", question("sales by channel"), streamed).events();
  ASSERT_GT(events.size(), 3);
  EXPECT_EQ(events.back().name, "answer");
  EXPECT_EQ(events.back().data["rows"], as().ask("sales by channel")["rows"]);
  Texts steps;
  for (const Event& event : std::span(events).first(events.size() - 1)) {
    steps.push_back(event.data["step"].text());
    EXPECT_EQ(event.data["detail"], Json::object());
  }
  EXPECT_EQ(steps, each(events.back().data["trace"], "step"));
  EXPECT_EQ(as().send("POST", "/v1/ask", question(" "), streamed).status, 400);
}

TEST_F(Answers, ToSqlKeepTheGuardAndTheMartsLimit) {
  start({"--tenant", "3"});
  EXPECT_EQ(as().query("DROP TABLE orders")["reason"], "not_select");
  EXPECT_EQ(as().query("SELECT 12345678901234567890.12")["rows"].dump(), "[[12345678901234567890.12]]");
  const Json wrong = Json::object({{"sql", "SELECT count(*) FROM orders WHERE status = 'payed'"}});
  const Json checked = as().post("/v1/check", wrong);
  EXPECT_EQ(each(checked["findings"], "code"), Texts{"unknown_value"});
  EXPECT_EQ(as().post("/v1/query", Json(wrong).set("strict", true))["reason"], "finding");
  Json many = Json::object({{"sql", "SELECT a.id FROM orders a, orders b"}});
  EXPECT_EQ(as().post("/v1/query", many.set("max_rows", 2))["rows"].items().size(), 2);
  EXPECT_EQ(as().post("/v1/query", many.set("max_rows", 100'000))["rows"].items().size(), 500);
  EXPECT_EQ(as().send("POST", "/v1/query", many.set("max_rows", 0)).status, 400);
  EXPECT_EQ(as().send("POST", "/v1/ask", question("sales").set("engine", "agent")).status, 400);
}

TEST_F(Answers, OfAModelDoNotTakeTheTurnsOfQueriesAndEndWithTheirClient) {
  const ScriptedModel model({after(600'000, says("Too late."))});
  start(model.with_flags({"--tenant", "3", "--workers", "1", "--no-record"}));
  EXPECT_EQ(as().get("/v1/me")["engines"].items().at(0), "auto");
  {
    HttpClient client(server_->port());
    client.send(request_text("POST", "/v1/ask", question("sales").set("engine", "agent").dump(), streamed));
    EXPECT_EQ(client.receive(false).status, 200);  // the first step comes before the model has spoken
    wait_until([&] { return !model.requests().empty(); });
    EXPECT_EQ(as().query(count_sql)["rows"].dump(), "[[1]]");
  }
  wait_for_load(0, 0);
  EXPECT_EQ(log().back().verdict, "failed");
}

using Catalogue = Cafes;

TEST_F(Catalogue, HoldsOnlyWhatTheCallerSees) {
  const std::string token = token_for({"mia", {"manager", "3"}});
  start();
  const Json catalog = as(token).get("/v1/catalog");
  EXPECT_THAT(each(catalog["metrics"], "name"), testing::AllOf(Contains("sales"), Not(Contains("labor_cost"))));
  EXPECT_THAT(each(catalog["joins"], "on"), Contains("orders.guest_id = guests.id"));
  Texts columns;
  for (const Json& table : catalog["tables"].items()) {
    for (const Json& column : table["columns"].items())
      columns.push_back(cat(table["name"].text(), '.', column["name"].text(), ' ', column["access"].text()));
    if (table["name"] == "orders") {
      EXPECT_THAT(table.dump(), HasSubstr("\"takeaway\""));
    }
  }
  EXPECT_THAT(columns, testing::IsSupersetOf({"guests.email masked", "guests.phone approve", "orders.id visible"}));
  const Reply markdown = as(token).send("GET", "/v1/docs?level=bare", {}, {{"Accept", "text/markdown"}});
  for (const std::string& text : {catalog.dump(), as(token).get("/v1/docs").dump(), markdown.body}) {
    EXPECT_THAT(text, HasSubstr("tip_cents"));
    EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("card_fingerprint"), HasSubstr("hourly_wage_cents"))));
  }
  EXPECT_EQ(as(token).send("GET", "/v1/docs?level=most").status, 400);
}

TEST_F(Catalogue, SuggestsOnlyWhatThatCallerIsAnswered) {
  start();
  const std::vector<policy::Caller> callers{{"owner", "3"}, {"area_manager", std::nullopt, {{"region", "West"}}}};
  for (const policy::Caller& caller : callers) {
    const User user = as(token_for({*caller.role, caller}));
    const Json suggested = user.get("/v1/suggestions");
    EXPECT_GE(suggested["questions"].items().size(), 1);
    for (const Json& text : suggested["questions"].items())
      EXPECT_FALSE(user.ask(text.text())["rows"].items().empty()) << text.text();
  }
  EXPECT_EQ(as(token_for({"no-tenant"})).get("/v1/suggestions")["questions"], Json::array());
}

using Audit = Cafes;

TEST_F(Audit, HasEveryKindOfRequest) {
  start();
  const User user = owner_of("3");
  const Json queried = user.query(count_sql);
  user.send("POST", "/v1/ask", question("why are sales down?"), streamed);
  user.post("/v1/check", Json::object({{"sql", "SELECT nothing FROM orders"}}));
  EXPECT_EQ(user.mcp("run_sql", Json::object({{"sql", count_sql}}))["result"]["structuredContent"]["rows"],
            queried["rows"]);
  std::ignore = user.get("/v1/catalog");
  Texts lines;
  for (const store::Entry& entry : log())
    lines.push_back(
        cat(entry.name, ' ', *entry.caller.role, ' ', entry.channel, ' ', entry.action, ' ', entry.verdict));
  EXPECT_EQ(lines, (Texts{"owner-3 owner http query answered", "owner-3 owner http ask refused",
                          "owner-3 owner http check refused", "owner-3 owner mcp run_sql answered",
                          "owner-3 owner http catalog answered"}));
  EXPECT_EQ(log()[0].sql, count_sql);
  EXPECT_EQ(log()[0].sql_run, queried["sql"].text());
  EXPECT_EQ(log()[1].question, "why are sales down?");
}

TEST_F(Audit, ThatCannotBeWrittenLetsNoAnswerOut) {
  start({"--tenant", "3"});
  db::SqliteHandle file;
  must(file.open(scratch_.path("martlet.store"), SQLITE_OPEN_READWRITE));
  must(file.execute("CREATE TRIGGER full_disk BEFORE INSERT ON log BEGIN SELECT raise(FAIL, 'disk is full'); END"));
  EXPECT_EQ(as().try_query().json()["code"], "unavailable");
  EXPECT_EQ(as().send("POST", "/v1/ask", question("sales")).status, 503);
  EXPECT_EQ(as().send("GET", "/v1/catalog").status, 503);
  const Reply stream = as().send("POST", "/v1/ask", question("sales"), streamed);
  EXPECT_EQ(stream.events().back().name, "error");
  EXPECT_THAT(stream.body, Not(HasSubstr("rows")));
  EXPECT_THAT(as().mcp("run_sql", Json::object({{"sql", "SELECT 41 + 1001"}})).dump(), Not(HasSubstr("1042")));
  EXPECT_EQ(metric("martlet_audit_failures_total"), 5);
  EXPECT_THAT(server_->errors(), HasSubstr("disk is full"));

  must(file.execute("DROP TRIGGER full_disk"));
  EXPECT_EQ(as().try_query().status, 200);
}

// The server is killed the moment that a reply arrives, while other requests are at every stage.
TEST_F(Audit, LosesNoAnswerToAKill) {
  constexpr int clients = 6, answers_before_kill = 60;
  start({"--tenant", "3", "--workers", "4"});
  std::atomic<int> answers = 0;
  std::vector<Texts> answered(clients);
  const auto keep_asking = [&](int number, HttpClient* client) {
    for (int round = 0;; ++round) {
      const std::string sql = cat("SELECT ", number, ", ", round),
                        asked = cat("top ", (round * clients) + number + 1, " dishes by sales");
      const Json body = Json::object({{"sql", sql}});
      const Reply reply =
          client->exchange(number % 3 == 0   ? request_text("POST", "/v1/query", body.dump())
                           : number % 3 == 1 ? request_text("POST", "/mcp", mcp_call("run_sql", body), mcp_headers(""))
                                             : request_text("POST", "/v1/ask", question(asked).dump(), streamed));
      if (!reply.body.contains("\"rows\"")) return;
      answered[number].push_back(number % 3 == 2 ? asked : sql);
      if (++answers == answers_before_kill) server_->signal(SIGKILL);
    }
  };
  {
    std::vector<std::unique_ptr<HttpClient>> connections;
    for (int number = 0; number < clients; ++number)
      connections.push_back(std::make_unique<HttpClient>(server_->port()));
    std::vector<std::jthread> threads;
    for (int number = 0; number < clients; ++number)
      threads.emplace_back(keep_asking, number, connections[number].get());
  }
  ASSERT_GE(answers, answers_before_kill);
  EXPECT_EQ(server_->wait(), 128 + SIGKILL);
  Texts logged;
  for (const store::Entry& entry : log()) logged.push_back(entry.action == "ask" ? entry.question : entry.sql);
  for (const Texts& texts : answered) EXPECT_THAT(logged, testing::IsSupersetOf(texts));
}

}  // namespace
}  // namespace martlet::test
