// For a caller who may edit the mart: what it fails at, and lessons for it.
#include <algorithm>

#include "base/text.h"
#include "english/reader.h"
#include "platform/files.h"
#include "server/routes.h"
#include "teach/cases.h"
#include "teach/lesson.h"

namespace martlet::server::routes {
namespace {

// An editor who has a tenant reads no other tenant's questions.
Served<store::Selection> editors_selection(const Call& call) {
  if (!call.visitor.identity.may_edit) return refuse(403, "this caller may not edit the mart");
  if (const std::string& why = call.session->policy().turned_away(); !why.empty()) return refuse(403, why);
  return store::Selection{.tenant = call.visitor.identity.caller.tenant.value_or(""), .mart = call.mart().name};
}

Served<store::Entry> named_entry(const Call& call, store::Selection selection) {
  selection.ids = {call.body["entry"].integer().value_or(0)};
  auto found = TRY(call.store().entries(selection));
  if (found.empty()) return refuse(404, "there is no such entry");
  return std::move(found.front());
}

Served<void> check_may_write(const Call& call) {
  if (call.state.options.is_demo())
    return refuse(403, "the demo's files stay as they are; `martlet example` makes a copy to change");
  return {};
}

Json items_json(const Call& call, const std::vector<store::Review::Item>& items) {
  Json list = Json::array();
  for (const store::Review::Item& item : items) {
    const auto session = item.latest.verdict == "answered"
                             ? nullptr
                             : call.edition->workspace->session(item.latest.caller).value_or(nullptr);
    list.push(to_json(item).set("answered_now",
                                session && english::reader_of(session)->read(item.latest.question).has_value()));
  }
  return list;
}

// Those of the log, and of the suites for one who may read them.
Result<std::vector<teach::Asked>> stored_questions(const Call& call, const store::Selection& selection) {
  std::vector<teach::Asked> asked = TRY(teach::asked_in(call.store(), selection));
  for (const NamedSuite& suite :
       call.visitor.identity.may_evaluate ? call.site.evaluations.suites() : std::vector<NamedSuite>()) {
    for (eval::Case& item : read_open_cases(suite).value_or(OpenCases()).cases)
      asked.push_back({std::move(item.question), std::move(item.caller)});
  }
  return asked;
}

}  // namespace

Served<Response> review(const Call& call) {
  const store::Review found = TRY(call.store().review(TRY(editors_selection(call))));
  const Queue::Turn turn = TRY(call.take_turn());
  TRY(call.record(call.entry(call.route)));
  return json_response(
      Json::object({{"troubled", items_json(call, found.troubled)}, {"confirmed", items_json(call, found.confirmed)}}));
}

Served<Response> lesson(const Call& call) {
  const store::Selection selection = TRY(editors_selection(call));
  const auto text = [&](const char* key) { return std::string(trim(call.body[key].text())); };
  const teach::Lesson taught{text("kind"), text("name"), text("of"), text("table"), text("sql"), text("description")};
  const bool applies = !call.body["apply"].is_null();
  if (applies) TRY(check_may_write(call));
  const Queue::Turn turn = TRY(call.take_turn());
  const std::scoped_lock lock(call.site.editing);
  // A rename would put into force a rule that was loosened in place, and that waits for the operator.
  if (call.site.mart->current()->staleness)
    return refuse(409, "the mart file on disk is not the one that is served; /v1/health says why");
  const live::MartSource& source = call.site.source;
  const auto proposal = teach::propose(taught, source.path, source.options.load,
                                       applies ? std::vector<teach::Asked>() : TRY(stored_questions(call, selection)));
  if (!proposal) return std::unexpected(call.state.failures->for_caller(proposal.error()));
  if (applies && proposal->version != text("apply")) return refuse(409, "the mart file has changed since that preview");
  store::Entry entry = call.entry(applies ? "teach" : "preview");
  entry.arguments = call.body;
  TRY(call.record(std::move(entry)));
  if (const Status written = applies ? write_file(source.path, proposal->text) : Status(); !written)
    return refuse(500, call.state.failures->for_caller(written.error(), "the mart file cannot be written").message);
  return json_response(to_json(*proposal).set("applied", applies));
}

Served<Response> add_case(const Call& call) {
  const store::Entry entry = TRY(named_entry(call, TRY(editors_selection(call))));
  TRY(check_may_write(call));
  const auto& suites = call.site.evaluations.suites();
  const auto open = std::ranges::find_if(suites, [](const NamedSuite& suite) {
    return suite.path.ends_with(".jsonl") && !path_exists(suite.path + ".seal");
  });
  const std::string path =
      open != suites.end() ? open->path : path_from(folder_of(call.site.source.path), "confirmed.jsonl");
  const eval::Case made = TRY(teach::case_of(entry, std::nullopt));
  TRY(call.record(call.entry("case")));
  const std::scoped_lock lock(call.site.editing);
  const auto added = teach::add_to_suite({made}, path);
  if (!added) return call.site.evaluations.failure(added.error());
  return json_response(Json::object({{"suite", file_name(path)}, {"added", *added > 0}}));
}

}  // namespace martlet::server::routes
