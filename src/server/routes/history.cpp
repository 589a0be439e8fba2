// A person's own turns and pins, and what they say of an answer.
#include "server/history.h"

#include <algorithm>

#include "base/text.h"
#include "server/routes.h"

namespace martlet::server::routes {

Served<Response> list_history(const Call& call) {
  Json turns = Json::array();
  for (const store::Turn& turn : TRY(call.store().history(person_of(call), std::nullopt))) {
    Json json =
        Json::object({{"id", turn.id}, {"time", turn.time}, {"pinned", turn.pinned}, {"cleared", turn.cleared}});
    for (const auto& [key, value] : turn.content.members()) {
      if (key != "sql" && key != "form" && key != "entry") json.set(key, value);
    }
    turns.push(std::move(json));
  }
  return json_response(Json::object({{"turns", std::move(turns)}}));
}

Served<Response> change_history(const Call& call) {
  const std::vector<std::string> names{"pin", "unpin", "clear", "restore", "forget"};
  const auto change = std::ranges::find(names, call.body["change"].text());
  if (change == names.end()) return refuse(400, "\"change\" takes " + list_of(names, "or"));
  std::vector<std::int64_t> ids;
  for (const Json& id : call.body["ids"].items()) ids.push_back(id.integer().value_or(0));
  TRY(call.store().change_turns(person_of(call), ids, static_cast<store::TurnChange>(change - names.begin())));
  return list_history(call);
}

Served<Response> feedback(const Call& call) {
  const auto found = TRY(call.store().history(person_of(call), call.body["turn"].integer().value_or(0)));
  if (found.empty()) return refuse(404, "this caller has no such turn");
  TRY(call.store().mark(found[0].content["entry"].integer().value_or(0), call.body["right"].is_true(),
                        trim(call.body["comment"].text())));
  return json_response(Json::object({{"turn", found[0].id}, {"right", call.body["right"]}}));
}

}  // namespace martlet::server::routes
