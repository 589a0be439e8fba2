// The keys that JWTs are verified with, through jwt-cpp. A key's type decides which algorithms it serves, so a token
// can never have a public key taken for a shared secret.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace martlet::server {

// One key, for one algorithm. May be shared between threads.
struct JwtKey {
  std::string algorithm;
  std::function<bool(const std::string& message, const std::string& signature)> verifies;
  std::string id;  // its `kid`, or empty
};
using JwtKeys = std::vector<JwtKey>;

// A JWKS, or one JWK. Keys that are for other algorithms, or not for signing, are passed over.
Result<JwtKeys> keys_in(const Json& set);
// A file of that, or of public keys or certificates in PEM.
Result<JwtKeys> read_public_keys(const std::string& path);
// Text without the space around it, as an editor or a shell leaves some; or else the file's very bytes.
Result<JwtKeys> read_secret_key(const std::string& path);

// The base 64 of JWTs: safe in a URL, and without padding. Nothing for any but the one spelling of the bytes.
std::string to_base64url(std::string_view bytes);
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace martlet::server
