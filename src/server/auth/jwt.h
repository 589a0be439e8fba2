// Callers from the claims of a signed JWT.
#pragma once

#include <map>
#include <memory>

#include <string>
#include <string_view>
#include <vector>

#include "db/source.h"
#include "server/auth/key_source.h"
#include "store/store.h"

namespace martlet::server {

struct JwtOptions {
  // With none of these two and `jwks_url`, the keys are those that the issuer publishes.
  std::string key_file;
  std::string secret_file;
  std::string issuer;  // if given, `iss` must be it
  std::string
      audience;  // `aud` must hold it, or else be absent and `client_id` be it. Without one, `aud` must be absent
  std::string jwks_url;
  // Which claim gives each of name, role, tenant, attrs, attrs.NAME, may_approve, may_evaluate and may_edit, where that
  // is not `sub` for the name and its own for the rest. Dots lead into an object.
  std::map<std::string, std::string> claims;
};

// May be shared between threads.
class JwtVerifier {
 public:
  using Roles = std::function<std::vector<std::string>()>;

  static Result<std::shared_ptr<JwtVerifier>> open(JwtOptions options);
  JwtVerifier(JwtOptions options, std::unique_ptr<KeySource> keys)
      : options_(std::move(options)), keys_(std::move(keys)) {}

  // The error says what is wrong with the token, and is fit to show its bearer. `roles` are the mart's, in its order:
  // of a list of roles in a token, the first of these counts.
  [[nodiscard]] Result<store::Identity> verify(std::string_view token, double unix_seconds,
                                               const Roles& roles = {}) const;
  [[nodiscard]] const std::string& issuer() const { return options_.issuer; }
  void refresh(const db::Notify& notify) { keys_->refresh(notify); }  // for one thread

 private:
  [[nodiscard]] Result<Json> signed_claims(std::string_view token) const;
  [[nodiscard]] Status check_validity(const Json& claims, double unix_seconds) const;
  [[nodiscard]] Result<store::Identity> identity_in(const Json& claims, const Roles& roles) const;

  JwtOptions options_;
  std::unique_ptr<KeySource> keys_;
};

}  // namespace martlet::server
