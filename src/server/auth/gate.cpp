#include "server/auth/gate.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

#include "server/http/socket.h"
#include "tools/caller.h"

namespace martlet::server {
namespace {

constexpr std::string_view scheme = "bearer ", demo_prefix = "demo_";

// Any port will do, since a tunnel may lead here from another.
bool names_loopback(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  const bool has_port = colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), is_digit);
  return is_loopback(has_port ? host.substr(0, colon) : host);
}

Visitor demo_visitor(policy::Caller caller, std::string example) {
  return {Visitor::Access::demo, {"demo", std::move(caller), true, true, true}, std::move(example)};
}

Served<Visitor> demo_bearer_of(std::string_view token) {
  const auto text = token.starts_with(demo_prefix) ? from_base64url(token.substr(demo_prefix.size())) : std::nullopt;
  const Json claims = Json::parse(text.value_or("")).value_or(Json());
  auto caller = tools::caller_in(claims, {});
  if (!caller || claims["example"].text().empty()) return refuse(401, "the token is not one of this demo's");
  return demo_visitor(*std::move(caller), claims["example"].text());
}

}  // namespace

std::string_view name_of(Visitor::Access access) {
  constexpr std::array<std::string_view, 4> names{"token", "jwt", "local", "demo"};
  return names.at(std::to_underlying(access));
}

std::string demo_token(const std::string& example, const policy::Caller& caller) {
  return cat(demo_prefix, to_base64url(tools::with_caller(Json::object({{"example", example}}), caller).dump()));
}

Result<bool> Gate::needs_token() {
  if (!locked_ && !options_.is_demo && TRY(options_.store->has_tokens())) locked_ = true;
  return locked_.load();
}

Served<void> Gate::check_way_in(const Request& request) {
  return TRY(needs_token()) ? Served<void>() : check_local(request, options_.origins);
}

Served<void> check_local(const Request& request, const Origins& origins) {
  if (!names_loopback(request.header("host"))) {
    return refuse(403, "a server with no tokens answers only at localhost or a loopback address");
  }
  if (request.headers.contains("forwarded") || request.headers.contains("x-forwarded-for")) {
    return refuse(403, "a server with no tokens does not answer through a proxy");
  }
  return check_origin(request, origins);
}

Served<Visitor> Gate::identify(const Request& request, const JwtVerifier::Roles& roles) {
  if (request.headers.contains("authorization")) {
    const std::string_view credentials = request.header("authorization");
    if (!iequals(credentials.substr(0, scheme.size()), scheme)) return refuse(401, "the token must follow \"Bearer\"");
    return bearer_of(trim(credentials.substr(scheme.size())), roles);
  }
  if (locked_) return refuse(401, "this server needs a token, sent as Authorization: Bearer TOKEN");
  // An image or a link on another site's page sends no Origin. It could read nothing, but it could cause work.
  if (const auto site = request.header("sec-fetch-site"); site == "cross-site" || site == "same-site") {
    return refuse(403, "the request comes from another site's page");
  }
  if (options_.is_demo) return demo_visitor(options_.local_caller, "");
  return Visitor{Visitor::Access::local, {"local", options_.local_caller, true, true, true}};
}

Served<Visitor> Gate::bearer_of(std::string_view token, const JwtVerifier::Roles& roles) {
  if (options_.is_demo) return demo_bearer_of(token);
  if (options_.jwt && !token.starts_with(store::secret_prefix)) {
    const double now = static_cast<double>(now_in("UTC").utc_micros()) / micros_per_second;
    auto identity = options_.jwt->verify(token, now, roles);
    if (!identity) return refuse(401, std::move(identity).error().message);
    return Visitor{Visitor::Access::jwt, *std::move(identity)};
  }
  auto identity = TRY(options_.store->identify(token));
  if (!identity) return refuse(401, "the token is unknown, revoked or expired");
  return Visitor{Visitor::Access::token, *std::move(identity)};
}

}  // namespace martlet::server
