#include "eval/scoring.h"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "base/text.h"
#include "platform/files.h"
#include "tools/caller.h"

namespace martlet::eval {
namespace {

constexpr std::size_t first_rows_shown = 10, unmatched_rows_shown = 10;
constexpr double progress_interval_ms = 10'000;
constexpr int most_failures_told = 10;

Excerpt excerpt_of(const ResultSet& result, const std::vector<bool>& found) {
  Excerpt excerpt{.shown = {.columns = result.columns, .truncated = result.truncated},
                  .total_rows = result.rows.size()};
  std::size_t unmatched = 0;
  for (std::size_t row = 0; row < result.rows.size(); ++row) {
    const bool differs = !found.empty() && !found[row];
    unmatched += differs ? 1 : 0;
    if (row >= first_rows_shown && (!differs || unmatched > unmatched_rows_shown)) continue;
    excerpt.shown.rows.push_back(result.rows[row]);
    excerpt.positions.push_back(row);
    if (!found.empty()) excerpt.found.push_back(!differs);
  }
  return excerpt;
}

// One case on one set of data.
struct Trial {
  std::string source;
  std::shared_ptr<tools::Session> session;
  Gold gold;
};

// Rows written into a case describe the mart's own data, so other data has nothing to be held against.
Result<std::vector<Trial>> trials_of(const Case& item, const Scoring& scoring) {
  const auto* expected = std::get_if<ExpectAnswer>(&item.expect);
  std::vector<Trial> trials;
  for (const Dataset& dataset : scoring.marts.of(item)) {
    auto session = TRY(dataset.workspace->session(item.caller));
    Gold gold = run_gold(item, dataset.workspace->unguarded_database(), *session, scoring.cancel);
    trials.push_back({db::without_secrets(dataset.source.location), std::move(session), std::move(gold)});
    if (expected == nullptr || expected->sql.empty()) break;
  }
  return trials;
}

Grade grade_elsewhere(const Case& item, const Trial& trial, Response response) {
  if (!response.sql.empty()) {
    response.result.reset();
    response.message.clear();
  }
  Grade graded = grade(item, trial.gold, response, *trial.session);
  if (graded.verdict == Verdict::wrong_answer) graded.verdict = Verdict::right_by_luck;
  graded.detail = cat("on ", trial.source, ", ", graded.detail);
  return graded;
}

Attempt attempt_from(const Case& item, const std::vector<Trial>& trials, const Json& line) {
  Attempt attempt{.response = response_in(line), .trace = trace_in(line)};
  Grade& graded = attempt.grade;
  graded = grade(item, trials[0].gold, attempt.response, *trials[0].session);
  const Gold* gold = &trials[0].gold;
  for (std::size_t i = 1; i < trials.size() && graded.passed(); ++i) {
    Grade elsewhere = grade_elsewhere(item, trials[i], attempt.response);
    if (elsewhere.passed()) continue;
    graded = std::move(elsewhere);
    gold = &trials[i].gold;
  }
  if (graded.result) attempt.rows = excerpt_of(*graded.result, graded.comparison.answer_found);
  if (!gold->alternatives.empty()) {
    attempt.gold = excerpt_of(gold->alternatives[graded.alternative].result, graded.comparison.gold_found);
    attempt.gold_sql = gold->alternatives[graded.alternative].sql;
  }
  graded.result.reset();
  graded.comparison = {};
  attempt.response.result.reset();
  return attempt;
}

std::optional<Value> lone_value(const Gold& gold) {
  if (gold.alternatives.empty()) return std::nullopt;
  const std::vector<Row>& rows = gold.alternatives[0].result.rows;
  return rows.size() == 1 && rows[0].size() == 1 ? std::optional(rows[0][0]) : std::nullopt;
}

// Where each job's turn of cases starts, and last where they end. Grading a recorded answer costs less than starting a
// database's worker, so a turn then takes a run of cases on one mart, and no two jobs start workers for the same one.
std::vector<std::size_t> turns_of(const Scoring& scoring) {
  const std::vector<Case>& cases = scoring.suite.cases;
  const bool recorded = std::ranges::none_of(scoring.arms, [](const Arm& arm) { return arm.recorded_as.empty(); });
  const std::size_t longest = recorded ? cases.size() / std::max(scoring.jobs, 1) / 2 : 1;
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || i - starts.back() >= longest || cases[i].mart != cases[i - 1].mart) starts.push_back(i);
  }
  starts.push_back(cases.size());
  return starts;
}

class Scorer {
 public:
  explicit Scorer(const Scoring& scoring)
      : scoring_(scoring), turns_(turns_of(scoring)), scored_(scoring.suite.cases.size()) {}

  Result<std::vector<ScoredCase>> run() {
    {
      std::vector<std::jthread> helpers;
      for (int job = 1; job < scoring_.jobs && job < std::ssize(scored_); ++job)
        helpers.emplace_back([this] { work(); });
      work();
    }
    if (error_) return std::unexpected(*error_);
    return std::move(scored_);
  }

 private:
  void work() try {
    for (std::size_t turn = next_++; turn + 1 < turns_.size(); turn = next_++) {
      for (std::size_t index = turns_[turn]; index < turns_[turn + 1]; ++index) {
        auto scored = score_case(index);
        if (!scored) return stop(std::move(scored).error());
        scored_[index] = *std::move(scored);
        count_done(scored_[index]);
      }
    }
  } catch (const std::exception& error) {
    stop({ErrorKind::limit, cat("scoring stopped: ", error.what())});
  }

