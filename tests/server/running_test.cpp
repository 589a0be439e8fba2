// What an operator sees: the page's files, probes, metrics, reloading, draining, and a server under load.
#include <csignal>

#include "cafes.h"
#include "description.h"
#include "driver/soak.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Running = Cafes;

TEST_F(Running, ServesEachFileOfThePageToAnyoneUnderAStrictPolicy) {
  token_for({"someone"});
  start();
  for (const std::string& path : must(list_folder(source_path("web/app")))) {
    Reply reply = raw(request_text("GET", '/' + file_name(path)));
    EXPECT_TRUE(reply.body == must(read_file(path))) << path;
    EXPECT_NE(reply.headers["content-type"], "application/octet-stream") << path;
  }
  Reply page = raw(request_text("GET", "/?from=mail"));
  EXPECT_EQ(page.headers["content-type"], "text/html; charset=utf-8");
  EXPECT_EQ(raw(request_text("GET", "/", "", {{"If-None-Match", page.headers["etag"]}})).status, 304);
  for (Reply reply : {page, as().try_query(), raw("nonsense\r\n\r\n")}) {
    EXPECT_THAT(reply.headers["content-security-policy"],
                testing::AllOf(HasSubstr("default-src 'none'"), Not(HasSubstr("unsafe"))));
    EXPECT_EQ(reply.headers["x-content-type-options"], "nosniff");
  }
  EXPECT_EQ(as().try_query().headers["cache-control"], "no-store");
}

TEST_F(Running, HasEveryRouteThatItDescribes) {
  token_for({"someone"});
  start();
  const Json served = as().get("/v1/openapi.json");
  EXPECT_EQ(served, api_description());
  EXPECT_EQ(served["openapi"], "3.1.0");
  for (const auto& [path, item] : served["paths"].members()) {
    for (const auto& [method, operation] : item.members()) {
      if (method == "parameters") continue;
      const int expected = path.starts_with("/v1/demo") ? 404 : operation.has("security") ? 200 : 401;
      EXPECT_EQ(as().send(upper(method), path).status, expected) << method << ' ' << path;
    }
  }
}

TEST_F(Running, CountsRequestsWithoutNamingAnyone) {
  start();
  const User user = as(token_for({"zelda", {"manager", "7654"}}));
  user.query("SELECT 'private'");
  user.query("DROP TABLE orders");
  EXPECT_EQ(raw(request_text("GET", "/v1/private/7654")).status, 404);
  EXPECT_EQ(metric(R"(martlet_requests_total{route="query",status="200"})"), 2);
  EXPECT_EQ(metric(R"(martlet_requests_total{route="unknown",status="404"})"), 1);
  EXPECT_EQ(metric(R"(martlet_verdicts_total{route="query",verdict="refused"})"), 1);
  EXPECT_EQ(metric(R"(martlet_request_seconds_bucket{route="query",le="+Inf"})"), 2);
  for (const std::string& line : split(as().send("GET", "/v1/metrics").body, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    EXPECT_THAT(line, testing::MatchesRegex(R"([a-z_]+(\{((route|status|verdict|le)="[^"]+",?)+\})? [-+.e0-9]+)"));
    EXPECT_THAT(line.substr(0, line.rfind(' ')), Not(testing::ContainsRegex("zelda|manager|7654|private")));
  }
}

TEST_F(Running, IsNotReadyWithoutItsStore) {
  start({"--tenant", "3"});
  ASSERT_EQ(std::remove(scratch_.path("martlet.store").c_str()), 0);
  EXPECT_EQ(as().send("GET", "/v1/ready").status, 503);
  EXPECT_EQ(as().try_query().status, 503);
}

TEST_F(Running, TakesUpAChangedMartAndKeepsTheOldOneForABrokenOne) {
  start();
  const User user = owner_of("3");
  const std::string sql = "SELECT tip_cents FROM orders";
  ASSERT_EQ(user.ask("tips")["outcome"], "answered");
  const std::vector<pid_t> old_workers = server_->workers();
  const std::string stricter = replace_all(mart_text_, "  owner: {}", "  owner: {deny: [orders.tip_cents]}");
  write_mart(stricter);
  wait_until([&] { return user.query(sql)["reason"] == "access_denied"; });
  EXPECT_EQ(user.ask("tips")["reason"], "access_denied");
  wait_until([&] { return !std::ranges::contains(server_->workers(), old_workers.at(0)); });

  write_mart(replace_all(mart_text_, "card_fingerprint:", "card_fingerprnt:"));
  wait_until([&] { return server_->errors().contains("card_fingerprnt"); });
  const Json health = as().get("/v1/health");
  EXPECT_EQ(health["status"], "stale");
  EXPECT_THAT(health["problem"].text(), testing::AllOf(HasSubstr("line"), Not(HasSubstr("finger"))));
  EXPECT_EQ(metric("martlet_mart_stale"), 1);
  EXPECT_EQ(user.query(sql)["reason"], "access_denied");
  EXPECT_EQ(as().get("/v1/ready")["status"], "ready");

  write_mart(mart_text_.substr(0, mart_text_.find("\ndefault_role:")) + '\n');
  wait_until([&] { return server_->errors().contains("lost its roles"); });

  write_mart(mart_text_);
  wait_until([&] { return as().get("/v1/health")["status"] == "ok"; });
  EXPECT_EQ(user.query(sql)["allowed"], true);
}

TEST_F(Running, AnswersWhatHasBegunBeforeItStops) {
  start({"--tenant", "3", "--client-seconds", "600", "--drain-seconds", "600"});
  const std::string request = request_text("POST", "/v1/query", Json::object({{"sql", count_sql}}).dump());
  HttpClient idle(server_->port()), begun(server_->port());
  idle.exchange(request);
  begun.send(request.substr(0, request.size() - 5));
  server_->signal(SIGTERM);
  EXPECT_EQ(idle.receive().status, 0);
  EXPECT_THROW(HttpClient{server_->port()}, std::runtime_error);
  Reply reply = begun.exchange(request.substr(request.size() - 5));
  EXPECT_EQ(reply.json()["rows"].dump(), "[[1]]");
  EXPECT_EQ(reply.headers["connection"], "close");
  EXPECT_EQ(server_->wait(), 0);
}

TEST_F(Running, CancelsWhatOutlastsTheDrainAndLeavesNoWorker) {
  start({"--tenant", "3", "--drain-seconds", "0.1"});
  as().query(count_sql);
  const auto slow = as().begin(endless_sql);
  wait_for_load(1, 0);
  const std::vector<pid_t> workers = server_->workers();
  server_->signal(SIGTERM);
  EXPECT_THAT(slow->receive().json()["error"].text(), HasSubstr("cancelled"));
  EXPECT_EQ(server_->wait(), 0);
  EXPECT_FALSE(path_exists(cat("/proc/", workers.at(0))));
}

TEST(Soak, TenantsGetOnlyTheirOwnRowsWhileWorkersAreKilled) {
  const SoakResult result = soak({binary_path("bin/martlet"), 16, 2.5, 200});
  EXPECT_THAT(result.wrong, testing::IsEmpty());
  EXPECT_GT(result.right, 0);
  EXPECT_GT(result.workers_killed, 0);
  EXPECT_EQ(result.unlogged, 0);
  EXPECT_EQ(result.exit_status, 0);
}

}  // namespace
}  // namespace martlet::test
