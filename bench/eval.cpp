// Grading: the Spider predictions against a Python loop over sqlite3, and two large results against each other.
// bench_eval [ROWS]
#include "base/random.h"
#include "db/worker/connection.h"
#include "eval/scoring.h"
#include "platform/files.h"
#include "support.h"

namespace martlet::bench {
namespace {

constexpr int rounds = 3, jobs = 4;

// Asking and grading, from marts that are loaded but whose workers have not yet been used.
double scoring_ms(const std::string& folder) {
  eval::Suite suite = must(eval::read_suite(folder + "/suite.jsonl"));
  std::vector<std::string> notes;
  const auto arms = must(eval::make_arms({.engines = {cat("recorded:", folder, "/recorded.jsonl")}}, suite, notes));
  const auto marts = must(eval::Marts::open(suite, {}));
  const auto prompts = must(eval::Prompts::prepare(suite, arms, marts));
  const auto run = must(eval::RunFolder::open(folder + "/scoring", Json::object(), eval::IfTaken::set_aside, notes));
  return time_ms(
      [&] { must(eval::score({suite, arms, marts, prompts, *run, jobs, nullptr, [](std::string_view) {}})); });
}

void grade_spider(const std::string& spider) {
  const TemporaryFolder folder = must(TemporaryFolder::make());
  const auto in_folder = [&](const char* name) { return shell_word(path_from(folder.path(), name)); };
  const auto martlet = [](const std::string& call) { output_of(cat("build/bin/martlet eval ", call, " 2>/dev/null")); };
  martlet(cat(shell_word(spider + "/questions.jsonl"), " --import spider --comparison martlet --out ", in_folder("")));
  std::vector<double> python, queries, scoring;
  for (int round = 0; round < rounds; ++round) {
    const Json peer = must(Json::parse(output_of(
        cat(shell_word(from_environment("MARTLET_BENCH_PYTHON")), " bench/plain_grader.py ", shell_word(spider)))));
    python.push_back(*peer["ms"].number());
    queries.push_back(*peer["query_ms"].number());
    scoring.push_back(scoring_ms(folder.path()));
  }
  const double whole = median_ms(rounds, [&] {
    martlet(
        cat(in_folder("suite.jsonl"), " --engine recorded:", in_folder("recorded.jsonl"), " --out ", in_folder("run")));
  });
  say("spider: Python ", fixed(median(python), 0), " ms, of which queries ", fixed(median(queries), 0), " ms");
  for (const auto& [name, ms] : {std::pair("grading", median(scoring)), std::pair("the whole command", whole)}) {
    say("spider: ", name, ' ', fixed(ms, 0), " ms, ", fixed(median(python) / ms, 2), " times as fast as Python, ",
        fixed(ms / median(queries), 2), " times the queries' own time");
  }
}

// The answer is shuffled, and its fractions are off in their last digits, so that no shortcut applies.
void compare_large(const char* name, std::int64_t count, const auto& make_row) {
  Random random(1);
  std::vector<Row> gold, answer;
  for (std::int64_t i = 0; i < count; ++i) gold.push_back(make_row(i, 1.0));
  for (std::int64_t i = 0; i < count; ++i)
    answer.push_back(make_row(i * 999'983 % count, 1 + random.between(-99, 99) * 1e-12));
  bool same = false;
  const double ms = median_ms(rounds, [&] { same = eval::compare_rows(gold, answer, {}).same(); });
  say(count, " rows of ", name, ": ", fixed(ms, 0), " ms, ", same ? "the same" : "DIFFERENT");
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  using namespace martlet;
  db::run_worker_if_asked(argc, argv);
  const std::int64_t count = argc > 1 ? parse_integer(argv[1]).value_or(1) : 1'000'000;
  bench::compare_large("a key, a name and a fraction", count, [](std::int64_t i, double noise) {
    return Row{i, cat("name ", i % 5000), static_cast<double>(i) / 7 * noise};
  });
  bench::compare_large("two fractions", count, [](std::int64_t i, double noise) {
    return Row{(static_cast<double>(i % 1000) + 0.5) * noise, (static_cast<double>(i % 1009) + 0.25) * noise};
  });
  const std::string corpus = bench::from_environment("MARTLET_CORPUS");
  if (corpus.empty()) bench::say("spider: skipped, as MARTLET_CORPUS is not set");
  if (!corpus.empty()) bench::grade_spider(corpus + "/spider");
}
