// bench_scoping [ROWS [LOCATION...]]
// Scoped queries beside the same ones filtered by hand, and the guard's time on very large SQL. Each LOCATION is an
// empty PostgreSQL or MySQL database, which is filled and measured in place of the embedded ones.
#include <array>

#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "sql/printer.h"
#include "support.h"
#include "tools/session.h"

namespace martlet::bench {
namespace {

void fill(const std::string& location, std::int64_t rows) {
  const auto writer = must(db::open_writer(location));
  const bool is_mysql = writer->dialect() == dialects::mysql;
  const std::string lines = sql::identifier("lines", writer->dialect());
  if (is_mysql) must(writer->execute(cat("SET cte_max_recursion_depth = ", rows)));
  const auto numbers = [&](std::int64_t count) {
    return writer->dialect() == dialects::sqlite || is_mysql
               ? cat("(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ", count,
                     ") SELECT i FROM n) AS numbers")
               : cat("generate_series(1, ", count, ") AS n(i)");
  };
  must(writer->execute(
      "CREATE TABLE orders (id INTEGER PRIMARY KEY, shop_id INTEGER, channel VARCHAR(20), total BIGINT)"));
  must(writer->execute(cat("CREATE TABLE ", lines, " (order_id INTEGER, quantity INTEGER, price BIGINT)")));
  must(
      writer->execute("INSERT INTO orders SELECT i, i % 4, concat('channel ', i % 7), i % 9973 FROM " + numbers(rows)));
  must(writer->execute(cat("INSERT INTO ", lines, " SELECT i, 1 + i % 3, i % 997 FROM ", numbers(rows))));
  must(writer->execute("CREATE VIEW priced AS SELECT shop_id, total * 2 AS doubled FROM orders"));
  for (const char* table : {"orders", "lines"}) must(writer->gather_statistics({table}));
}

std::shared_ptr<tools::Workspace> open(const std::string& location) {
  const auto* text =
      "martlet: 1\nsource: none\nlimits: {seconds: 600}\njoins: [{from: lines.order_id, to: orders.id}]\n"
      "tables: {orders: {key: id, tenant: shop_id}, lines: {tenant: {via: orders}}, priced: {tenant: shop_id}}";
  return must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml", {.source = location}))));
}

void compare_scoped(tools::Workspace& workspace) {
  struct Pair {
    const char* what;
    const char* scoped;
    const char* by_hand;
  };
  const std::array pairs{
      Pair{"aggregate", "SELECT channel, count(*), sum(total) FROM orders WHERE total > 100 GROUP BY channel",
           "SELECT channel, count(*), sum(total) FROM orders WHERE total > 100 AND shop_id = 2 GROUP BY channel"},
      Pair{"aggregate by via", "SELECT sum(quantity * price) FROM lines",
           "SELECT sum(quantity * price) FROM lines JOIN orders ON id = order_id WHERE shop_id = 2"},
      Pair{"aggregate behind a barrier", "SELECT channel, sum(total) FROM orders WHERE total % 3 = 1 GROUP BY channel",
           "SELECT channel, sum(total) FROM orders WHERE total % 3 = 1 AND shop_id = 2 GROUP BY channel"},
      Pair{"aggregate of a view", "SELECT sum(doubled) FROM priced",
           "SELECT sum(doubled) FROM priced WHERE shop_id = 2"},
      Pair{"key lookup", "SELECT * FROM orders WHERE id = 1002",
           "SELECT * FROM orders WHERE id = 1002 AND shop_id = 2"},
      Pair{"key lookup behind a barrier", "SELECT * FROM orders WHERE id = 1002 AND total % 1 = 0",
           "SELECT * FROM orders WHERE id = 1002 AND total % 1 = 0 AND shop_id = 2"}};
  const auto session = must(workspace.session({.tenant = "2"}));
  const Dialect dialect = workspace.mart().dialect;
  const auto spelled = [&](const char* sql) { return replace_all(sql, "lines", sql::identifier("lines", dialect)); };
  for (const Pair& pair : pairs) {
    std::vector<double> scoped, by_hand;
    const int rounds = std::string_view(pair.what).starts_with("key") ? 101 : dialect == dialects::duckdb ? 15 : 3;
    for (int round = 0; round < rounds; ++round) {
      ResultSet expected;
      by_hand.push_back(
          time_ms([&] { expected = must(workspace.unguarded_database().run(spelled(pair.by_hand), {})); }));
      scoped.push_back(time_ms([&] {
        if (!std::ranges::is_permutation(session->query(spelled(pair.scoped), {}).result.rows, expected.rows))
          must(Status(bad_input("other rows")));
      }));
    }
    say(name_of(dialect), ", ", pair.what, ": scoped ", fixed(median(scoped), 2), " ms, by hand ",
        fixed(median(by_hand), 2), " ms, ratio ", fixed(median(scoped) / median(by_hand), 2));
  }
}

// `start`, then pieces until the text is `bytes` long, then `end`.
std::string grown(std::string text, std::size_t bytes, const auto& piece, std::string_view end) {
  for (int i = 1; text.size() < bytes; ++i) text += piece(i);
  return text.append(end);
}

void time_large_sql(tools::Session& session) {
  const auto time = [&](const std::string& sql, bool allowed) {
    return median_ms(3, [&] {
      if (session.check(sql, {}).approved.has_value() != allowed)
        must(Status(bad_input("an unexpected verdict on " + sql.substr(0, 80))));
    });
  };
  const auto growth = [&](std::string_view what, const char* start, const auto& piece, const char* end) {
    const double small = time(grown(start, 100'000, piece, end), true);
    const double large = time(grown(start, 1'000'000, piece, end), true);
    say(what, ": 100 KB in ", fixed(small, 1), " ms, 1 MB in ", fixed(large, 1), " ms, ratio ",
        fixed(large / small, 1));
  };
  growth("an IN list", "SELECT 1 FROM orders WHERE id IN (0", [](int i) { return cat(", ", i); }, ")");
  growth(
      "a chain of ANDs", "SELECT sum(total) FROM orders WHERE id > 0",
      [](int i) { return cat(" AND total % 7 <> ", i); }, "");
  growth("a select list", "SELECT id", [](int i) { return cat(", sum(total) AS a", i); }, " FROM orders GROUP BY id");
  growth("a chain of UNIONs", "SELECT 0", [](int) { return " UNION ALL SELECT sum(price) FROM lines"; }, "");
  growth(
      "many CTEs", "WITH c0 AS (SELECT 1)", [](int i) { return cat(", c", i, " AS (SELECT id FROM orders)"); },
      " FROM c1");
  const auto doubling = [](int i) { return cat(", c", i, " AS (SELECT a.id FROM c", i - 1, " a, c", i - 1, " b)"); };
  say("refusing 2 MB: ", fixed(time(std::string(2'000'000, ' ') + "SELECT 1", false), 2),
      " ms; 500,000 brackets: ", fixed(time("SELECT " + std::string(500'000, '('), false), 2),
      " ms; 1 MB of CTEs that double: ",
      fixed(time(grown("WITH c0 AS (SELECT id FROM orders)", 1'000'000, doubling, " FROM c1"), false), 2), " ms");
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  using namespace martlet;
  db::run_worker_if_asked(argc, argv);
  const std::int64_t rows = argc > 1 ? parse_integer(argv[1]).value_or(0) : 10'000'000;
  const auto scratch = bench::must(TemporaryFolder::make());
  std::vector<std::string> locations{scratch.path() + "/orders.duckdb", scratch.path() + "/orders.sqlite"};
  if (argc > 2) locations.assign(argv + 2, argv + argc);
  bench::say(rows, " rows in each table, a quarter of them the caller's");
  for (const std::string& location : locations) {
    bench::fill(location, rows);
    bench::compare_scoped(*bench::open(location));
  }
  if (argc <= 2) bench::time_large_sql(*bench::must(bench::open(locations[0])->session({.tenant = "2"})));
}
