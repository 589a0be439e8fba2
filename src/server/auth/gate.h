// Who stands behind a request.
//
// 1. Once the store has had a token, or JWTs are verified, every request needs a bearer token.
// 2. Until then the caller is the operator's own. The request must be for a loopback name, not from another site's page
//    and not through a proxy: a browser can be led to 127.0.0.1 by any page, under any name.
// 3. A token that is sent is never ignored, since its bearer expects to be held to it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "server/auth/jwt.h"
#include "server/http/message.h"
#include "server/http/origins.h"
#include "store/store.h"

namespace martlet::server {

struct Visitor {
  enum class Access : std::uint8_t { token, jwt, local, demo };
  Access access = Access::local;
  store::Identity identity;
  std::string example;  // in a demo, if its token names one

  // Whoever started the server, and so could have named any caller.
  [[nodiscard]] bool is_operator() const { return access == Access::local || access == Access::demo; }
};
std::string_view name_of(Visitor::Access access);

// It is not signed: anyone who can reach a demo can have one for the asking.
std::string demo_token(const std::string& example, const policy::Caller& caller);

struct GateOptions {
  std::shared_ptr<store::Store> store;
  std::shared_ptr<JwtVerifier> jwt;  // may be null
  policy::Caller local_caller;
  bool is_demo = false;
  Origins origins;
};

// May be shared between threads.
class Gate {
 public:
  explicit Gate(GateOptions options) : options_(std::move(options)), locked_(options_.jwt != nullptr) {}

  Result<bool> needs_token();
  // For every request, whether or not its route asks who sent it.
  Served<void> check_way_in(const Request& request);
  Served<Visitor> identify(const Request& request, const JwtVerifier::Roles& roles);

 private:
  Served<Visitor> bearer_of(std::string_view token, const JwtVerifier::Roles& roles);

  GateOptions options_;
  std::atomic<bool> locked_;
};

// The second rule above.
Served<void> check_local(const Request& request, const Origins& origins);

}  // namespace martlet::server
