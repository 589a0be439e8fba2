// Two servers on one store in PostgreSQL, each of which is killed in turn.
#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <set>
#include <thread>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "server/cafes.h"
#include "support/engines.h"

namespace martlet::test {
namespace {

class Replicas : public Cafes {
 protected:
  Replicas() {
    store_ = must(store::Store::open(location_));
    asker_ = token_for({"mia", {"manager", "3"}});
    for (const int number : {0, 1}) restart(number);
  }

  void restart(int number) {
    auto& server = servers_.at(number);
    if (server) server->signal(SIGKILL);
    server.emplace(arguments({"--store", location_, "--rate", "0"}));
    ports_.at(number) = server->port();
  }
  [[nodiscard]] User at(int number, const std::string& token) const { return {ports_.at(number), token}; }

  std::string location_ = make_database(dialects::postgres, {});
  std::string asker_;
  std::array<std::optional<ServerProcess>, 2> servers_;
  std::array<std::atomic<int>, 2> ports_{};
};

TEST_F(Replicas, ShareTokensApprovalsAndHistory) {
  const std::string sql = "SELECT phone FROM guests LIMIT 1";
  const std::string approval = at(0, asker_).query(sql)["approval"]["id"].text();
  at(0, asker_).post("/v1/ask", Json::object({{"question", "sales"}, {"keep", true}}));
  restart(0);
  at(1, token_for({"olga", {"owner", "3"}, true})).post("/v1/approvals/" + approval, Json::object({{"approve", true}}));
  EXPECT_TRUE(at(1, asker_).get("/v1/history").dump().contains("sales"));
  restart(1);

  std::atomic<std::size_t> rows = 0;
  {
    std::vector<std::jthread> racers;
    for (int i = 0; i < 6; ++i)
      racers.emplace_back([&, i] { rows += at(i % 2, asker_).query(sql)["rows"].items().size(); });
  }
  EXPECT_EQ(rows, 1U);
  must(store_->revoke_token("mia"));
  for (const int number : {0, 1}) EXPECT_EQ(at(number, asker_).try_query().status, 401);
}

TEST_F(Replicas, SendNoAnswerThatTheLogLacks) {
  std::array<std::vector<std::string>, 4> answered;
  std::atomic<int> count = 0;
  const auto ask = [&](const std::stop_token& stop, int client) {
    for (int round = 0; !stop.stop_requested(); ++round) {
      const std::string sql = cat("SELECT ", client, ", ", round);
      try {
        const Reply reply =
            HttpClient(ports_.at(round % 2))
                .exchange(request_text("POST", "/v1/query", Json::object({{"sql", sql}}).dump(), bearer(asker_)));
        if (reply.status != 200) continue;
        answered.at(client).push_back(sql);
        ++count;
      } catch (const std::runtime_error&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));  // that server is down
      }
    }
  };
  {
    std::vector<std::jthread> clients;
    for (int client = 0; client < 4; ++client) clients.emplace_back(ask, client);
    for (int kill = 0; kill < 6; ++kill) {
      wait_until([&, from = count.load()] { return count > from + 40; });
      restart(kill % 2);
    }
  }
  std::multiset<std::string> logged;
  for (const store::Entry& entry : must(store_->entries({.most = 1'000'000}))) logged.insert(entry.sql);
  for (const auto& texts : answered) {
    for (const std::string& sql : texts) EXPECT_EQ(logged.count(sql), 1U) << sql;
  }
}

}  // namespace
}  // namespace martlet::test
