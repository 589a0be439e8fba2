#include "agent/turn.h"

namespace martlet::agent {

void Turn::record(tools::TraceStep step) {
  if (inquiry_.on_step) inquiry_.on_step(step);
  trace_.push_back(std::move(step));
}

void Turn::record(std::vector<tools::TraceStep>& steps) {
  for (tools::TraceStep& step : steps) record(std::move(step));
  steps.clear();
}

tools::Answer Turn::run(const std::string& sql) const {
  return tools::answer_with(session_, sql,
                            guard::Options{.question = question_,
                                           .meaning_checks = settings_.meaning_checks,
                                           .approved_by_person = sql == approved_sql_,
                                           .cancel = inquiry_.cancel});
}

std::optional<tools::Answer> Turn::seek_approval(tools::Answer stopped) {
  const double start = monotonic_ms();
  const Approval approval = inquiry_.approve ? inquiry_.approve(stopped.sql) : Approval();
  const double waited = monotonic_ms() - start;
  waited_ms_ += waited;
  if (approval.decision == Approval::Decision::pending) return stopped;
  const bool yes = approval.decision == Approval::Decision::yes;
  record({tools::TraceStep::Actor::human, "approval", waited,
          Json::object({{"decision", yes ? "yes" : "no"}, {"by", approval.by}, {"sql", stopped.sql}})});
  if (!yes) {
    return tools::Answer{.outcome = tools::Outcome::refused,
                         .message = "The query was not approved, so it did not run.",
                         .reason = "approval_required"};
  }
  approved_sql_ = std::move(stopped.sql);
  return std::nullopt;
}

tools::Answer Turn::run_with_approval(const std::string& sql) {
  tools::Answer answer = run(sql);
  record(answer.trace);
  if (!needs_approval(answer)) return answer;
  if (auto refusal = seek_approval(std::move(answer))) return *std::move(refusal);
  answer = run(sql);
  record(answer.trace);
  return answer;
}

}  // namespace martlet::agent
