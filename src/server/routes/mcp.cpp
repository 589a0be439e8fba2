// Hands MCP's messages to their service, as the token's caller.
#include <algorithm>

#include "mcp/audit.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

// A ping or a list of tools must not wait behind queries.
struct Purpose {
  bool uses_database = false;
  bool asks = false;
};

Purpose purpose_of(const Request& request) {
  const Json message = Json::parse(request.body).value_or(Json());
  const auto asks = [](const Json& one) { return one["params"]["name"].text() == "ask"; };
  if (message.is(Json::Kind::array)) return {true, std::ranges::any_of(message.items(), asks)};
  const std::string& method = message["method"].text();
  return {method == "tools/call" || method == "resources/read", asks(message)};
}

Status record_use(const Call& call, const mcp::Use& use) {
  store::Entry entry = call.entry(use.tool);
  entry.channel = "mcp";
  return call.record(mcp::noted(std::move(entry), use));
}

}  // namespace

Served<Response> mcp(const Call& call) {
  TRY(check_origin(call.request, call.state.options.origins));  // the protocol asks for it, with a token or without
  const Purpose purpose = purpose_of(call.request);
  Queue::Turn turn = purpose.uses_database ? TRY(call.take_turn(purpose.asks)) : Queue::Turn();
  mcp::HttpResponse reply = mcp::respond({call.request.method, call.request.headers, call.request.body},
                                         {.session = call.session,
                                          .assistant = call.edition->assistant,
                                          .audit = [&](const mcp::Use& use) { return record_use(call, use); },
                                          .approve = mcp::approver(call.state.options.store, call.entry("")),
                                          .cancel = &call.client.gone()});
  return Call::holding(std::move(turn), {reply.status, std::move(reply.headers), std::move(reply.body)});
}

}  // namespace martlet::server::routes
