// The saas example beside MetricFlow: the time from a form to SQL, and the time that each one's SQL takes on the same
// DuckDB. Then MRR by month, beside a hand-written query.
// Usage: bench_metricflow [SUBSCRIPTIONS]. There are about twenty events for each.
#include <cmath>

#include "db/worker/connection.h"
#include "examples/generate.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "query/resolve/resolve.h"
#include "support.h"
#include "tools/answer_question.h"

namespace {

using namespace martlet;
using bench::must;
using bench::say;

constexpr std::string_view peer_folder = "tests/examples/metricflow";
constexpr int compilations = 200;
constexpr int peer_compilations = 15;
constexpr int runs = 9;

// Adds up each month's starts and ends in one pass, and then takes a running total.
constexpr std::string_view mrr_by_hand = R"(
WITH spans AS (
  SELECT date_trunc('month', valid_from) AS started, date_trunc('month', valid_to) AS ended, sum(mrr_cents) AS cents
  FROM subscriptions JOIN accounts ON accounts.id = account_id
  WHERE deleted_at IS NULL GROUP BY ALL
), changes AS (
  SELECT started AS month, cents FROM spans UNION ALL SELECT ended, -cents FROM spans WHERE ended IS NOT NULL
)
SELECT month::DATE, sum(sum(cents)) OVER (ORDER BY month) FROM changes GROUP BY month ORDER BY month)";

// Everything between the text and the SQL: parsing, resolving, validating, the defaults and compiling.
std::string sql_of(tools::Session& session, const std::string& form) {
  auto question = query::resolve(must(query::parse_question(form)), session.policy(), must(session.today()));
  if (!question) return must(Result<std::string>(bad_input("this form does not resolve: " + form)));
  const auto prepared = tools::prepare_question(session, *std::move(question), tools::Asker::form);
  return prepared ? prepared->compiled.sql : must(Result<std::string>(bad_input(prepared.error().message)));
}

double last_column_total(const ResultSet& result) {
  double total = 0;
  for (const Row& row : result.rows) total += to_double(row.back()).value_or(0);
  return total;
}

// Runs the two in turn, so that both meet the same load. They must agree.
std::pair<double, double> run_times(db::Database& database, const std::string& ours, const std::string& theirs) {
  const double our_total = last_column_total(must(database.run(ours, {})));
  const double their_total = last_column_total(must(database.run(theirs, {})));
  if (std::abs(our_total - their_total) > 1e-9 * std::abs(their_total))
    must(Status(bad_input(cat("the results differ, ", our_total, " against ", their_total, ", for ", ours))));
  std::vector<double> our_times;
  std::vector<double> their_times;
  for (int run = 0; run < runs; ++run) {
    our_times.push_back(bench::time_ms([&] { must(database.run(ours, {})); }));
    their_times.push_back(bench::time_ms([&] { must(database.run(theirs, {})); }));
  }
  return {bench::median(our_times), bench::median(their_times)};
}

void compare_with_metricflow(tools::Session& session, db::Database& database) {
  const std::string python = bench::shell_word(bench::from_environment("MARTLET_METRICFLOW_PYTHON"));
  const Json questions = must(
      Json::parse(bench::output_of(cat(python, " -B ", peer_folder, "/compile_questions.py ", peer_compilations))));
  std::vector<double> speedups;
  std::vector<double> run_ratios;
  for (const Json& question : questions.items()) {
    const std::string form = question["form"].text();
    const double compiling = bench::median_ms(compilations, [&] { sql_of(session, form); });
    const auto [ours, theirs] = run_times(database, sql_of(session, form), question["sql"].text());
    speedups.push_back(question["compile_ms"].number().value_or(0) / compiling);
    run_ratios.push_back(ours / theirs);
    say(form, "\n  to SQL in ", fixed(compiling * 1000, 0), " us, ", fixed(speedups.back(), 0),
        " times as fast; runs in ", fixed(ours, 1), " ms, ", fixed(run_ratios.back(), 2), " times as long");
  }
  say("form to SQL, times as fast as MetricFlow: median ", fixed(bench::median(speedups), 0), ", least ",
      fixed(std::ranges::min(speedups), 0), "");
  say("run time, over that of MetricFlow's SQL: median ", fixed(bench::median(run_ratios), 2), ", most ",
      fixed(std::ranges::max(run_ratios), 2), "");
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const std::int64_t wanted = std::max<std::int64_t>(1000, parse_integer(argc > 1 ? argv[1] : "").value_or(200'000));
  const auto folder = must(TemporaryFolder::make());
  examples::Example saas = must(examples::find("saas"));
  saas.scripts.push_back(cat(peer_folder, "/time_spine.sql"));
  const auto workspace =
      must(loading::open_workspace(must(examples::generate(saas, folder.path(), {.size = wanted * 20}))));
  const auto session = must(workspace->session({}));
  db::Database& database = workspace->unguarded_database();

  compare_with_metricflow(*session, database);
  const auto [ours, by_hand] = run_times(database, sql_of(*session, "mrr by month"), std::string(mrr_by_hand));
  say("MRR by month on ", to_text(must(database.run("SELECT count(*) FROM subscriptions", {})).rows[0][0]),
      " subscriptions: ", fixed(ours, 1), " ms, ", fixed(ours / by_hand, 2), " times a hand-written query");
}
