// Where a server's JWT keys come from, and how they follow a rotation.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "db/source.h"
#include "server/auth/jwt_keys.h"

namespace martlet::server {

// May be shared between threads. Keys that cannot be read again stay as they were.
class KeySource {
 public:
  virtual ~KeySource() = default;
  // `wanted` is a token's `kid`. One that is not among a provider's keys has them fetched again first.
  virtual std::shared_ptr<const JwtKeys> keys(std::string_view wanted) = 0;
  virtual void refresh(const db::Notify& notify) = 0;  // if it is due
};

Result<std::unique_ptr<KeySource>> keys_in_file(const std::string& path, bool is_secret);
// Each address is https, or of this machine.
Result<std::unique_ptr<KeySource>> keys_at(const std::string& jwks_url);
Result<std::unique_ptr<KeySource>> keys_of_issuer(const std::string& issuer);  // by OpenID Connect Discovery

}  // namespace martlet::server
