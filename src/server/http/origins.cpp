#include "server/http/origins.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::server {

Result<Origins> Origins::of(const std::vector<std::string>& given) {
  Origins origins;
  for (const std::string& text : given) {
    std::string origin = lower(text.ends_with('/') ? text.substr(0, text.size() - 1) : text);
    const bool is_secure = origin.starts_with("https://");
    const std::string host = is_secure || origin.starts_with("http://") ? origin.substr(origin.find("//") + 2) : "";
    const auto in_host = [](char c) {
      return is_ascii_letter(c) || is_digit(c) || std::string_view(".-:[]").contains(c);
    };
    if (host.empty() || !std::ranges::all_of(host, in_host))
      return bad_input(
          cat("--allow-origin takes one origin, such as https://app.example.com, not ", in_quotes(one_line(text))));
    if (origin.ends_with(is_secure ? ":443" : ":80")) origin.resize(origin.rfind(':'));  // as a browser sends it
    origins.allowed_.push_back(std::move(origin));
  }
  origins.security_ = origins.make_security_headers();
  return origins;
}

bool Origins::allows(const Request& request) const {
  return !allowed_.empty() && std::ranges::contains(allowed_, lower(request.header("origin")));
}

Headers Origins::make_security_headers() const {
  Headers headers{{"Content-Security-Policy",
                   cat("default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; "
                       "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors ",
                       allowed_.empty() ? "'none'" : join(allowed_, " "))},
                  {"X-Content-Type-Options", "nosniff"},
                  {"Referrer-Policy", "same-origin"},
                  {"Cross-Origin-Opener-Policy", "same-origin"},
                  {"Cross-Origin-Resource-Policy", "same-origin"}};
  headers.insert(allowed_.empty() ? Headers::value_type("X-Frame-Options", "DENY")
                                  : Headers::value_type("Vary", "Origin"));
  return headers;
}

Headers Origins::cors_headers(const Request& request) const {
  if (!allows(request)) return {};
  return {{"Access-Control-Allow-Origin", std::string(request.header("origin"))},
          {"Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate"}};
}

Response Origins::preflight() {
  return {204,
          {{"Access-Control-Allow-Methods", "GET, POST, DELETE"},
           {"Access-Control-Allow-Headers",
            "Authorization, Content-Type, Accept, MCP-Protocol-Version, Mcp-Method, Mcp-Name"},
           {"Access-Control-Max-Age", "600"}}};
}

Served<void> check_origin(const Request& request, const Origins& origins) {
  if (!request.headers.contains("origin")) return {};
  const std::string origin = lower(request.header("origin")), host = lower(request.header("host"));
  if (origin == "http://" + host || origin == "https://" + host) return {};
  if (origins.allows(request) && request.headers.contains("authorization")) return {};
  return refuse(403, "the request comes from another site's page");
}

}  // namespace martlet::server
