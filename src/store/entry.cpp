// What came of a request, as a line of the audit log.
#include "store/store.h"
#include "tools/caller.h"

namespace martlet::store {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

void note(Entry& entry, const tools::Answer& answer) {
  const bool answered = answer.outcome == tools::Outcome::answered;
  entry.sql = answer.sql;
  entry.verdict = name_of(answer.outcome);
  entry.reason = answer.reason;
  entry.missing = answer.missing;
  entry.message = answered ? "" : answer.message;
  entry.rows = answer.result.rows.size();
  entry.findings = tools::to_json(answer.findings, answer.sql);
  if (answer.cost) entry.cost = to_json(*answer.cost);
  for (const tools::TraceStep& step : answer.trace) {
    if (step.step == "approval") entry.approvals.push(step.detail);
    if (step.step == "guard" && step.detail["allowed"].is_true()) entry.sql_run = step.detail["sql"].text();
  }
}

void note(Entry& entry, const guard::Verdict& verdict, std::string_view sql) {
  entry.sql = sql;
  entry.verdict = verdict.approved ? "allowed" : "refused";
  entry.findings = tools::to_json(verdict.findings, sql);
  if (verdict.approved) entry.sql_run = verdict.approved->text();
  if (verdict.refusal) {
    entry.reason = name_of(verdict.refusal->reason);
    entry.message = verdict.refusal->message;
  }
}

void note(Entry& entry, const tools::QueryOutcome& outcome, std::string_view sql) {
  note(entry, outcome.verdict, sql);
  if (!outcome.verdict.approved) return;
  entry.verdict = outcome.error ? "failed" : "answered";
  entry.rows = outcome.result.rows.size();
  if (outcome.error) entry.message = outcome.error->message;
}

Json to_json(const Entry& entry) {
  Json json =
      tools::with_caller(Json::object({{"id", entry.id}, {"time", entry.time}, {"name", entry.name}}), entry.caller);
  json.set("mart", entry.mart).set("channel", entry.channel).set("action", entry.action);
  json.set("question", or_null(entry.question)).set("sql", or_null(entry.sql)).set("sql_run", or_null(entry.sql_run));
  json.set("verdict", entry.verdict).set("reason", or_null(entry.reason)).set("missing", entry.missing);
  json.set("message", or_null(entry.message)).set("rows", entry.rows).set("findings", entry.findings);
  json.set("cost", entry.cost).set("approvals", entry.approvals).set("ms", entry.ms);
  json.set("arguments", entry.arguments);
  return json;
}

Json to_json(const Approval& approval) {
  Json json = tools::with_caller(Json::object({{"id", approval.id}, {"time", approval.time}, {"name", approval.name}}),
                                 approval.caller);
  json.set("mart", approval.mart).set("question", or_null(approval.question)).set("sql", approval.sql);
  json.set("state", name_of(approval.state));
  json.set("decided_by", or_null(approval.decided_by)).set("decided", or_null(approval.decided));
  return json;
}

}  // namespace martlet::store
