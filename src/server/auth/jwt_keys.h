// The keys that JWTs are verified with. Each serves exactly one algorithm, which its type decides, so a token can never
// have a public key taken for a shared secret.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

struct evp_pkey_st;

namespace martlet::server {

// May be shared between threads.
struct JwtKey {
  std::string algorithm;  // HS256, RS256 or ES256
  std::string id;         // its `kid`, or empty
  std::string secret;
  std::shared_ptr<evp_pkey_st> public_key;

  [[nodiscard]] bool verifies(std::string_view message, std::string_view signature) const;
};

// Public keys or certificates in PEM, a JWKS, or one JWK. A set's keys for other algorithms are passed over.
Result<std::vector<JwtKey>> read_public_keys(const std::string& path);
// Text without the space around it, as an editor or a shell leaves some; or else the file's very bytes.
Result<std::vector<JwtKey>> read_secret_key(const std::string& path);

}  // namespace martlet::server
