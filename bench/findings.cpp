// How often the meaning checks flag Spider's wrong and right predictions, on marts straight from `init`, and what they
// add to the guard's time. A prediction is right if it gives its gold query's rows.
//
//   bench_findings [MOST_QUESTIONS]
#include <algorithm>

#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "db/worker/connection.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "mart/keys.h"
#include "platform/files.h"
#include "profile/init.h"
#include "support.h"
#include "tools/session.h"

namespace martlet::bench {
namespace {

struct Count {
  int wrong = 0;
  int right = 0;
};

struct Tally {
  std::map<std::string, Count, std::less<>> by_code;
  Count flagged;
  Count all;
  int did_not_run = 0;
  double checks_on_ms = 0;
  double checks_off_ms = 0;
};

std::shared_ptr<tools::Session> open_drafted(const std::string& database) {
  const std::string text = must(profile::init({.source = database})).text;
  return must(must(loading::workspace_over(must(loading::load_mart_text(text, "mart.yaml", {.source = database}))))
                  ->session({}));
}

// Spider lets an answer's columns come in any order. Its rows' order counts only where the gold sorts them.
std::vector<std::vector<std::string>> comparable(const ResultSet& result, bool ordered) {
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : result.rows) {
    auto& cells = rows.emplace_back();
    for (const Value& value : row) cells.push_back(to_double(value) ? fixed(*to_double(value), 6) : to_text(value));
    std::ranges::sort(cells);
  }
  if (!ordered) std::ranges::sort(rows);
  return rows;
}

void score(tools::Session& session, const Json& item, Tally& tally) {
  const std::string gold_sql = item["sql"].text();
  const std::string question = item["question"].text();
  const guard::Options options{.question = question, .max_rows = 1'000'000};
  tally.checks_on_ms += median_ms(5, [&] { session.check(gold_sql, options); });
  tally.checks_off_ms += median_ms(5, [&] { session.check(gold_sql, {.meaning_checks = false}); });
  const bool ordered = lower(gold_sql).contains("order by");
  const auto gold = comparable(session.query(gold_sql, options).result, ordered);
  for (const auto& [system, sql] : item["predictions"].members()) {
    const tools::QueryOutcome outcome = session.query(sql.text(), options);
    if (!outcome.succeeded()) {
      ++tally.did_not_run;
      continue;
    }
    int Count::* side = comparable(outcome.result, ordered) == gold ? &Count::right : &Count::wrong;
    std::set<std::string> codes;
    for (const meaning::Finding& finding : session.check(sql.text(), options).findings) codes.insert(finding.code);
    if (codes.empty() && !outcome.verdict.findings.empty()) codes.insert("unknown_value, only after an empty result");
    for (const std::string& code : codes) ++(tally.by_code[code].*side);
    tally.flagged.*side += codes.empty() ? 0 : 1;
    ++(tally.all.*side);
  }
}

void print(Tally& tally) {
  for (const std::string_view code : mart::keys::findings) tally.by_code.try_emplace(std::string(code));
  for (const auto& [code, count] : tally.by_code) {
    say(code, ": flags ", count.wrong, " wrong and ", count.right, " right predictions");
  }
  say("any finding: ", tally.flagged.wrong, " of ", tally.all.wrong, " wrong and ", tally.flagged.right, " of ",
      tally.all.right, " right predictions; ", tally.did_not_run, " more did not run");
  say("the guard's time with the meaning checks, over its time without: ",
      fixed(tally.checks_on_ms / tally.checks_off_ms, 2));
}

void run(const std::string& spider, std::int64_t most) {
  std::map<std::string, std::shared_ptr<tools::Session>> sessions;
  Tally tally;
  for (const std::string& line : split(must(read_file(spider + "/questions.jsonl")), '\n')) {
    if (line.empty() || most-- <= 0) break;
    const Json item = must(Json::parse(line));
    auto& session = sessions[item["db"].text()];
    if (!session) session = open_drafted(cat(spider, "/database/", item["db"].text(), ".sqlite"));
    score(*session, item, tally);
  }
  print(tally);
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  using namespace martlet;
  db::run_worker_if_asked(argc, argv);
  const std::string corpus = bench::from_environment("MARTLET_CORPUS");
  if (corpus.empty()) {
    bench::say("findings: skipped, as MARTLET_CORPUS is not set");
  } else {
    bench::run(corpus + "/spider", parse_integer(argc > 1 ? argv[1] : "").value_or(INT64_MAX));
  }
}
