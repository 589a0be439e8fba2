// bench_server [PROGRAM]
// Small queries a second through the server, with its tokens, guard, sandbox and audit log, beside DuckDB in this
// process on the same queries filtered by hand. The clients run on the same cores, and count against the server.
#include <array>
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "base/random.h"
#include "db/duckdb/small_tables.h"

#include "driver/http_client.h"
#include "driver/server_process.h"
#include "driver/shops.h"
#include "platform/files.h"
#include "support.h"

namespace martlet::bench {
namespace {

constexpr int tenants = 16, orders_each = 1000, rounds = 7;
constexpr std::chrono::milliseconds round_time(1500);

// A key lookup, a sum or a short listing. `filter` is what the bare engine needs to keep to the tenant.
std::string small_query(int shop, Random& random, std::string_view filter) {
  const int id = (random.between(0, orders_each - 20) * tenants) + shop;
  switch (random.between(0, 2)) {
    case 0: return cat("SELECT id, tag, total FROM orders WHERE id = ", id, filter);
    case 1: return cat("SELECT tag, count(*), sum(total) FROM orders WHERE id >= ", id, filter, " GROUP BY tag");
    default: return cat("SELECT id, tag, total FROM orders WHERE id >= ", id, filter, " ORDER BY id LIMIT 10");
  }
}

struct Measured {
  std::vector<double> rates;  // of each round
  std::vector<double> times_ms;

