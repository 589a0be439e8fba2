#include "server/auth/jwt_keys.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <array>
#include <optional>

#include "base/encoding.h"
#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "server/auth/base64url.h"

namespace martlet::server {
namespace {

constexpr std::size_t max_file_bytes = 1U << 20;
constexpr std::size_t least_secret_bytes = 32;  // RFC 7518 asks for both
constexpr int least_rsa_bits = 2048;
constexpr std::size_t coordinate_bytes = 32;  // on P-256

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }
BIGNUM* number_of(std::string_view bytes) {
  return BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr);
}

// A JWT gives the two numbers side by side, and OpenSSL wants them in DER.
std::string der_signature(std::string_view signature) {
  if (signature.size() != 2 * coordinate_bytes) return "";
  const Owned<ECDSA_SIG> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(pair.get(), number_of(signature.substr(0, coordinate_bytes)),
                 number_of(signature.substr(coordinate_bytes)));
  std::string der(i2d_ECDSA_SIG(pair.get(), nullptr), '\0');
  auto* out = reinterpret_cast<unsigned char*>(der.data());
  i2d_ECDSA_SIG(pair.get(), &out);
  return der;
}

Result<JwtKey> key_of(EVP_PKEY* made) {
  if (made == nullptr) return bad_input("a key is damaged");
  JwtKey key{.public_key = {made, EVP_PKEY_free}};
  std::array<char, 64> curve{};
  if (EVP_PKEY_is_a(made, "RSA") == 1) {
    if (EVP_PKEY_get_bits(made) < least_rsa_bits) return bad_input(cat("an RSA key needs ", least_rsa_bits, " bits"));
    key.algorithm = "RS256";
  } else if (EVP_PKEY_get_group_name(made, curve.data(), curve.size(), nullptr) == 1 &&
             std::string_view(curve.data()) == SN_X9_62_prime256v1) {
    key.algorithm = "ES256";
  } else {
    return bad_input("a key must be RSA, or on the curve P-256");
  }
  return key;
}

Result<JwtKey> key_of(std::string secret) {
  if (secret.size() < least_secret_bytes)
    return bad_input(cat("a secret needs at least ", least_secret_bytes, " bytes"));
  return JwtKey{.algorithm = "HS256", .secret = std::move(secret)};
}

Result<std::vector<JwtKey>> keys_in_pem(std::string_view text) {
  std::vector<JwtKey> keys;
  for (std::size_t at = text.find("-----BEGIN "); at != std::string_view::npos; at = text.find("-----BEGIN ", at + 1)) {
    const std::string_view block = text.substr(at), title = block.substr(0, block.find('\n'));
    if (title.contains("PRIVATE")) return bad_input("this is a private key; the server needs only the public one");
    const Owned<BIO> source(BIO_new_mem_buf(block.data(), static_cast<int>(block.size())), BIO_vfree);
    if (title.contains("CERTIFICATE")) {
      const Owned<X509> certificate(PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr), X509_free);
      keys.push_back(TRY(key_of(certificate ? X509_get_pubkey(certificate.get()) : nullptr)));
    } else {
      keys.push_back(TRY(key_of(PEM_read_bio_PUBKEY(source.get(), nullptr, nullptr, nullptr))));
    }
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

Result<JwtKey> built_key(const char* type, OSSL_PARAM_BLD* parts) {
  const Owned<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(parts), OSSL_PARAM_free);
  const Owned<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  if (EVP_PKEY_fromdata_init(context.get()) == 1)
    EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_PUBLIC_KEY, parameters.get());
  return key_of(made);
}

Result<JwtKey> key_in_jwk(const Json& jwk) {
  if (jwk["kty"].text() == "oct") return key_of(TRY(bytes_in(jwk, "k")));
  const Owned<OSSL_PARAM_BLD> parts(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  if (jwk["kty"].text() == "RSA") {
    const std::string n = TRY(bytes_in(jwk, "n")), e = TRY(bytes_in(jwk, "e"));
    const Owned<BIGNUM> modulus(number_of(n), BN_free), exponent(number_of(e), BN_free);
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    return built_key("RSA", parts.get());
  }
  const std::string x = TRY(bytes_in(jwk, "x")), y = TRY(bytes_in(jwk, "y"));
  const std::string point = cat('\x04', x, y);
  OSSL_PARAM_BLD_push_utf8_string(parts.get(), OSSL_PKEY_PARAM_GROUP_NAME, SN_X9_62_prime256v1, 0);
  OSSL_PARAM_BLD_push_octet_string(parts.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
  return built_key("EC", parts.get());
}

bool is_usable(const Json& jwk) {
  const std::string& type = jwk["kty"].text();
  const std::string_view algorithm = type == "oct"                                  ? "HS256"
                                     : type == "RSA"                                ? "RS256"
                                     : type == "EC" && jwk["crv"].text() == "P-256" ? "ES256"
                                                                                    : "";
  return !algorithm.empty() && (!jwk.has("alg") || jwk["alg"].text() == algorithm) &&
         (!jwk.has("use") || jwk["use"].text() == "sig");
}

Result<std::vector<JwtKey>> keys_in_json(std::string_view text) {
  const Json json = TRY(Json::parse(text));
  std::vector<JwtKey> keys;
  for (const Json& jwk : json.has("keys") ? json["keys"].items() : std::vector{json}) {
    if (!is_usable(jwk)) continue;
    keys.push_back(TRY(key_in_jwk(jwk)));
    keys.back().id = jwk["kid"].text();
  }
  if (keys.empty()) return bad_input("it has no signing key for HS256, RS256 or ES256");
  return keys;
}

Result<std::vector<JwtKey>> in_file(Result<std::vector<JwtKey>> keys, const std::string& path) {
  ERR_clear_error();
  if (!keys) keys.error().place.file = path;
  return keys;
}

}  // namespace

bool JwtKey::verifies(std::string_view message, std::string_view signature) const {
  if (!public_key) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> expected{};
    return HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), bytes_of(message), message.size(),
                expected.data(), nullptr) != nullptr &&
           signature.size() == expected.size() &&
           CRYPTO_memcmp(signature.data(), expected.data(), expected.size()) == 0;
  }
  const std::string given = algorithm == "ES256" ? der_signature(signature) : std::string(signature);
  const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool verified =
      EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, public_key.get()) == 1 &&
      EVP_DigestVerify(context.get(), bytes_of(given), given.size(), bytes_of(message), message.size()) == 1;
  ERR_clear_error();
  return verified;
}

Result<std::vector<JwtKey>> read_public_keys(const std::string& path) {
  const std::string text = TRY(read_text_file(path, max_file_bytes));
  return in_file(trim(text).starts_with('{') ? keys_in_json(text) : keys_in_pem(text), path);
}

Result<std::vector<JwtKey>> read_secret_key(const std::string& path) {
  std::string secret = TRY(read_file(path));
  if (is_utf8(secret) || secret.starts_with("\xFF\xFE")) secret = trim(decode_text(secret, path).value_or(secret));
  if (secret.contains("-----BEGIN ") || secret.contains("\"kty\"")) {
    return bad_input("this is a key, which is no secret; it goes in --jwt-key", {path});
  }
  return in_file(key_of(std::move(secret)).transform([](JwtKey key) { return std::vector{std::move(key)}; }), path);
}

}  // namespace martlet::server
