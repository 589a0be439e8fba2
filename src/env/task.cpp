#include "env/task.h"

#include <algorithm>

#include "env/scores.h"

namespace martlet::env {

Result<std::shared_ptr<const Task>> Task::prepare(const eval::Case& item, OpenMart& opened, const Settings& settings,
                                                  const std::atomic<bool>* cancel) {
  auto task = std::make_shared<Task>(item, opened, settings, cancel);
  task->explored_ = TRY(opened.explored().session(item.caller));
  const auto* expected = std::get_if<eval::ExpectAnswer>(&item.expect);
  for (const auto& workspace : opened.graded()) {
    auto session = TRY(workspace->session(item.caller));
    eval::Gold gold = eval::run_gold(item, workspace->unguarded_database(), *session, cancel);
    if (gold.alternatives.empty() && !gold.errors.empty()) {
      task->flaw_ = {"gold_fails", "the gold fails: " + gold.errors.front().message};
    }
    task->datasets_.push_back({std::move(session), std::move(gold)});
    if (expected == nullptr || expected->sql.empty()) break;
  }
  if (expected != nullptr && !task->flaw_) task->examine_gold(*expected);
  if (cancel != nullptr && *cancel) return fail(ErrorKind::cancelled, "interrupted");
  return task;
}

// It may be an answer's SQL, so the mart's limits hold, with time to spare for picking the subset's rows.
Result<ResultSet> Task::run_variant(const std::string& sql) const {
  const mart::Limits& limits = open_mart_.mart().limits;
  const db::RunOptions options{.max_bytes = limits.result_mb << 20,
                               .seconds = 2 * limits.seconds,
                               .time_zone = datasets_.front().session->time_zone().value_or("UTC"),
                               .cancel = cancel_};
  return open_mart_.graded().front()->unguarded_database().run(sql, options);
}

void Task::examine_gold(const eval::ExpectAnswer& expected) {
  const eval::RunSql run_gold = [this](const std::string& sql) {
    return eval::run_gold_sql(sql, open_mart_.graded().front()->unguarded_database(), *datasets_.front().session,
                              cancel_);
  };
  const eval::RunSql run = [this](const std::string& sql) { return run_variant(sql); };
  for (const auto& [sql, result] : gold().alternatives) {
    GoldQuery& query = *queries_.emplace_back(std::make_unique<GoldQuery>());
    query.bound = eval::bind_trusted(sql, open_mart_.physical());
    if (!flaw_ && !settings_.keep_unsound) flaw_ = eval::flaw_in(result, query.bound, expected.rules, run_gold);
    if (!query.bound) continue;
    query.variants.emplace(
        Variants::Setting{open_mart_.mart(), open_mart_.physical(), open_mart_.subsets(), run, settings_.seed},
        Played{*query.bound, result.rows}, expected.rules);
  }
}

// What is run on the subsets is the text that the guard approved, so it stays scoped to the caller.
Luck Task::luck_of(const eval::Response& response, const eval::Grade& graded) const {
  Luck luck;
  const auto& variants = queries_[graded.alternative]->variants;
  if (variants && settings_.variants > 0) {
    const auto answer = eval::bind_trusted(graded.execution->sql, open_mart_.physical());
    if (answer) luck = variants->check({*answer, graded.result->rows}, settings_.variants);
  }
  for (std::size_t i = 1; i < datasets_.size() && !luck.lucky; ++i, ++luck.checked) {
    luck.lucky = !eval::grade(item_, datasets_[i].gold, response, *datasets_[i].session).passed();
  }
  return luck;
}

// Rows that were seen stand for their SQL, unless a server put them in order, or the mart may refuse on a finding.
eval::Grade Task::grade(const eval::Response& response, std::optional<ResultSet> seen) const {
  tools::Session& session = *datasets_.front().session;
  if (!seen || explored_.get() != &session || !open_mart_.mart().findings.empty()) {
    return eval::grade(item_, gold(), response, session);
  }
  eval::Grade graded = eval::grade(item_, gold(), {.kind = response.kind, .result = std::move(seen)}, session);
  if (!graded.passed()) return graded;
  const guard::Verdict verdict = session.check(response.sql, {.meaning_checks = false});
  if (verdict.approved) graded.execution = {verdict.approved->text()};
  return graded;
}

Judgement Task::judge(const eval::Response& response, std::optional<ResultSet> seen) const {
  const eval::Grade graded = grade(response, std::move(seen));
  Judgement judgement{graded.verdict, graded.comparison.matched_rows()};
  if (!graded.passed() || !graded.execution || !graded.result) return judgement;
  const Luck luck = luck_of(response, graded);
  if (luck.lucky) judgement.verdict = eval::Verdict::right_by_luck;
  judgement.variants_checked = luck.checked;
  return judgement;
}

std::optional<std::string> difficulty_of(const eval::Case& item) {
  constexpr std::string_view prefix = "difficulty:";
  for (const std::string& tag : item.tags) {
    if (tag.starts_with(prefix)) return tag.substr(prefix.size());
  }
  const auto found = std::ranges::find_first_of(item.tags, difficulty_words);
  return found != item.tags.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace martlet::env
