#include "server/auth/jwt_keys.h"

#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/jwt.h>

#include "base/text.h"
#include "platform/encoding.h"
#include "platform/files.h"

namespace martlet::server {
namespace {

namespace algorithm = jwt::algorithm;
using Base64Url = jwt::alphabet::base64url;

constexpr std::size_t max_file_bytes = 1U << 20;
constexpr std::size_t least_secret_bytes = 32;  // RFC 7518 asks for both
constexpr int least_rsa_bits = 2048;

template <class... Algorithms>
JwtKeys keys_for(const std::string& key) {
  const auto one = [](const auto& method) {
    return JwtKey{method.name(), [method](const std::string& message, const std::string& signature) {
                    std::error_code failure;
                    method.verify(message, signature, failure);
                    ERR_clear_error();
                    return !failure;
                  }};
  };
  return {one(Algorithms(key))...};
}

Result<JwtKeys> keys_of_secret(const std::string& secret) {
  if (secret.size() < least_secret_bytes)
    return bad_input(cat("a secret needs at least ", least_secret_bytes, " bytes"));
  return keys_for<algorithm::hs256>(secret);
}

Result<JwtKeys> keys_of_pem(const std::string& pem) {
  std::error_code failure;
  const auto key = jwt::helper::load_public_key_from_string(pem, "", failure);
  if (failure) return bad_input("a key is damaged");
  if (EVP_PKEY_is_a(key.get(), "RSA") == 1) {
    if (EVP_PKEY_get_bits(key.get()) < least_rsa_bits)
      return bad_input(cat("an RSA key needs ", least_rsa_bits, " bits"));
    return keys_for<algorithm::rs256, algorithm::rs384, algorithm::rs512, algorithm::ps256, algorithm::ps384,
                    algorithm::ps512>(pem);
  }
  if (EVP_PKEY_is_a(key.get(), "ED25519") == 1) return keys_for<algorithm::ed25519>(pem);
  std::array<char, 64> curve{};
  EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr);
  if (std::string_view(curve.data()) == SN_X9_62_prime256v1) return keys_for<algorithm::es256>(pem);
  return bad_input("a key must be RSA, Ed25519, or on the curve P-256");
}

Result<JwtKeys> keys_in_pem(std::string_view text) {
  JwtKeys keys;
  for (std::size_t at = text.find("-----BEGIN "); at != std::string_view::npos; at = text.find("-----BEGIN ", at + 1)) {
    const std::string_view block = text.substr(at);
    if (block.substr(0, block.find('\n')).contains("PRIVATE"))
      return bad_input("this is a private key; the server needs only the public one");
    keys.append_range(TRY(keys_of_pem(std::string(block))));
  }
  if (keys.empty())
    return bad_input("this is neither a PEM public key nor a JWKS; a shared secret goes in --jwt-secret");
  return keys;
}

Result<std::string> bytes_in(const Json& jwk, std::string_view name) {
  const std::string& padded = jwk[name].text();
  auto bytes = from_base64url(std::string_view(padded).substr(0, padded.find('=')));
  if (!bytes || bytes->empty()) return bad_input(cat("a key's ", in_quotes(name), " is missing or is not base64url"));
  return *std::move(bytes);
}

Result<JwtKeys> keys_of_jwk(const Json& jwk) {
  const auto part = [&](std::string_view name) { return bytes_in(jwk, name).transform(to_base64url); };
  const std::string kind = cat(jwk["kty"].text(), ' ', jwk["crv"].text());
  std::error_code ignored;  // the key is then empty, and so damaged
  if (kind == "oct ") return keys_of_secret(TRY(bytes_in(jwk, "k")));
  if (kind == "RSA ")
    return keys_of_pem(jwt::helper::create_public_key_from_rsa_components(TRY(part("n")), TRY(part("e")), ignored));
  if (kind == "EC P-256")
    return keys_of_pem(
        jwt::helper::create_public_key_from_ec_components("P-256", TRY(part("x")), TRY(part("y")), ignored));
  if (kind != "OKP Ed25519") return JwtKeys();
  // The key follows a fixed prefix of twelve bytes, by RFC 8410.
  return keys_of_pem(cat("-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEA",
                         jwt::base::encode<jwt::alphabet::base64>(TRY(bytes_in(jwk, "x"))),
                         "\n-----END PUBLIC KEY-----\n"));
}

Result<JwtKeys> in_file(Result<JwtKeys> keys, const std::string& path) {
  ERR_clear_error();
  if (!keys) keys.error().place.file = path;
  return keys;
}

}  // namespace

Result<JwtKeys> keys_in(const Json& set) {
  JwtKeys keys;
  for (const Json& jwk : set.has("keys") ? set["keys"].items() : std::vector{set}) {
    if (jwk.has("use") && jwk["use"].text() != "sig") continue;
    for (JwtKey& key : TRY(keys_of_jwk(jwk))) {
      key.id = jwk["kid"].text();
      if (!jwk.has("alg") || jwk["alg"].text() == key.algorithm) keys.push_back(std::move(key));
    }
  }
  if (keys.empty()) return bad_input("it has no signing key for HS256, RS256, PS256, ES256 or EdDSA");
  return keys;
}

Result<JwtKeys> read_public_keys(const std::string& path) {
  const std::string text = TRY(read_text_file(path, max_file_bytes));
  return in_file(trim(text).starts_with('{') ? Json::parse(text).and_then(keys_in) : keys_in_pem(text), path);
}

Result<JwtKeys> read_secret_key(const std::string& path) {
  std::string secret = TRY(read_file(path));
  if (is_utf8(secret) || secret.starts_with("\xFF\xFE")) secret = trim(decode_text(secret, path).value_or(secret));
  if (secret.contains("-----BEGIN ") || secret.contains("\"kty\"")) {
    return bad_input("this is a key, which is no secret; it goes in --jwt-key", {path});
  }
  return in_file(keys_of_secret(secret), path);
}

std::string to_base64url(std::string_view bytes) {
  return jwt::base::trim<Base64Url>(jwt::base::encode<Base64Url>(std::string(bytes)));
}

std::optional<std::string> from_base64url(std::string_view text) try {
  std::string bytes = jwt::base::decode<Base64Url>(jwt::base::pad<Base64Url>(std::string(text)));
  return to_base64url(bytes) == text ? std::optional(std::move(bytes)) : std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace martlet::server
