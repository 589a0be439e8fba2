#include "server/auth/jwt.h"

#include <algorithm>

#include "base/text.h"
#include "server/auth/base64url.h"
#include "tools/caller.h"

namespace martlet::server {
namespace {

constexpr double clock_slack_seconds = 5;  // a token is often used the moment that a quicker clock has issued it
constexpr std::string_view one_attribute = "attrs.";
const std::vector<std::string> parts{"name", "role", "tenant", "attrs", "may_approve", "may_evaluate", "may_edit"};

const std::string& file_of(const JwtOptions& options) {
  return options.key_file.empty() ? options.secret_file : options.key_file;
}

Result<std::vector<JwtKey>> read_keys(const JwtOptions& options) {
  return options.key_file.empty() ? read_secret_key(options.secret_file) : read_public_keys(options.key_file);
}

Result<Json> object_in(std::string_view encoded) {
  auto json = Json::parse(from_base64url(encoded).value_or(""));
  if (!json || !json->is(Json::Kind::object)) return bad_input("the token is not a well-formed JWT");
  return json;
}

// A claim's own name may hold dots, as those named by a URL do.
const Json& claim_at(const Json& claims, std::string_view path) {
  if (claims.has(path)) return claims[path];
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    if (claims.has(path.substr(0, dot))) return claim_at(claims[path.substr(0, dot)], path.substr(dot + 1));
  }
  return claims[path];
}

// Identity providers give even a single role as a list.
Json only_item(const Json& claim) { return claim.items().size() == 1 ? claim.items()[0] : claim; }

}  // namespace

Result<std::shared_ptr<JwtVerifier>> JwtVerifier::open(JwtOptions options) {
  for (const auto& [part, claim] : options.claims) {
    if (std::ranges::contains(parts, part) || (part.starts_with(one_attribute) && part != one_attribute)) continue;
    return bad_input(cat("a claim can give ", join(parts, ", "), " or attrs.NAME, not ", in_quotes(part)));
  }
  for (const std::string& part : parts) options.claims.emplace(part, part == "name" ? "sub" : part);
  FileWatch watch(file_of(options));
  auto keys = TRY(read_keys(options));
  return std::make_shared<JwtVerifier>(std::move(options), std::move(watch), std::move(keys));
}

JwtVerifier::JwtVerifier(JwtOptions options, FileWatch watch, std::vector<JwtKey> keys)
    : options_(std::move(options)),
      watch_(std::move(watch)),
      keys_(std::make_shared<const std::vector<JwtKey>>(std::move(keys))) {}

Result<store::Identity> JwtVerifier::verify(std::string_view token, double unix_seconds) const {
  const Json claims = TRY(signed_claims(token));
  TRY(check_validity(claims, unix_seconds));
  return identity_in(claims);
}

void JwtVerifier::refresh(const db::Notify& notify) {
  if (!watch_.has_changed()) return;
  auto keys = read_keys(options_);
  if (!keys) return notify(cat("keeping the old JWT keys: ", keys.error().describe()));
  notify(cat("reloaded ", file_of(options_)));
  const std::scoped_lock lock(mutex_);
  keys_ = std::make_shared<const std::vector<JwtKey>>(*std::move(keys));
}

// The header only chooses among the operator's keys. One that it carries or points to (jwk, jku, x5u) is never used.
Result<Json> JwtVerifier::signed_claims(std::string_view token) const {
  const std::vector<std::string> pieces = split(token, '.');
  if (pieces.size() != 3) return bad_input("the token is not a well-formed JWT");
  const Json header = TRY(object_in(pieces[0]));
  if (header.has("crit")) return bad_input("the token has critical extensions, which this server does not know");
  const auto signature = from_base64url(pieces[2]);
  const auto keys = [this] {
    const std::scoped_lock lock(mutex_);
    return keys_;
  }();
  const auto signed_it = [&](const JwtKey& key) {
    return key.algorithm == header["alg"].text() &&
           (key.id.empty() || !header.has("kid") || key.id == header["kid"].text()) &&
           key.verifies(token.substr(0, token.rfind('.')), *signature);
  };
  if (!signature || std::ranges::none_of(*keys, signed_it)) return bad_input("the token is not signed by a known key");
  return object_in(pieces[1]);
}

Status JwtVerifier::check_validity(const Json& claims, double unix_seconds) const {
  const auto expires = claims["exp"].number(), begins = claims["nbf"].number();
  if (!expires) return bad_input("the token has no \"exp\", and so would never expire");
  if (unix_seconds >= *expires) return bad_input("the token has expired");
  if (claims.has("nbf") && (!begins || unix_seconds + clock_slack_seconds < *begins)) {
    return bad_input("the token is not valid yet");
  }
  if (!options_.issuer.empty() && claims["iss"] != Json(options_.issuer)) {
    return bad_input("the token is from another issuer");
  }
  const Json &audience = claims["aud"], ours(options_.audience);
  const bool meant_for_us = options_.audience.empty()
                                ? audience.is_null()
                                : audience == ours || std::ranges::contains(audience.items(), ours);
  if (!meant_for_us) return bad_input("the token is meant for another audience");
  return {};
}

Result<store::Identity> JwtVerifier::identity_in(const Json& claims) const {
  const auto given = [&](const char* part) { return only_item(claim_at(claims, options_.claims.at(part))); };
  Json attributes = given("attrs");
  if (!attributes.is_null() && !attributes.is(Json::Kind::object))
    return bad_input("the token's attributes are no object");
  for (const auto& [part, path] : options_.claims) {
    const Json claim = only_item(claim_at(claims, path));
    if (part.starts_with(one_attribute) && !claim.is_null()) attributes.set(part.substr(one_attribute.size()), claim);
  }
  auto caller =
      tools::caller_in(Json::object({{"role", given("role")}, {"tenant", given("tenant")}, {"attrs", attributes}}), {});
  if (!caller) return bad_input(cat("in the token, ", caller.error().message));
  if (given("name").text().empty()) return bad_input(cat("the token has no ", in_quotes(options_.claims.at("name"))));
  return store::Identity{given("name").text(), *std::move(caller), given("may_approve").is_true(),
                         given("may_evaluate").is_true(), given("may_edit").is_true()};
}

}  // namespace martlet::server
