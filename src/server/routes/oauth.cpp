// OAuth protected-resource metadata (RFC 9728), which tells an MCP client where to get a token.
#include <algorithm>

#include "base/text.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

constexpr std::string_view metadata_path = "/.well-known/oauth-protected-resource";

// As the client reached it. Empty if there is no issuer to name, or the Host header is no host.
std::string public_origin(const State& state, const Request& request) {
  const std::string_view host = request.header("host");
  const auto in_host = [](char c) {
    return is_ascii_letter(c) || is_digit(c) || std::string_view(".-_:[]").contains(c);
  };
  if (!state.options.jwt || state.options.jwt->issuer().empty() || host.empty() || !std::ranges::all_of(host, in_host))
    return "";
  return cat(request.header("x-forwarded-proto").starts_with("https") ? "https://" : "http://", host);
}

}  // namespace

Served<Response> protected_resource(State& state, const Request& request) {
  const std::string origin = public_origin(state, request);
  if (origin.empty()) return refuse(404, "this server names no issuer of tokens");
  Response response = json_response(Json::object({{"resource", origin + request.path.substr(metadata_path.size())},
                                                  {"authorization_servers", Json::array({state.options.jwt->issuer()})},
                                                  {"bearer_methods_supported", Json::array({"header"})},
                                                  {"resource_name", "Martlet"}}));
  response.headers["Access-Control-Allow-Origin"] = "*";
  return response;
}

std::string resource_metadata_hint(const State& state, const Request& request) {
  const std::string origin = public_origin(state, request);
  return origin.empty() ? "" : cat(", resource_metadata=\"", origin, metadata_path, request.path, '"');
}

}  // namespace martlet::server::routes
