#include "server/auth/jwt.h"

#include <algorithm>

#include "base/text.h"

#include "tools/caller.h"

namespace martlet::server {
namespace {

constexpr double clock_slack_seconds = 5;  // a token is often used the moment that a quicker clock has issued it
constexpr std::string_view one_attribute = "attrs.";
const std::vector<std::string> parts{"name", "role", "tenant", "attrs", "may_approve", "may_evaluate", "may_edit"};

Result<std::unique_ptr<KeySource>> source_of(const JwtOptions& options) {
  if (!options.key_file.empty()) return keys_in_file(options.key_file, false);
  if (!options.secret_file.empty()) return keys_in_file(options.secret_file, true);
  // A provider signs every application's tokens with the same keys, and may sign for several issuers.
  if (options.audience.empty() || options.issuer.empty())
    return bad_input("keys from an identity provider need --jwt-issuer and --jwt-audience");
  return options.jwks_url.empty() ? keys_of_issuer(options.issuer) : keys_at(options.jwks_url);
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

// Keycloak lists its own roles, such as offline_access, beside the application's.
Result<Json> role_among(const Json& claim, const JwtVerifier::Roles& roles) {
  if (!claim.is(Json::Kind::array) || !roles) return claim;
  const std::vector<std::string> known = roles();
  for (const std::string& role : known) {
    if (std::ranges::any_of(claim.items(), [&](const Json& item) { return iequals(item.text(), role); }))
      return Json(role);
  }
  return known.empty() ? Result<Json>() : bad_input("none of the token's roles is one of this mart's");
}

}  // namespace

Result<std::shared_ptr<JwtVerifier>> JwtVerifier::open(JwtOptions options) {
  for (const auto& [part, claim] : options.claims) {
    if (std::ranges::contains(parts, part) || (part.starts_with(one_attribute) && part != one_attribute)) continue;
    return bad_input(cat("a claim can give ", join(parts, ", "), " or attrs.NAME, not ", in_quotes(part)));
  }
  for (const std::string& part : parts) options.claims.emplace(part, part == "name" ? "sub" : part);
  auto keys = TRY(source_of(options));
  return std::make_shared<JwtVerifier>(std::move(options), std::move(keys));
}

Result<store::Identity> JwtVerifier::verify(std::string_view token, double unix_seconds, const Roles& roles) const {
  const Json claims = TRY(signed_claims(token));
  TRY(check_validity(claims, unix_seconds));
  return identity_in(claims, roles);
}

// The header only chooses among the operator's keys. One that it carries or points to (jwk, jku, x5u) is never used.
Result<Json> JwtVerifier::signed_claims(std::string_view token) const {
  const std::vector<std::string> pieces = split(token, '.');
  if (pieces.size() != 3) return bad_input("the token is not a well-formed JWT");
  const Json header = TRY(object_in(pieces[0]));
  if (header.has("crit")) return bad_input("the token has critical extensions, which this server does not know");
  const auto signature = from_base64url(pieces[2]);
  const auto keys = keys_->keys(header["kid"].text());
  const auto signed_it = [&](const JwtKey& key) {
    return key.algorithm == header["alg"].text() &&
           (key.id.empty() || !header.has("kid") || key.id == header["kid"].text()) &&
           key.verifies(cat(pieces[0], '.', pieces[1]), *signature);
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
  // Cognito's access tokens have no `aud`.
  const Json& audience = claims[claims.has("aud") || options_.audience.empty() ? "aud" : "client_id"];
  const Json ours(options_.audience);
  const bool meant_for_us = options_.audience.empty()
                                ? audience.is_null()
                                : audience == ours || std::ranges::contains(audience.items(), ours);
  if (!meant_for_us) return bad_input("the token is meant for another audience");
  return {};
}

Result<store::Identity> JwtVerifier::identity_in(const Json& claims, const Roles& roles) const {
  const auto given = [&](const char* part) { return only_item(claim_at(claims, options_.claims.at(part))); };
  Json attributes = given("attrs");
  if (!attributes.is_null() && !attributes.is(Json::Kind::object))
    return bad_input("the token's attributes are no object");
  for (const auto& [part, path] : options_.claims) {
    const Json claim = only_item(claim_at(claims, path));
    if (part.starts_with(one_attribute) && !claim.is_null()) attributes.set(part.substr(one_attribute.size()), claim);
  }
  auto caller = tools::caller_in(
      Json::object(
          {{"role", TRY(role_among(given("role"), roles))}, {"tenant", given("tenant")}, {"attrs", attributes}}),
      {});
  if (!caller) return bad_input(cat("in the token, ", caller.error().message));
  if (given("name").text().empty()) return bad_input(cat("the token has no ", in_quotes(options_.claims.at("name"))));
  return store::Identity{given("name").text(), *std::move(caller), given("may_approve").is_true(),
                         given("may_evaluate").is_true(), given("may_edit").is_true()};
}

}  // namespace martlet::server
