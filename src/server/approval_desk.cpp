#include "server/approval_desk.h"

#include "base/text.h"
#include "page/replies.h"

namespace martlet::server {
namespace {

using Stage = store::Approval::State;
using Decision = agent::Approval::Decision;

store::Entry undelivered(store::Entry entry) {
  entry.verdict = "failed";
  entry.rows = 0;
  entry.message = "the asker had left, so no rows were delivered and the approval is unspent";
  return entry;
}

}  // namespace

Served<store::Approval> ApprovalDesk::reopen(const std::string& id) {
  const auto approval = TRY(call_.store().approval(id));
  if (!approval || !is_own(call_, *approval)) return refuse(404, "this caller has no such approval");
  if (approval->state == Stage::used || approval->state == Stage::expired) {
    return refuse(409, cat("the approval is ", name_of(approval->state), "; ask again for a new one"));
  }
  question_ = approval->question;
  return *approval;
}

agent::Approval ApprovalDesk::decide(const std::string& sql) {
  if (!latest_ || latest_->state != Stage::used || latest_->sql != sql) {
    const store::Entry asker = call_.entry("");
    auto approval = call_.store().claim_approval(
        {.name = asker.name, .caller = asker.caller, .mart = asker.mart, .question = question_, .sql = sql});
    if (!approval) {
      failure_ = std::move(approval).error();
      return {};
    }
    latest_ = *std::move(approval);
    holds_a_yes_ = latest_->state == Stage::used;
  }
  if (latest_->state == Stage::used) return {Decision::yes, latest_->decided_by};
  if (latest_->state == Stage::denied) return {Decision::no, latest_->decided_by};
  return {};
}

void ApprovalDesk::give_back() {
  if (std::exchange(holds_a_yes_, false) && latest_ && call_.store().give_back(latest_->id))
    latest_->state = Stage::approved;
}

void ApprovalDesk::settle(store::Entry& entry) {
  if (holds_a_yes_ && entry.verdict == "answered" && call_.client.gone()) {
    entry = undelivered(std::move(entry));
    failure_ = Error{.kind = ErrorKind::cancelled, .message = entry.message};
  }
  if (entry.verdict != "answered") give_back();
}

Response ApprovalDesk::delivering(Response response) {
  if (!std::exchange(holds_a_yes_, false) || !latest_) return response;
  store::Entry entry = call_.entry("delivery");
  entry.question = latest_->question;
  entry.sql = latest_->sql;
  response.on_undelivered = [store = call_.state.options.store, id = latest_->id,
                             entry = undelivered(std::move(entry))] {
    if (store->record(entry)) std::ignore = store->give_back(id);
  };
  return response;
}

Served<void> ApprovalDesk::status() const {
  if (!failure_) return {};
  if (failure_->kind == ErrorKind::limit) return refuse(429, failure_->message, 60);
  return std::unexpected(*failure_);
}

Json ApprovalDesk::latest() const { return latest_ ? to_json(call_, *latest_) : Json(); }

bool is_own(const Call& call, const store::Approval& approval) {
  const store::Entry caller = call.entry("");
  return approval.name == caller.name && approval.caller == caller.caller && approval.mart == caller.mart;
}

// By name alone, so that another role does not make a second person of someone.
bool may_decide(const Call& call, const store::Approval& approval) {
  const store::Identity& identity = call.visitor.identity;
  return call.visitor.is_operator() || (identity.may_approve && identity.name != approval.name);
}

Json to_json(const Call& call, const store::Approval& approval) {
  return page::with_whole_caller(
      Json::object({{"id", approval.id},
                    {"time", approval.time},
                    {"name", approval.name},
                    {"question", approval.question},
                    {"sql", approval.sql},
                    {"state", name_of(approval.state)},
                    {"decided_by", or_null(approval.decided_by)},
                    {"decided", or_null(approval.decided)},
                    {"expires", approval.expires()},
                    {"tenant_name", page::tenant_name(*call.session, approval.caller)},
                    {"can_reverse", (approval.state == Stage::approved || approval.state == Stage::denied) &&
                                        may_decide(call, approval)},
                    {"mine", is_own(call, approval)},
                    {"can_decide", approval.state == Stage::pending && may_decide(call, approval)}}),
      approval.caller);
}

}  // namespace martlet::server