  [[nodiscard]] double percentile(double share) {
    std::ranges::sort(times_ms);
    return times_ms[static_cast<std::size_t>(share * static_cast<double>(times_ms.size() - 1))];
  }
};

// `start` is called on each thread with its number, and gives a function that runs one query and says if it gave rows.
void measure(Measured& measured, int threads, const auto& start) {
  std::vector<std::vector<double>> times(threads);
  std::atomic<int> failures = 0;
  const double elapsed_ms = time_ms([&] {
    std::vector<std::jthread> running;
    for (int number = 0; number < threads; ++number) {
      running.emplace_back([&, number](const std::stop_token& stop) {
        const auto run_one = start(number);
        while (!stop.stop_requested()) times[number].push_back(time_ms([&] { failures += run_one() ? 0 : 1; }));
      });
    }
    std::this_thread::sleep_for(round_time);
    for (std::jthread& thread : running) thread.request_stop();
  });
  if (failures > 0) throw std::runtime_error(cat(failures.load(), " queries gave no rows"));
  const std::size_t before = measured.times_ms.size();
  for (const auto& own : times) measured.times_ms.append_range(own);
  measured.rates.push_back(static_cast<double>(measured.times_ms.size() - before) * 1000 / elapsed_ms);
}

// Each opens the file for itself, which is no slower than sharing one database.
std::vector<db::DuckdbConnection> connections_to(const test::Shops& shops, int count) {
  std::vector<db::DuckdbConnection> connections;
  while (std::ssize(connections) < count)
    connections.push_back(must(db::DuckdbConnection::open({.path = shops.path("shops.duckdb"), .read_only = true})));
  return connections;
}

auto direct(std::vector<db::DuckdbConnection>& connections) {
  return [&connections](int number) {
    return [&connection = connections[number], random = std::make_shared<Random>(number)] {
      const int shop = random->between(0, tenants - 1);
      const auto result = connection.query(small_query(shop, *random, cat(" AND shop_id = ", shop)));
      return result && !result->rows.empty();
    };
  };
}

auto served(const test::Shops& shops, int port) {
  return [&shops, port](int shop) {
    return [shop, client = std::make_shared<test::HttpClient>(port), random = std::make_shared<Random>(shop),
            headers = test::bearer(shops.tokens[shop]), own_tag = cat("\"shop ", shop, '"')] {
      const std::string body = cat(R"({"sql": ")", small_query(shop, *random, ""), "\"}");
      const test::Reply reply = client->exchange(test::request_text("POST", "/v1/query", body, headers));
      return reply.body.contains(own_tag);
    };
  };
}

void compare(const std::string& program) {
  const test::Shops shops(tenants, orders_each);
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  std::vector<db::DuckdbConnection> bare = connections_to(shops, 2 * cores), as_workers = connections_to(shops, cores);
  for (auto& connection : as_workers) {
    must(connection.execute("SET external_threads = current_setting('threads')"));
    must(db::disable_optimizers(connection, must(db::needless_optimizers(connection))));
  }
  const test::ServerProcess server({program, "serve", "--mart", shops.path("mart.yaml"), "--rate", "0"});
  std::array<Measured, 5> all;
  auto& [few, many, tuned, waking, through_server] = all;
  for (int round = 0; round <= rounds; ++round) {
    if (round == 1) all = {};  // the first has opened the connections
    measure(few, cores, direct(bare));
    measure(many, 2 * cores, direct(bare));
    measure(tuned, cores, direct(as_workers));
    // While the others had their turns, the idle server let go of the file and ended its workers.
    measure(waking, tenants, served(shops, server.port()));
    measure(through_server, tenants, served(shops, server.port()));
  }
  const auto report = [](const std::string& what, Measured& measured) {
    say(what, ": ", fixed(median(measured.rates), 0), " a second, p50 ", fixed(measured.percentile(0.5), 2),
        " ms, p99 ", fixed(measured.percentile(0.99), 2), " ms");
  };
  report(cat("bare engine, ", cores, " threads"), few);
  report(cat("bare engine, ", 2 * cores, " threads"), many);
  report(cat("the engine tuned as in a worker, ", cores, " threads"), tuned);
  report("server, starting its workers", waking);
  report(cat("server, ", tenants, " clients"), through_server);
  const double best = std::max(median(few.rates), median(many.rates));
  say("the server answers ", fixed(100 * median(through_server.rates) / best, 0),
      "% as many as the better bare figure, and ", fixed(100 * median(through_server.rates) / median(tuned.rates), 0),
      "% as many as the tuned engine");
}

// Each key of some questions, typed once into the shop example, beside asking the finished question.
void type_questions(const std::string& program) {
  const TemporaryFolder folder = must(TemporaryFolder::make());
  output_of(cat(shell_word(program), " example shop --out ", shell_word(folder.path() + "/shop"), " 2>&1"));
  const test::ServerProcess server({program, "serve", "--mart", folder.path() + "/shop"});
  test::HttpClient client(server.port());
  const auto timed = [&](Measured& measured, const std::string& request) {
    measured.times_ms.push_back(time_ms([&] {
      if (client.exchange(request).status != 200) throw std::runtime_error("the server refused " + request);
    }));
  };
  Measured first, keys, answers;
  timed(first, test::request_text("GET", "/v1/complete"));
  for (const std::string_view question :
       {"revenue by category last year", "top 5 products by units sold", "how many orders last month by channel",
        "average order value for web", "what was the refund rate in March", "number of customers by segment"}) {
    for (std::size_t typed = 1; typed <= question.size(); ++typed)
      timed(keys, test::request_text("GET", "/v1/complete?text=" + replace_all(question.substr(0, typed), " ", "+")));
    timed(answers, test::request_text("POST", "/v1/ask", Json::object({{"question", question}}).dump()));
  }
  say("completions for ", keys.times_ms.size(), " keys: p50 ", fixed(keys.percentile(0.5), 1), " ms, p99 ",
      fixed(keys.percentile(0.99), 1), " ms, after ", fixed(first.times_ms[0], 0),
      " ms as the page opens; an answer: p50 ", fixed(answers.percentile(0.5), 1), " ms");
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  const std::string program = argc > 1 ? argv[1] : "build/bin/martlet";
  martlet::bench::type_questions(program);
  martlet::bench::compare(program);
}
