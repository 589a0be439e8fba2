#include "mcp/keeping.h"

namespace martlet::mcp {
namespace {

using Decision = agent::Approval::Decision;

// A store that fails approves nothing.
agent::Approval decision_on(const store::Approval& wanted, store::Store& store) {
  const auto found = store.request_approval(wanted);
  if (!found) return {};
  if (found->state == store::Approval::State::denied) return {Decision::no, found->decided_by};
  if (found->state == store::Approval::State::approved && store.use(found->id).value_or(false))
    return {Decision::yes, found->decided_by};
  return {};
}

}  // namespace

store::Entry noted(store::Entry entry, const Use& use) {
  entry.action = use.tool;
  entry.question = use.arguments[use.tool == "search_documents" ? "query" : "question"].text();
  if (!use.question.empty()) entry.question = use.question;
  entry.sql = use.arguments["sql"].text();
  entry.verdict = use.error.empty() ? "answered" : "failed";
  entry.message = use.error;
  if (use.answer != nullptr) store::note(entry, *use.answer);
  entry.ms = use.ms;
  return entry;
}

Context kept_in(const std::shared_ptr<store::Store>& store, Context context, const std::string& name,
                const std::string& mart) {
  const policy::Caller& caller = context.session->policy().caller();
  context.audit = [store, blank = store::Entry{.name = name, .caller = caller, .mart = mart, .channel = "mcp"}](
                      const Use& use) -> Status {
    return store->record(noted(blank, use)).transform([](std::int64_t /*id*/) {});
  };
  context.approve = [store,
                     blank = store::Approval{.name = name, .caller = caller, .mart = mart}](const std::string& sql) {
    store::Approval wanted = blank;
    wanted.sql = sql;
    return decision_on(wanted, *store);
  };
  return context;
}

}  // namespace martlet::mcp
