#include "mcp/message.h"

#include <utility>

#include "base/text.h"

namespace martlet::mcp {
namespace {

constexpr std::string_view revision_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::size_t longest_message = 1000;  // as it may quote what the client sent

bool is_id(const Json& id) {
  return id.is(Json::Kind::string) ||
         (id.is(Json::Kind::number) && id.text().find_first_of(".eE") == std::string::npos);
}

}  // namespace

Json spoken_revisions() { return std::vector<std::string>(revisions.begin(), revisions.end()); }

std::unexpected<Fault> fault(Code code, std::string message, Json data) {
  return std::unexpected(Fault{code, std::move(message), std::move(data)});
}

std::unexpected<Fault> unsupported_revision(std::string_view requested) {
  return fault(Code::unsupported_revision, "unsupported protocol version",
               Json::object({{"supported", spoken_revisions()}, {"requested", requested}}));
}

const Json& Message::revision() const { return params["_meta"][revision_key]; }

OrFault<Json> parse(std::string_view text) {
  auto json = Json::parse(text);
  if (!json) return fault(Code::parse_error, json.error().describe());
  return *std::move(json);
}

OrFault<Message> message_in(const Json& json) {
  if (json["jsonrpc"] != Json("2.0"))
    return fault(Code::invalid_request, R"(a message is an object with "jsonrpc": "2.0")");
  const Message message{json["id"], json["method"].text(), json["params"]};
  if (!json.has("method") && (json.has("result") || json.has("error"))) return message;
  if (!json["method"].is(Json::Kind::string) || message.method.empty())
    return fault(Code::invalid_request, "a request needs a method");
  if (json.has("id") && !is_id(message.id)) return fault(Code::invalid_request, "an id is a string or an integer");
  if (!message.params.is_null() && !message.params.is(Json::Kind::object))
    return fault(Code::invalid_request, "params is an object");
  return message;
}

OrFault<void> check_meta(const Message& message) {
  const Json& meta = message.params["_meta"];
  if (!meta.has(revision_key) && !meta.has(capabilities_key) && message.method != "server/discover") return {};
  if (!message.revision().is(Json::Kind::string))
    return fault(Code::invalid_params, cat("params._meta needs the string ", revision_key));
  if (!is_spoken(message.revision().text())) return unsupported_revision(message.revision().text());
  if (message.is_stateless() && !meta[capabilities_key].is(Json::Kind::object))
    return fault(Code::invalid_params, cat("params._meta needs the object ", capabilities_key));
  return {};
}

Json reply_to(const Json& request, OrFault<Json> outcome) {
  Json reply = Json::object({{"jsonrpc", "2.0"}});
  if (is_id(request["id"])) reply.set("id", request["id"]);  // unlike plain JSON-RPC, MCP allows no null
  if (outcome) {
    reply.set("result", *std::move(outcome));
    return reply;
  }
  const Fault& why = outcome.error();
  Json error =
      Json::object({{"code", std::to_underlying(why.code)}, {"message", first_bytes(why.message, longest_message)}});
  if (!why.data.is_null()) error.set("data", why.data);
  reply.set("error", std::move(error));
  return reply;
}

}  // namespace martlet::mcp
