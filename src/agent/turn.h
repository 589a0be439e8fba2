// One question on its way to an answer: its trace so far, and what a person has approved. For one thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/assistant.h"

namespace martlet::agent {

class Turn {
 public:
  Turn(const Settings& settings, const Inquiry& inquiry, tools::Session& session, std::string question,
       std::string earlier)
      : settings_(settings),
        inquiry_(inquiry),
        session_(session),
        question_(std::move(question)),
        earlier_(std::move(earlier)) {}

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Inquiry& inquiry() const { return inquiry_; }
  [[nodiscard]] tools::Session& session() const { return session_; }
  [[nodiscard]] const std::string& question() const { return question_; }
  // The question before, where this one may lean on it; otherwise empty.
  [[nodiscard]] const std::string& earlier() const { return earlier_; }
  [[nodiscard]] bool cancelled() const { return inquiry_.cancel != nullptr && *inquiry_.cancel; }

  // Adds to the trace, and tells whoever is watching.
  void record(tools::TraceStep step);
  void record(std::vector<tools::TraceStep>& steps);  // and empties them
  std::vector<tools::TraceStep> take_trace() { return std::move(trace_); }

  // Runs SQL for the caller, as approved if a person said yes to this very text. The answer keeps its own trace.
  [[nodiscard]] tools::Answer run(const std::string& sql) const;
  // Puts SQL to a person. Nothing after a yes; otherwise `stopped`, as the refusal that ends the question.
  std::optional<tools::Answer> seek_approval(tools::Answer stopped);
  // Both together, with all steps recorded.
  tools::Answer run_with_approval(const std::string& sql);
  [[nodiscard]] const std::string& approved_sql() const { return approved_sql_; }
  [[nodiscard]] double waited_ms() const { return waited_ms_; }  // for people

 private:
  const Settings& settings_;
  const Inquiry& inquiry_;
  tools::Session& session_;
  std::string question_;
  std::string earlier_;
  std::vector<tools::TraceStep> trace_;
  std::string approved_sql_;
  double waited_ms_ = 0;
};

// A runner for whoever wants a reading, and not its rows.
inline tools::Answer not_run(const std::string& /*sql*/) { return {.outcome = tools::Outcome::answered}; }

inline bool needs_approval(const tools::Answer& answer) { return answer.reason == "approval_required"; }

}  // namespace martlet::agent
