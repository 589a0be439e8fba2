// The demo's picker, by which anyone may be any caller.
#include <algorithm>

#include "base/text.h"

#include "server/routes.h"

#include "tools/caller.h"

namespace martlet::server::routes {

Served<Response> list_examples(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  Json list = Json::array();
  for (const Site& site : call.state.sites)
    list.push(TRY(page::example_json(*site.mart->current()->workspace, *site.example)));
  return json_response(Json::object().set("examples", std::move(list)));
}

Served<Response> make_demo_token(const Call& call) {
  const std::string& name = call.body["example"].text();
  const auto site = std::ranges::find(call.state.sites, name, [](const Site& one) { return one.example->name; });
  if (site == call.state.sites.end()) return refuse(404, "there is no such example");
  const policy::Caller caller = TRY(tools::caller_in(call.body, {}));
  TRY(site->mart->current()->workspace->session(caller));
  return json_response(Json::object({{"token", demo_token(name, caller)}}));
}

}  // namespace martlet::server::routes
