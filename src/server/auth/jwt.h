// Callers from the claims of a signed JWT.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "db/source.h"
#include "server/auth/jwt_keys.h"
#include "server/file_watch.h"
#include "store/store.h"

namespace martlet::server {

struct JwtOptions {
  std::string key_file;  // exactly one of these two
  std::string secret_file;
  std::string issuer;    // if given, `iss` must be it
  std::string audience;  // `aud` must hold it; without one, a token that has an `aud` is meant for someone else
  // Which claim gives each of name, role, tenant, attrs, attrs.NAME, may_approve, may_evaluate and may_edit, where that
  // is not `sub` for the name and its own for the rest. Dots lead into an object.
  std::map<std::string, std::string> claims;
};

// May be shared between threads.
class JwtVerifier {
 public:
  static Result<std::shared_ptr<JwtVerifier>> open(JwtOptions options);
  JwtVerifier(JwtOptions options, FileWatch watch, std::vector<JwtKey> keys);

  // The error says what is wrong with the token, and is fit to show its bearer.
  [[nodiscard]] Result<store::Identity> verify(std::string_view token, double unix_seconds) const;
  [[nodiscard]] const std::string& issuer() const { return options_.issuer; }
  // Reads the keys again if their file has changed, and keeps the old ones if it is broken. For one thread.
  void refresh(const db::Notify& notify);

 private:
  [[nodiscard]] Result<Json> signed_claims(std::string_view token) const;
  [[nodiscard]] Status check_validity(const Json& claims, double unix_seconds) const;
  [[nodiscard]] Result<store::Identity> identity_in(const Json& claims) const;

  JwtOptions options_;
  FileWatch watch_;
  mutable std::mutex mutex_;
  std::shared_ptr<const std::vector<JwtKey>> keys_;
};

}  // namespace martlet::server
