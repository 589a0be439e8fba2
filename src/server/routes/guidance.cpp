// What helps a person to ask: completions, changes to an answer's parts, breakdowns, and how fresh the data is.
#include <algorithm>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/resolve/resolve.h"
#include "server/guidance/completions.h"
#include "server/guidance/drill.h"
#include "server/routes.h"
#include "sql/printer.h"
#include "tools/read_form.h"

namespace martlet::server::routes {
namespace {

Served<query::BoundQuestion> question_in(const Call& call) {
  auto question = tools::read_form(*call.session, call.body["form"], tools::Asker::form);
  if (!question) return refuse(question.error().reason == "access_denied" ? 403 : 400, question.error().message);
  return *std::move(question);
}

Served<Response> choices(const Call& call, const std::vector<Edit>& edits) {
  TRY(call.record(call.entry(call.route)));
  Json list = Json::array();
  for (const auto& [text, question] : edits)
    list.push(
        Json::object({{"text", text}, {"form", query::form_text(query::form_of(question, call.session->policy()))}}));
  return json_response(Json::object({{"choices", std::move(list)}}));
}

std::size_t count_in(const Json& number) { return std::max<std::int64_t>(number.integer().value_or(0), 0); }

}  // namespace

// The log gets an entry when the caller's values are read, and not for each keystroke.
Served<Response> complete(const Call& call) {
  const auto given = call.request.parameters.find("text");
  const std::string typed = given == call.request.parameters.end() ? "" : given->second;
  std::vector<std::string> found;
  if (typed.size() <= max_typed_bytes && is_utf8(typed) && call.session->policy().turned_away().empty()) {
    const Queue::Turn turn = TRY(call.take_turn());
    Completions& completions = Completions::of(*call.session);
    if (completions.refresh(call.session) || call.state.audit_failing) TRY(call.record(call.entry(call.route)));
    if (!call.session->lacks_data()) found = completions.complete(typed, call.session);
  }
  return json_response(Json::object({{"completions", found}}));
}

Served<Response> edits(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  return choices(
      call, edits_of(TRY(question_in(call)), {call.body["kind"].text(), count_in(call.body["index"])}, *call.session));
}

Served<Response> drill(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  return choices(call, TRY(drills_into(TRY(question_in(call)), call.body["row"], count_in(call.body["nth"]),
                                       *call.session, call.client.gone())));
}

Served<Response> freshness(const Call& call) {
  constexpr std::size_t most_subjects = 20, most_tables = 2;
  const Queue::Turn turn = TRY(call.take_turn());
  const mart::Mart& mart = call.mart();
  const policy::Policy& policy = call.session->policy();
  std::vector<mart::ColumnId> times;
  Json latest = Json::array();
  for (const Subject& subject :
       policy.turned_away().empty() ? subjects_for(policy, most_subjects) : std::vector<Subject>()) {
    const auto& time = mart.tables[subject.table].time;
    if (!time || times.size() == most_tables || std::ranges::contains(times, *time) ||
        policy.column_access(*time) != bind::Access::visible)
      continue;
    times.push_back(*time);
    const std::string column = sql::identifier(mart.column(*time).name, mart.dialect);
    const std::string& table = mart.tables[time->table].name;
    const auto found = call.session->look_up(cat("SELECT max(", column, ") FROM ", sql::identifier(table, mart.dialect),
                                                 " HAVING max(", column, ") IS NOT NULL"),
                                             1);
    if (found && !found->empty())
      latest.push(Json::object({{"of", query::plural_words(table)}, {"day", found->front().substr(0, 10)}}));
  }
  const Date today = TRY(call.session->today());
  TRY(call.record(call.entry(call.route)));
  return json_response(Json::object({{"today", today.text()},
                                     {"is_pinned", mart.today.has_value()},
                                     {"time_zone", call.session->time_zone().value_or("UTC")},
                                     {"latest", std::move(latest)},
                                     {"tenant_name", tenant_name(call, policy.caller())}}));
}

}  // namespace martlet::server::routes
