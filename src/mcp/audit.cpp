#include "mcp/audit.h"

namespace martlet::mcp {

store::Entry noted(store::Entry entry, const Use& use) {
  entry.action = use.tool;
  entry.question = use.arguments[use.tool == "search_documents" ? "query" : "question"].text();
  if (!use.question.empty()) entry.question = use.question;
  entry.sql = use.arguments["sql"].text();
  if (entry.question.empty() && entry.sql.empty() && !use.arguments.members().empty()) entry.arguments = use.arguments;
  entry.verdict = use.error.empty() ? "answered" : use.reason.empty() ? "failed" : "refused";
  entry.reason = use.reason;
  entry.message = use.error;
  entry.ms = use.ms;
  if (use.answer == nullptr) return entry;
  store::note(entry, *use.answer);
  // As for SQL sent over HTTP, the guard's own reason: an answer knows only a few broad ones.
  for (const tools::TraceStep& step : use.answer->trace) {
    if (use.tool == "run_sql" && step.step == "guard") entry.reason = step.detail["reason"].text();
  }
  return entry;
}

Approver approver(std::shared_ptr<store::Store> store, store::Entry asker) {
  return [store = std::move(store), asker = std::move(asker)](const std::string& question,
                                                              const std::string& sql) -> Result<agent::Approval> {
    using Decision = agent::Approval::Decision;
    const store::Approval found = TRY(store->claim_approval(
        {.name = asker.name, .caller = asker.caller, .mart = asker.mart, .question = question, .sql = sql}));
    if (found.state == store::Approval::State::used) return agent::Approval{Decision::yes, found.decided_by};
    if (found.state == store::Approval::State::denied) return agent::Approval{Decision::no, found.decided_by};
    return agent::Approval();
  };
}

Context kept_in(const std::shared_ptr<store::Store>& store, Context context, const std::string& name,
                const std::string& mart, std::shared_ptr<live::FailureLog> failures) {
  const policy::Policy& policy = context.session->policy();
  store::Entry blank{.name = name, .caller = policy.caller(), .mart = mart, .channel = "mcp"};
  if (policy.role() != nullptr) blank.caller.role = policy.role()->name;
  context.audit = [store, blank, failures = std::move(failures)](const Use& use) -> Status {
    store::Entry entry = noted(blank, use);
    if (failures) entry.message = failures->with_cause(std::move(entry.message));
    const auto written = store->record(entry);
    return written ? Status()
                   : fail(ErrorKind::database, "the audit log cannot be written: " + written.error().message);
  };
  context.approve = approver(store, blank);
  return context;
}

}  // namespace martlet::mcp
