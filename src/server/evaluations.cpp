#include "server/evaluations.h"

#include <algorithm>
#include <chrono>
#include <exception>

#include "base/text.h"
#include "eval/engines/assistant_respondent.h"
#include "eval/evaluation.h"
#include "eval/suites/records.h"
#include "eval/suites/seal.h"
#include "platform/files.h"
#include "server/limits.h"
#include "store/store.h"

namespace martlet::server {
namespace {

constexpr int jobs = 2;  // the server's callers share the machine

// Of a line of a results file.
Json verdict_of(const Json& line) {
  Json verdict = Json::object();
  for (const char* key : {"id", "passed", "verdict", "causes", "detail", "sql", "ms"}) verdict.set(key, line[key]);
  return verdict;
}

// A run of `martlet eval` may have several arms and repeats. The first of each is shown.
Result<StoredRun> read_run(const std::string& folder, const std::string& started) {
  const Json summary = TRY(eval::read_stored(path_from(folder, eval::summary_file)));
  if (summary["arms"].items().empty()) return bad_input("the run has no arm", {folder});
  const Json& arm = summary["arms"].items().front();
  StoredRun run{folder, Json::object({{"started", started},
                                      {"engine", arm["name"]},
                                      {"cases", arm["attempts"]},
                                      {"passed", arm["passed"]},
                                      {"wrong_answers", arm["wrong_answers"]},
                                      {"interval", arm["interval"]}})};
  for (const eval::Record& record : TRY(eval::read_records(path_from(folder, eval::results_file)))) {
    const Json line = TRY(record.object);
    if (line["arm"] == arm["name"]) {
      run.verdicts.emplace(line["id"].text(), verdict_of(line));
      run.case_hashes.emplace(line["id"].text(), line["case"].text());
    }
  }
  return run;
}

Result<eval::ArmOptions> arm_of(const agent::Settings& settings, const std::atomic<bool>& stop,
                                std::atomic<bool>& model_failed) {
  const auto assistant = TRY(agent::Assistant::make(settings));
  eval::ArmOptions arm{.engines = {"rules"}, .patience = {.cancel = &stop}, .rules = assistant};
  if (!settings.model) return arm;
  arm.engines = {name_of(settings.mode)};
  arm.own = {.usual_model = settings.model->name(), .level = settings.level, .meaning_checks = settings.meaning_checks};
  arm.own.make = [respondent = eval::asking(assistant, stop, model_failed)](const eval::OwnEngine&) {
    return respondent;
  };
  return arm;
}

bool is_plain_name(std::string_view name) { return !name.empty() && !name.starts_with('.') && !name.contains('/'); }

}  // namespace

Result<OpenCases> read_open_cases(const NamedSuite& suite) {
  const eval::Suite whole = TRY(eval::read_suite(suite.path));
  eval::Suite open = TRY(eval::without_sealed(whole));
  const std::size_t sealed = whole.cases.size() - open.cases.size();
  return OpenCases{std::move(open.cases), sealed};
}

Run::Run(std::string suite, std::size_t size)
    : suite_(std::move(suite)), size_(size), started_(store::time_of(now_in("UTC").utc_micros())) {}

void Run::perform(const std::string& suite_path, const live::MartSource& mart, const std::string& folder,
                  live::FailureLog& failures) {
  const Status scored = score(suite_path, mart, path_from(folder, replace_all(started_, ":", "")));
  const std::scoped_lock lock(mutex_);
  state_ = scored ? "finished" : stop_ ? "stopped" : "failed";
  if (!scored && !stop_) error_ = failures.for_caller(scored.error(), "the run failed").message;
  changed_.notify_all();
}

Status Run::score(const std::string& suite_path, const live::MartSource& mart, const std::string& folder) try {
  eval::Plan plan{.suite = suite_path, .marts = {mart.path, mart.options}, .out = folder, .jobs = jobs};
  plan.marts.workspace.cancel = &stop_;
  std::atomic<bool> model_failed = false;  // the error that ends the run says so too
  plan.arms = TRY(arm_of(mart.assistant, stop_, model_failed));
  plan.skip_sealed = true;
  plan.on_scored = [this](const eval::ScoredCase& scored) {
    Json verdict = verdict_of(eval::result_line(scored.item, scored.attempts.front(), {}));
    const std::scoped_lock lock(mutex_);
    verdicts_.push_back(std::move(verdict));
    changed_.notify_all();
  };
  TRY(eval::evaluate(std::move(plan)));
  return {};
} catch (const std::exception& error) {
  return fail(ErrorKind::limit, cat("the run stopped: ", error.what()));
}

bool Run::is_running() const {
  const std::scoped_lock lock(mutex_);
  return state_ == "running";
}

Json Run::to_json() const {
  const std::scoped_lock lock(mutex_);
  const auto passed = std::ranges::count_if(verdicts_, [](const Json& one) { return one["passed"].is_true(); });
  return Json::object({{"suite", suite_},
                       {"state", state_},
                       {"started", started_},
                       {"size", size_},
                       {"done", verdicts_.size()},
                       {"passed", passed},
                       {"error", error_},
                       {"verdicts", Json::array(verdicts_)}});
}

void Run::follow(const std::atomic<bool>& cancel, const std::function<void(const Json&)>& on_verdict) const {
  for (std::size_t next = 0; !cancel;) {
    std::unique_lock lock(mutex_);
    if (next < verdicts_.size()) {
      const Json verdict = verdicts_[next++];
      lock.unlock();  // a slow follower must not hold up the run
      on_verdict(verdict);
    } else if (state_ == "running") {
      changed_.wait_for(lock, cancel_interval);
    } else {
      return;
    }
  }
}

Evaluations::Evaluations(std::vector<NamedSuite> suites, std::string runs_folder, live::MartSource mart,
                         std::shared_ptr<live::FailureLog> failures)
    : suites_(std::move(suites)),
      runs_folder_(std::move(runs_folder)),
      mart_(std::move(mart)),
      failures_(std::move(failures)) {
  mart_.assistant.model = live::with_failures_logged(mart_.assistant.model, failures_);
}

std::unexpected<Problem> Evaluations::failure(const Error& error) const {
  return refuse(500, failures_->for_caller(error, "the suite or its runs cannot be read").message);
}

Status Evaluations::check() const {
  for (const NamedSuite& suite : suites_) {
    if (!is_plain_name(suite.name) || std::ranges::count(suites_, suite.name, &NamedSuite::name) > 1) {
      return bad_input(cat("a suite cannot be called ", in_quotes(suite.name), "; name each, as in --suite NAME=FILE"));
    }
    TRY(read_open_cases(suite));
  }
  return {};
}

Result<StoredRun> Evaluations::stored(const NamedSuite& suite) const {
  const std::string folder = path_from(runs_folder_, suite.name);
  if (!is_folder(folder)) return StoredRun();
  std::string latest, latest_start;
  for (const std::string& run : TRY(list_folder(folder))) {
    if (!path_exists(path_from(run, eval::summary_file))) continue;
    std::string started = TRY(eval::read_stored(path_from(run, eval::manifest_file)))["started_at"].text();
    if (started <= latest_start) continue;
    latest = run;
    latest_start = std::move(started);
  }
  return latest.empty() ? StoredRun() : read_run(latest, latest_start);
}

std::shared_ptr<Run> Evaluations::latest_run(const NamedSuite& suite) const {
  const std::scoped_lock lock(mutex_);
  const auto found = runs_.find(suite.name);
  return found == runs_.end() ? nullptr : found->second;
}

Served<std::shared_ptr<Run>> Evaluations::start(const NamedSuite& suite) {
  const auto open = read_open_cases(suite);
  if (!open) return failure(open.error());
  if (open->cases.empty()) return refuse(409, "every case of that suite is sealed");
  const std::scoped_lock lock(mutex_);
  if (closed_) return fail(ErrorKind::cancelled, "the server is stopping");
  for (const auto& [name, run] : runs_) {
    if (run->is_running()) return refuse(409, cat("a run of the suite ", name, " is going on"));
  }
  const auto run = std::make_shared<Run>(suite.name, open->cases.size());
  thread_ = std::jthread(
      [this, run, suite] { run->perform(suite.path, mart_, path_from(runs_folder_, suite.name), *failures_); });
  return runs_[suite.name] = run;
}

void Evaluations::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& [name, run] : runs_) run->stop();
}

}  // namespace martlet::server
