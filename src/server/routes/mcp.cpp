// Hands MCP's messages to their service, as the token's caller.
#include "mcp/keeping.h"

#include "server/approval_desk.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

// A ping or a list of tools must not wait behind queries.
struct Purpose {
  bool uses_database = false;
  bool asks = false;
  std::string question;
};

Purpose purpose_of(const Request& request) {
  const Json message = Json::parse(request.body).value_or(Json());
  const std::string& method = message["method"].text();
  return {message.is(Json::Kind::array) || method == "tools/call" || method == "resources/read",
          message["params"]["name"].text() == "ask", message["params"]["arguments"]["question"].text()};
}

Status record_use(const Call& call, const mcp::Use& use) {
  store::Entry entry = call.entry(use.tool);
  entry.channel = "mcp";
  const auto recorded = call.record(mcp::noted(std::move(entry), use));
  return recorded ? Status() : fail(ErrorKind::database, recorded.error().message);
}

}  // namespace

Served<Response> mcp(const Call& call) {
  TRY(check_origin(call.request));  // the protocol asks for it, with a token or without
  const Purpose purpose = purpose_of(call.request);
  const Queue::Turn turn = purpose.uses_database ? TRY(call.take_turn(purpose.asks)) : Queue::Turn();
  ApprovalDesk desk(call, purpose.question);
  mcp::HttpResponse reply = mcp::respond({call.request.method, call.request.headers, call.request.body},
                                         {.session = call.session,
                                          .assistant = call.edition->assistant,
                                          .audit = [&](const mcp::Use& use) { return record_use(call, use); },
                                          .approve = [&](const std::string& sql) { return desk.decide(sql); },
                                          .cancel = &call.client.gone()});
  TRY(desk.status());
  return Response{reply.status, std::move(reply.headers), std::move(reply.body)};
}

}  // namespace martlet::server::routes
