// The approver's side of approvals.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "policy/row_sql.h"
#include "server/approval_desk.h"
#include "server/routes.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"

namespace martlet::server::routes {
namespace {

// Which approvals a caller may see: a question and its SQL can tell as much of a tenant as rows do.
class Sight {
 public:
  explicit Sight(const Call& call) : call_(call), policy_(call.session->policy()) {}

  Served<bool> takes_in(const store::Approval& approval) {
    if (approval.mart != call_.mart().name) return false;
    if (is_own(call_, approval)) return true;
    if (!call_.visitor.identity.may_approve || !policy_.turned_away().empty()) return false;
    if (!call_.mart().has_tenants()) return true;
    const auto& tenant = approval.caller.tenant;
    if (policy_.caller().tenant && tenant != policy_.caller().tenant) return false;
    if (policy_.role() == nullptr || policy_.role()->rows.empty()) return true;
    if (!tenant) return false;
    if (!known_.contains(*tenant)) known_[*tenant] = TRY(sees_rows_of(*tenant));
    return known_[*tenant];
  }

 private:
  // A role that spans tenants may be filtered down to some of them, as the manager of a region is.
  Served<bool> sees_rows_of(const std::string& tenant) {
    const mart::Mart& mart = call_.mart();
    const Queue::Turn turn = TRY(call_.take_turn());
    for (const bind::CatalogTable& table : policy_.catalog().tables()) {
      const mart::Tenancy& tenancy = mart.tables[*table.id].tenancy;
      if (tenancy.kind != mart::Tenancy::Kind::column) continue;
      const bind::CatalogColumn& column = table.columns[tenancy.column];
      const std::string is_theirs = mart.dialect->scoping.is_tenant(
          {sql::identifier(column.name, mart.dialect), column.type, column.type_name, column.collated},
          policy::literal_for(tenant, &column, mart.dialect), policy::literal_for(tenant, nullptr, mart.dialect));
      const std::string sql =
          cat("SELECT 1 FROM ", sql::identifier(table.name, mart.dialect), " WHERE ", is_theirs, " LIMIT 1");
      const auto outcome = call_.session->query(sql, {.meaning_checks = false, .cancel = &call_.client.gone()});
      if (outcome.error) return std::unexpected(*outcome.error);
      if (!outcome.result.rows.empty()) return true;
    }
    return false;
  }

  const Call& call_;
  const policy::Policy& policy_;
  std::map<std::string, bool> known_;
};

// One that may not be seen is not said to exist.
Served<store::Approval> named_approval(const Call& call) {
  auto approval = TRY(call.store().approval(call.argument));
  if (!approval || !TRY(Sight(call).takes_in(*approval))) return refuse(404, "there is no such approval");
  return *std::move(approval);
}

Served<store::Approval> decidable_approval(const Call& call) {
  if (!call.visitor.identity.may_approve) return refuse(403, "this caller may not approve queries");
  store::Approval approval = TRY(named_approval(call));
  if (!may_decide(call, approval)) return refuse(403, "no one may decide on their own query");
  return approval;
}

Status record_decision(const Call& call, const store::Approval& approval, const char* verdict, const char* decision) {
  store::Entry entry = call.entry("approval");
  entry.question = approval.question;
  entry.sql = approval.sql;
  entry.verdict = verdict;
  entry.approvals.push(Json::object(
      {{"decision", decision}, {"by", call.visitor.identity.name}, {"id", approval.id}, {"asked_by", approval.name}}));
  return call.record(std::move(entry));
}

Served<Response> after_decision(const Call& call, bool was_made) {
  if (was_made) return show_approval(call);
  return refuse(409, cat("the approval is ", name_of(TRY(named_approval(call)).state), " already"));
}

}  // namespace

Served<Response> list_approvals(const Call& call) {
  const std::vector<std::string> states{"pending", "approved", "denied", "used"};
  const auto wanted = call.request.parameters.find("state");
  const bool all = wanted == call.request.parameters.end();
  if (!all && !std::ranges::contains(states, wanted->second))
    return refuse(400, "state takes " + list_of(states, "or"));
  Sight sight(call);
  Json list = Json::array();
  for (const store::Approval& approval : TRY(call.store().approvals(call.mart().name))) {
    if ((all || name_of(approval.state) == wanted->second) && TRY(sight.takes_in(approval)))
      list.push(to_json(call, approval));
  }
  return json_response(Json::object().set("approvals", std::move(list)));
}

Served<Response> show_approval(const Call& call) { return json_response(to_json(call, TRY(named_approval(call)))); }

Served<Response> decide_approval(const Call& call) {
  const store::Approval approval = TRY(decidable_approval(call));
  const bool yes = call.body["approve"].is_true();
  const auto log = [&] { return record_decision(call, approval, yes ? "approved" : "denied", yes ? "yes" : "no"); };
  return after_decision(call, TRY(call.store().decide(approval.id, yes, call.visitor.identity.name, log)));
}

Served<Response> reverse_approval(const Call& call) {
  const store::Approval approval = TRY(decidable_approval(call));
  return after_decision(
      call,
      TRY(call.store().reverse(approval.id, [&] { return record_decision(call, approval, "reversed", "reversed"); })));
}

}  // namespace martlet::server::routes
