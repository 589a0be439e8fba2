// A case of a suite, ready to be played: its sessions are open, and its gold has been run.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "env/open_mart.h"
#include "env/variants.h"
#include "eval/grading/grader.h"

namespace martlet::env {

struct Judgement {
  eval::Verdict verdict = eval::Verdict::correct;
  std::size_t matched_rows = 0;
  int variants_checked = 0;
};

// It borrows its case, mart and settings, and may be shared between threads.
class Task {
 public:
  // Fails where its caller is at fault, or the work is cancelled. Gold that fails is a flaw.
  static Result<std::shared_ptr<const Task>> prepare(const eval::Case& item, OpenMart& opened, const Settings& settings,
                                                     const std::atomic<bool>* cancel);
  Task(const eval::Case& item, OpenMart& opened, const Settings& settings, const std::atomic<bool>* cancel)
      : item_(item), open_mart_(opened), settings_(settings), cancel_(cancel) {}

  [[nodiscard]] const eval::Case& item() const { return item_; }
  [[nodiscard]] OpenMart& open_mart() const { return open_mart_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] tools::Session& session() const { return *explored_; }
  // Why a reward for it would teach nothing, or the wrong thing.
  [[nodiscard]] const std::optional<eval::Flaw>& flaw() const { return flaw_; }
  // For the grader and the scripted expert. Nothing of it may reach an observation.
  [[nodiscard]] const eval::Gold& gold() const { return datasets_.front().gold; }

  // `seen` is the whole result of the response's SQL, if the episode has just run it. That saves running it again.
  [[nodiscard]] Judgement judge(const eval::Response& response, std::optional<ResultSet> seen) const;

 private:
  struct Dataset {
    std::shared_ptr<tools::Session> session;
    eval::Gold gold;
  };
  struct GoldQuery {
    std::optional<bind::BoundQuery> bound;
    std::optional<Variants> variants;  // where it is bound
  };

  [[nodiscard]] Result<ResultSet> run_variant(const std::string& sql) const;
  [[nodiscard]] eval::Grade grade(const eval::Response& response, std::optional<ResultSet> seen) const;
  void examine_gold(const eval::ExpectAnswer& expected);
  [[nodiscard]] Luck luck_of(const eval::Response& response, const eval::Grade& graded) const;

  const eval::Case& item_;
  OpenMart& open_mart_;
  const Settings& settings_;
  const std::atomic<bool>* cancel_;
  std::shared_ptr<tools::Session> explored_;
  std::vector<Dataset> datasets_;                    // as OpenMart::graded(), where the gold is SQL
  std::vector<std::unique_ptr<GoldQuery>> queries_;  // as the gold's alternatives
  std::optional<eval::Flaw> flaw_;
};

// What follows "difficulty:" in a tag, or a tag that is one of the benchmarks' own words for it.
std::optional<std::string> difficulty_of(const eval::Case& item);

}  // namespace martlet::env
