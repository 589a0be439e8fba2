// What helps a person to ask: completions, changes to an answer's parts, breakdowns, and how fresh the data is.
#include <algorithm>

#include "base/text.h"
#include "page/completions.h"
#include "page/drill.h"
#include "page/replies.h"
#include "server/routes.h"
#include "tools/read_form.h"

namespace martlet::server::routes {
namespace {

Served<query::BoundQuestion> question_in(const Call& call) {
  auto question = tools::read_form(*call.session, call.body["form"], tools::Asker::form);
  if (!question) return refuse(question.error().reason == "access_denied" ? 403 : 400, question.error().message);
  return *std::move(question);
}

Served<Response> choices(const Call& call, const std::vector<page::Edit>& edits) {
  TRY(call.record(call.entry(call.route)));
  return json_response(page::choices_json(edits, call.session->policy()));
}

std::size_t count_in(const Json& number) { return std::max<std::int64_t>(number.integer().value_or(0), 0); }

}  // namespace

// The log gets an entry when the caller's values are read, and not for each keystroke.
Served<Response> complete(const Call& call) {
  const auto given = call.request.parameters.find("text");
  const std::string typed = given == call.request.parameters.end() ? "" : given->second;
  std::vector<std::string> found;
  if (typed.size() <= page::max_typed_bytes && is_utf8(typed) && call.session->policy().turned_away().empty()) {
    const Queue::Turn turn = TRY(call.take_turn());
    page::Completions& completions = page::Completions::of(*call.session);
    if (completions.refresh(call.session) || call.state.audit_failing) TRY(call.record(call.entry(call.route)));
    if (!call.session->lacks_data()) found = completions.complete(typed, call.session);
  }
  return json_response(Json::object({{"completions", found}}));
}

Served<Response> edits(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  return choices(call, page::edits_of(TRY(question_in(call)), {call.body["kind"].text(), count_in(call.body["index"])},
                                      *call.session));
}

Served<Response> drill(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  return choices(call, TRY(page::drills_into(TRY(question_in(call)), call.body["row"], count_in(call.body["nth"]),
                                             *call.session, call.client.gone())));
}

Served<Response> freshness(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  const Json found = TRY(page::freshness_json(*call.session));
  TRY(call.record(call.entry(call.route)));
  return json_response(found);
}

}  // namespace martlet::server::routes