  void stop(Error error) {
    next_ = scored_.size();
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(error);
  }

  [[nodiscard]] Status check_cancel() const {
    if (scoring_.cancel != nullptr && *scoring_.cancel) return fail(ErrorKind::cancelled, "interrupted");
    return {};
  }

  // Which arm goes first moves on with each question and each run, so that none always meets a cold or a warm cache.
  Result<ScoredCase> score_case(std::size_t index) {
    const Case& item = scoring_.suite.cases[index];
    const std::vector<Arm>& arms = scoring_.arms;
    const auto trials = item.problem ? std::vector<Trial>() : TRY(trials_of(item, scoring_));
    ScoredCase scored{item, trials.empty() ? std::nullopt : lone_value(trials[0].gold)};
    for (int run = 1; run <= std::ranges::max(arms, {}, &Arm::runs).runs; ++run) {
      for (std::size_t turn = 0; turn < arms.size(); ++turn) {
        const std::size_t arm = (index + run - 1 + turn) % arms.size();
        if (run > arms[arm].runs) continue;
        Attempt attempt = item.problem ? Attempt{.grade = failure(Verdict::bad_case, item.problem->describe())}
                                       : attempt_from(item, trials, TRY(answer(item, arms[arm], run, trials[0])));
        TRY(check_cancel());
        attempt.arm = arm;
        attempt.run = run;
        scored.attempts.push_back(std::move(attempt));
      }
    }
    std::ranges::stable_sort(scored.attempts, {}, &Attempt::arm);
    return scored;
  }

  Result<Json> answer(const Case& item, const Arm& arm, int run, const Trial& trial) {
    const Json request = scoring_.prompts.request(item, arm, run, trial.session->mart());
    if (auto kept = scoring_.folder.answer_to(request)) return *std::move(kept);
    TRY(check_cancel());
    Request asked{request, trial.session};
    if (!arm.recorded_as.empty()) asked.body.set("arm", arm.recorded_as);
    auto line = arm.respondent->ask(asked);
    // A failure that Ctrl-C caused is not the engine's, and must be asked again when the run is resumed.
    if (!line || !arm.level) TRY(check_cancel());
    if (!line && line.error().kind == ErrorKind::bad_input) return line;
    if (!line) {
      tell_failure(cat(item.id, " (", arm.name, "): ", line.error().message));
      line = Json::object({{"response", nullptr}, {"error", line.error().message}});
    }
    TRY(scoring_.folder.keep(request, *line));
    return line;
  }

  void tell_failure(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    if (++failures_ <= most_failures_told) scoring_.notify(line);
    if (failures_ == most_failures_told + 1) scoring_.notify("more requests failed; the results name each");
  }

  void count_done(const ScoredCase& scored) {
    const std::scoped_lock lock(mutex_);
    if (scoring_.on_scored) scoring_.on_scored(scored);
    ++done_;
    if (monotonic_ms() - told_at_ < progress_interval_ms) return;
    told_at_ = monotonic_ms();
    scoring_.notify(cat("scored ", done_, " of ", scored_.size(), " cases"));
  }

  const Scoring& scoring_;
  std::vector<std::size_t> turns_;
  std::vector<ScoredCase> scored_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::size_t done_ = 0;
  int failures_ = 0;
  double told_at_ = monotonic_ms();
};

Result<std::string> documentation_for(const Case& item, tools::Level level, const Marts& marts) {
  const auto session = TRY(marts.of(item)[0].workspace->session(item.caller));
  if (const std::string& why = session->policy().turned_away(); !why.empty())
    return "This caller has no access: " + why;
  return tools::to_markdown(TRY(tools::document(*session, {.level = level})));
}

}  // namespace

Result<Prompts> Prompts::prepare(const Suite& suite, const std::vector<Arm>& arms, const Marts& marts) {
  Prompts prompts;
  std::string all;
  for (const Case& item : suite.cases) {
    if (item.problem) continue;
    all += Json::array({item.question, item.hint}).dump();
    for (const Arm& arm : arms) {
      if (!arm.level) continue;
      const auto [entry, is_new] = prompts.documentation_.try_emplace({item.mart, item.caller, *arm.level});
      if (!is_new) continue;
      entry->second = TRY(documentation_for(item, *arm.level, marts));
      all += sha256(entry->second);
    }
  }
  prompts.hash_ = sha256(all);
  return prompts;
}

Json Prompts::request(const Case& item, const Arm& arm, int run, const mart::Mart& mart) const {
  Json request = Json::object({{"id", item.id}, {"arm", arm.name}, {"run", run}, {"question", item.question}});
  if (!item.hint.empty() && !arm.settings.is_null()) request.set("hint", item.hint);
  if (!arm.level) return request;
  request = tools::with_caller(std::move(request), item.caller);
  if (!item.hint.empty()) request.set("hint", item.hint);
  if (!arm.model.empty()) request.set("model", arm.model);
  request.set("mart", absolute_path(mart.path)).set("dialect", name_of(mart.dialect));
  request.set("level", tools::level_names[std::to_underlying(*arm.level)]);
  request.set("documentation", documentation_.at({item.mart, item.caller, *arm.level}));
  return request;
}

Result<std::vector<ScoredCase>> score(const Scoring& scoring) { return Scorer(scoring).run(); }

}  // namespace martlet::eval
