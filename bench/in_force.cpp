// Recurring revenue by month over subscriptions with validity ranges, beside the faster of two hand-written queries.
// Usage: bench_in_force [SUBSCRIPTIONS]
#include <algorithm>
#include <string>
#include <vector>

#include "base/random.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "dialects/sqlite/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "platform/files.h"
#include "support.h"
#include "tools/session.h"

namespace {

using namespace martlet;
using bench::must;

constexpr std::string_view mart_text = R"(
martlet: 1
today: 2025-12-31
tables:
  subscriptions: {key: id, validity: {start: started_on, end: ended_on}}
metrics:
  mrr: {table: subscriptions, sql: sum(cents)}
)";

void fill(const std::string& path, std::int64_t count) {
  const db::NewTable table{"subscriptions",
                           {{"id", "BIGINT"}, {"cents", "BIGINT"}, {"started_on", "DATE"}, {"ended_on", "DATE"}}};
  Random random(1);
  std::vector<Row> rows;
  for (std::int64_t id = 0; id < count; ++id) {
    const Date start = Date::of(2022, 1, 1)->plus_days(static_cast<int>(random.below(1461)));
    const Date end = start.plus_days(30 + static_cast<int>(random.below(1000)));
    rows.push_back({id, std::int64_t{900} + id % 50 * 100, start, end.year() > 2025 ? Value() : Value(end)});
  }
  const auto writer = must(db::open_writer(path));
  must(writer->create(table));
  must(writer->insert(table, rows));
}

// A running sum of each month's gains and losses, and a join with a list of months.
std::vector<std::string> by_hand(Dialect dialect) {
  const auto month = [&](std::string_view column) {
    return dialect == dialects::sqlite ? cat("date(", column, ", 'start of month')")
                                       : cat("CAST(date_trunc('month', ", column, ") AS DATE)");
  };
  return {cat("SELECT month, sum(sum(cents)) OVER (ORDER BY month) FROM (SELECT ", month("started_on"),
              " AS month, cents FROM subscriptions UNION ALL SELECT ", month("ended_on"),
              ", -cents FROM subscriptions WHERE ended_on IS NOT NULL) AS changes GROUP BY month ORDER BY month"),
          cat("SELECT month, sum(cents) FROM (SELECT DISTINCT ", month("started_on"),
              " AS month FROM subscriptions) AS months JOIN (SELECT cents, ", month("started_on"), " AS first_month, ",
              month("coalesce(ended_on, '2030-01-01')"),
              " AS past FROM subscriptions) AS spans ON first_month <= month AND month < past GROUP BY month ORDER BY "
              "month")};
}

void measure(const std::string& path, std::int64_t count) {
  fill(path, count);
  const auto workspace = must(
      loading::workspace_over(must(loading::load_mart_text(std::string(mart_text), "mart.yaml", {.source = path}))));
  const auto session = must(workspace->session({}));
  const auto compiled =
      metrics::compile({.measures = {{query::Measure::Named{0}}}, .groups = {{.grain = query::TimeGrain::month}}},
                       session->policy(), *session->mart().today);
  const auto run = [&](const std::string& sql) {
    return must(workspace->unguarded_database().run(sql, {.seconds = 120}));
  };
  const std::string ours = compiled.value().sql;
  double best = 1e9;
  for (const std::string& sql : by_hand(session->mart().dialect)) {
    if (Json::of(run(sql).rows).dump() != Json::of(run(ours).rows).dump())
      must(Status(bad_input("the rows differ from those of " + sql)));
    best = std::min(best, bench::median_ms(5, [&] { return run(sql); }));
  }
  const double own = bench::median_ms(5, [&] { return run(ours); });
  bench::say("MRR by month, ", count, " subscriptions, ", name_of(session->mart().dialect), ": ", fixed(own, 1),
             " ms, ", fixed(own / best, 2), " times the faster hand-written query");
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const std::int64_t count = parse_integer(argc > 1 ? argv[1] : "").value_or(200'000);
  const auto folder = must(TemporaryFolder::make());
  for (const char* name : {"subscriptions.duckdb", "subscriptions.sqlite"})
    measure(path_from(folder.path(), name), count);
}
