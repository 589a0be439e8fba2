// Signing in through an OpenID Connect provider on loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <mutex>

#include "base/text.h"
#include "server/cafes.h"
#include "support/loopback.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

class Provider : public Cafes {
 protected:
  // Makes new keys, publishes them in place of the last, and signs a token with each algorithm.
  std::vector<std::string> rotate(const std::string& claims) {
    Json all = must(Json::parse(claims));
    all.set("sub", "sam").set("iss", issuer_).set("exp", 4'000'000'000);
    Json orders = Json::array();
    const std::string suffix = cat(++generation_);
    for (const auto& [algorithm, key] : {std::pair("RS256", "r"), {"PS256", "r"}, {"ES256", "c"}, {"EdDSA", "e"}})
      orders.push(
          Json::object({{"alg", algorithm}, {"header", Json::object({{"kid", key + suffix}})}, {"claims", all}}));
    const Json made = must(Json::parse(
        run_program({toolchain_path("build/bin/node"), source_path("tests/server/sign.mjs")}, orders.dump()).out));
    const Json published = must(Json::parse(made["files"]["jwks"].text()));
    Json keys = Json::array();
    for (Json key : published["keys"].items()) keys.push(key.set("kid", key["kid"].text() + suffix));
    publish({200, Json::object({{"keys", keys}}).dump()});
    std::vector<std::string> tokens;
    for (const Json& token : made["tokens"].items()) tokens.push_back(token.text());
    return tokens;
  }

  void publish(HttpAnswer keys) {
    const std::scoped_lock lock(mutex_);
    keys_ = std::move(keys);
  }

  HttpAnswer answer(const HttpCall& call) {
    const std::scoped_lock lock(mutex_);
    if (call.path == "/realms/cafes/certs") return keys_;
    if (!call.path.ends_with("/.well-known/openid-configuration")) return {404};
    return {200, Json::object({{"issuer", issuer_}, {"jwks_uri", issuer_ + "/certs"}}).dump()};
  }

  [[nodiscard]] Reply me(const std::string& token) const { return as(token).send("GET", "/v1/me"); }

  std::mutex mutex_;
  HttpAnswer keys_;
  int generation_ = 0;
  ScriptedServer provider_{[this](const HttpCall& call) { return answer(call); }};
  std::string issuer_ = cat("http://", provider_.address(), "/realms/cafes");
};

constexpr const char* plain_claims = R"({"aud": "martlet", "role": "owner", "tenant": 3})";

TEST_F(Provider, KeysAreDiscoveredAndFollowARotation) {
  const auto old = rotate(plain_claims);
  start({"--jwt-issuer", issuer_, "--jwt-audience", "martlet"});
  for (const std::string& token : old) EXPECT_EQ(as(token).query("SELECT id FROM restaurants")["rows"].dump(), "[[3]]");
  const auto fresh = rotate(plain_claims);
  for (const std::string& token : fresh) EXPECT_EQ(me(token).status, 200);

  const std::size_t asked = provider_.calls().size();
  publish({503});
  for (int i = 0; i < 50; ++i) EXPECT_EQ(me(old[0]).status, 401);
  EXPECT_LT(provider_.calls().size(), asked + 25);
  EXPECT_EQ(me(fresh[0]).status, 200);
}

TEST_F(Provider, KeycloaksListOfRolesGivesTheMartsOwn) {
  const auto token_with = [&](std::string_view roles) {
    return rotate(cat(R"({"aud": ["martlet", "account"], "tenant": 3, "realm_access": {"roles": )", roles, "}}"))[0];
  };
  const auto role_of = [&](std::string_view roles) {
    const std::string token = token_with(roles);
    start({"--jwt-issuer", issuer_, "--jwt-jwks", issuer_ + "/certs", "--jwt-audience", "martlet", "--jwt-claim",
           "role=realm_access.roles"});
    const Json reply = me(token).json();
    return reply[reply.has("error") ? "error" : "role"].text();
  };
  EXPECT_EQ(role_of(R"(["offline_access", "manager", "uma_authorization"])"), "manager");
  EXPECT_EQ(role_of(R"(["manager", "owner"])"), "owner");
  EXPECT_THAT(role_of(R"(["offline_access", "uma_authorization"])"), HasSubstr("none of the token's roles"));
  EXPECT_THAT(role_of("[]"), HasSubstr("none of the token's roles"));
}

TEST_F(Provider, CognitosAccessTokenNamesItsClient) {
  const auto status_of = [&](std::string_view more) {
    const std::string token = rotate(cat(R"({"cognito:groups": ["owner"], "custom:tenant": "3", )", more, '}'))[0];
    start({"--jwt-issuer", issuer_, "--jwt-audience", "app", "--jwt-claim", "role=cognito:groups", "--jwt-claim",
           "tenant=custom:tenant"});
    return as(token).try_query().status;
  };
  EXPECT_EQ(status_of(R"("client_id": "app")"), 200);
  EXPECT_EQ(status_of(R"("client_id": "other")"), 401);
  EXPECT_EQ(status_of(R"("client_id": "app", "aud": "another API")"), 401);
}

TEST_F(Provider, WhatCouldLetAStrangerInKeepsTheServerFromStarting) {
  const auto refusal = [&](const std::vector<std::string>& flags) { return run_program(arguments(flags)).err; };
  publish({200, R"({"keys": [{"kty": "oct", "k": "YSBzZWNyZXQgb2YgdGhpcnR5LXR3byBieXRlcywgb3IgcmF0aGVyIG1vcmU"}]})"});
  EXPECT_THAT(refusal({"--jwt-issuer", issuer_, "--jwt-audience", "a"}), HasSubstr("no public key"));
  EXPECT_THAT(refusal({"--jwt-issuer", issuer_}), HasSubstr("--jwt-audience"));
  EXPECT_THAT(refusal({"--jwt-issuer", issuer_ + "/other", "--jwt-audience", "a"}), HasSubstr("calls itself"));
  EXPECT_THAT(refusal({"--jwt-issuer", "http://sign-in.invalid", "--jwt-audience", "a"}), HasSubstr("https"));
}

}  // namespace
}  // namespace martlet::test
