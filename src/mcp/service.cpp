// Streamable HTTP. Each reply is one JSON body: there is no stream, and no session id.
#include "mcp/service.h"

#include <openssl/evp.h>

#include <utility>
#include <vector>

#include "base/text.h"
#include "mcp/methods.h"

namespace martlet::mcp {
namespace {

std::string_view header(const HttpRequest& request, const std::string& name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? "" : trim(found->second);
}

std::string media_type(std::string_view value) { return lower(trim(value.substr(0, value.find(';')))); }

bool accepts_json(std::string_view accept) {
  return accept.empty() || std::ranges::any_of(split(accept, ','), [](const std::string& range) {
           const std::string type = media_type(range);
           return type == "application/json" || type == "application/*" || type == "*/*";
         });
}

// How a client writes a value that a header cannot hold as it is.
std::string encoded(const std::string& value) {
  const std::vector<unsigned char> bytes(value.begin(), value.end());
  std::vector<unsigned char> digits(bytes.size() / 3 * 4 + 5);
  const int size = EVP_EncodeBlock(digits.data(), bytes.data(), static_cast<int>(bytes.size()));
  return cat("=?base64?", std::string(digits.begin(), digits.begin() + size), "?=");
}

std::unexpected<Fault> mismatch(std::string_view name) {
  return fault(Code::header_mismatch, cat("the ", name, " header is missing, or does not match the body"));
}

// A gateway may route or limit by these headers, so they must say what the body says.
OrFault<void> check_routing(const HttpRequest& request, const Message& message) {
  const std::string_view method = header(request, "mcp-method");
  if (method != message.method && (message.is_stateless() || !method.empty())) return mismatch("Mcp-Method");
  const std::string_view name = header(request, "mcp-name");
  const Json& named = message.params[message.method == "resources/read" ? "uri" : "name"];
  const bool bears_name = message.method == "tools/call" || message.method == "resources/read";
  if (!bears_name || named.is_null() || (name.empty() && !message.is_stateless())) return {};
  if (name != named.text() && name != encoded(named.text())) return mismatch("Mcp-Name");
  return {};
}

OrFault<void> check_headers(const HttpRequest& request, const Json& received) {
  const std::string_view revision = header(request, "mcp-protocol-version");
  const auto message = message_in(received);
  const bool is_request = message && message->wants_reply();
  const bool names_revision = is_request && !message->revision().is_null();
  if (names_revision && revision != message->revision().text()) return mismatch("MCP-Protocol-Version");
  // `initialize` is where an earlier revision is agreed on, so whatever its header says is only a wish.
  if (is_request && !names_revision && message->method == "initialize") return check_routing(request, *message);
  if (!revision.empty() && !is_spoken(revision)) return unsupported_revision(revision);
  if (received.is(Json::Kind::array) && revision > last_revision_with_batches)
    return fault(Code::invalid_request, cat("revision ", revision, " has no batches"));
  if (!is_request) return {};
  if (revision == stateless_revision && !names_revision)
    return fault(Code::invalid_params, "params._meta needs the protocol version and the client's capabilities");
  return check_routing(request, *message);
}

// To a client of an earlier revision 404 means a lost session, and an error in a request's params comes with 200.
int status_of(const Json& reply, bool stateless) {
  if (!reply.has("error")) return 200;
  switch (static_cast<Code>(reply["error"]["code"].integer().value_or(0))) {
    case Code::parse_error:
    case Code::invalid_request:
    case Code::header_mismatch:
    case Code::unsupported_revision: return 400;
    case Code::invalid_params: return stateless ? 400 : 200;
    case Code::method_not_found: return stateless ? 404 : 200;
    case Code::internal_error:
    case Code::resource_not_found: return 200;
  }
  std::unreachable();
}

HttpResponse response(int status, const Json& reply) {
  return {status, {{"Content-Type", "application/json"}}, reply.dump()};
}

HttpResponse rejection(int status, std::string why) {
  return response(status, reply_to({}, fault(Code::invalid_request, std::move(why))));
}

}  // namespace

HttpResponse respond(const HttpRequest& request, const Context& context) {
  if (request.method != "POST") {
    HttpResponse only_post = rejection(405, "only POST is served: there is no stream to open and no session to end");
    only_post.headers.emplace("Allow", "POST");
    return only_post;
  }
  if (media_type(header(request, "content-type")) != "application/json")
    return rejection(415, "Content-Type must be application/json");
  if (!accepts_json(header(request, "accept"))) return rejection(406, "Accept must list application/json");

  const auto received = parse(request.body);
  if (!received) return response(400, reply_to({}, received));
  if (const auto checked = check_headers(request, *received); !checked)
    return response(400, reply_to(*received, std::unexpected(checked.error())));
  const std::optional<Json> made = reply(*received, context);
  if (!made) return {.status = 202};
  return response(status_of(*made, header(request, "mcp-protocol-version") == stateless_revision), *made);
}

}  // namespace martlet::mcp
