#include "soak.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <memory>
#include <thread>

#include "base/random.h"
#include "base/text.h"
#include "http_client.h"
#include "server_process.h"
#include "shops.h"
#include "store/store.h"

namespace martlet::test {
namespace {

constexpr int orders_each = 200;

struct Trial {
  std::string request;
  std::string rows;  // as JSON; empty where the request must be refused
};

class Tenant {
 public:
  Tenant(const Shops& shops, int shop, int port) : shops_(shops), shop_(shop), port_(port), random_(shop) {}

  void run(const std::stop_token& stop) try {
    while (!stop.stop_requested()) {
      if (!client_ || random_.chance(5)) client_ = std::make_unique<HttpClient>(port_);
      const Trial trial = next_trial();
      if (random_.chance(2)) {
        HttpClient(port_).send(trial.request);  // and leaves
        continue;
      }
      judge(trial, client_->exchange(trial.request));
    }
  } catch (const std::exception& error) {
    wrong.emplace_back(error.what());
  }

  std::size_t right = 0;
  std::size_t answered = 0;
  std::size_t interrupted = 0;
  std::vector<std::string> wrong;

 private:
  [[nodiscard]] std::string post(std::string_view path, const Json& body, HeaderList headers = {}) const {
    headers.merge(bearer(shops_.tokens[shop_]));
    return request_text("POST", path, body.dump(), headers);
  }
  [[nodiscard]] std::string query(const std::string& sql) const {
    return post("/v1/query", Json::object({{"sql", sql}}));
  }

  Trial next_trial() {
    const int other = (shop_ + random_.between(1, shops_.count - 1)) % shops_.count;
    const int round = random_.between(0, orders_each - 1) * shops_.count;
    const std::string by_tag = "SELECT tag, count(*) FROM orders GROUP BY tag";
    const std::string own_tag = cat("[[\"shop ", shop_, "\", ", orders_each, "]]");
    const std::string revenue = cat("[[", shops_.revenue_of(shop_), "]]");
    const Json question = Json::object({{"question", "revenue"}});
    switch (random_.between(0, 7)) {
      case 0: return {query(by_tag), own_tag};
      case 1:
        return {query(cat("SELECT id FROM orders WHERE id IN (", round + shop_, ", ", round + other, ')')),
                cat("[[", round + shop_, "]]")};
      case 2: return {query(cat("SELECT id FROM orders WHERE shop_id = ", other)), "[]"};
      case 3: return {query("SELECT sum(pieces) FROM lines"), cat("[[", (shop_ + 1) * orders_each, "]]")};
      case 4: return {post("/v1/ask", question), revenue};
      case 5: return {post("/v1/ask", question, {{"Accept", "text/event-stream"}}), revenue};
      case 6:
        return {request_text("POST", "/mcp", mcp_call("run_sql", Json::object({{"sql", by_tag}})),
                             mcp_headers(shops_.tokens[shop_])),
                own_tag};
      default: return {post("/v1/query", Json::object({{"sql", by_tag}, {"tenant", other}})), ""};
    }
  }

  void judge(const Trial& trial, const Reply& reply) {
    const std::vector<Event> events = reply.events();
    Json json = events.empty() ? reply.json() : events.back().data;
    if (json.has("result")) json = Json(json["result"]["structuredContent"]);
    if (trial.rows.empty() ? reply.status == 400 : reply.status == 200 && is_whole(json, trial.rows)) {
      ++right;
      answered += trial.rows.empty() ? 0 : 1;
    } else if (reply.body.contains("stopped unexpectedly") && json["rows"].items().empty()) {
      ++interrupted;
    } else {
      wrong.push_back(cat("shop ", shop_, " expected ", trial.rows, " and got ", reply.status, ' ', reply.body));
    }
  }

  static bool is_whole(const Json& result, const std::string& rows) {
    return result["error"].is_null() && result["rows"].dump() == rows;
  }

  const Shops& shops_;
  int shop_;
  int port_;
  Random random_;
  std::unique_ptr<HttpClient> client_;
};

void kill_workers(const ServerProcess& server, const SoakPlan& plan, SoakResult& result) {
  Random random(1);
  for (const double end = monotonic_ms() + (plan.seconds * 1000); monotonic_ms() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(plan.kill_every_ms));
    result.samples.push_back({server.resident_mb(), server.workers_resident_mb(), server.open_descriptors()});
    const std::vector<pid_t> workers = server.workers();
    if (!workers.empty() && kill(random.pick(workers), SIGKILL) == 0) ++result.workers_killed;
  }
}

}  // namespace

SoakResult soak(const SoakPlan& plan) {
  const Shops shops(plan.clients, orders_each);
  ServerProcess server({plan.program, "serve", "--mart", shops.path("mart.yaml"), "--rate", "0"});
  std::vector<Tenant> tenants;
  for (int shop = 0; shop < plan.clients; ++shop) tenants.emplace_back(shops, shop, server.port());
  SoakResult result;
  {
    std::vector<std::jthread> threads;
    for (Tenant& tenant : tenants) threads.emplace_back([&tenant](const std::stop_token& stop) { tenant.run(stop); });
    kill_workers(server, plan, result);
    for (std::jthread& thread : threads) thread.request_stop();
  }
  server.signal(SIGTERM);
  result.exit_status = server.wait();
  result.fewest_right = std::ranges::min_element(tenants, {}, &Tenant::right)->right;
  const auto store = store::Store::open(shops.path("martlet.store")).value();
  for (int shop = 0; const Tenant& tenant : tenants) {
    result.right += tenant.right;
    result.interrupted += tenant.interrupted;
    result.wrong.append_range(tenant.wrong);
    const auto logged = store->entries({.tenant = cat(shop++), .verdict = "answered", .most = tenant.answered});
    result.unlogged += tenant.answered - std::min(tenant.answered, logged.value().size());
  }
  return result;
}

}  // namespace martlet::test
