// Hands MCP's messages to their service, as the token's caller.
#include "mcp/keeping.h"

#include "server/approval_desk.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

Status record_use(const Call& call, const mcp::Use& use) {
  store::Entry entry = call.entry(use.tool);
  entry.channel = "mcp";
  const auto recorded = call.record(mcp::noted(std::move(entry), use));
  return recorded ? Status() : fail(ErrorKind::database, recorded.error().message);
}

}  // namespace

Served<Response> mcp(const Call& call) {
  TRY(check_origin(call.request));  // the protocol asks for it, with a token or without
  const Json message = Json::parse(call.request.body).value_or(Json());
  const Json& parameters = message["params"];
  // A ping or a list of tools must not wait behind queries.
  const bool uses_database = message.is(Json::Kind::array) || message["method"].text() == "tools/call" ||
                             message["method"].text() == "resources/read";
  const Queue::Turn turn = uses_database ? TRY(call.take_turn(parameters["name"].text() == "ask")) : Queue::Turn();
  ApprovalDesk desk(call, parameters["arguments"]["question"].text());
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
