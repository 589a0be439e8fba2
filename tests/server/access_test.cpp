// Who a request is taken to be from.
#include "cafes.h"
#include "server/auth/jwt.h"
#include "server/auth/jwt_keys.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Texts = std::vector<std::string>;

constexpr const char* own_id_sql = "SELECT id FROM restaurants";

class Access : public Cafes {
 protected:
  std::string refusal_to_start(const Texts& flags) {
    const Ran ran = run_program(arguments(flags));
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.out, "");
    return ran.err;
  }
};

TEST_F(Access, EachTokenIsItsOwnCallerUntilItIsRevoked) {
  const std::string expired = must(store_->add_token({"old", {.tenant = "3"}}, 1e-9));
  start();
  const User three = owner_of("3"), four = owner_of("4");
  EXPECT_EQ(three.query(own_id_sql)["rows"].dump(), "[[3]]");
  EXPECT_EQ(four.query(own_id_sql)["rows"].dump(), "[[4]]");
  EXPECT_EQ(four.get("/v1/me")["name"], "owner-4");
  must(store_->revoke_token("owner-3"));
  for (const std::string& token : Texts{"", "nonsense", three.token, expired, four.token + "0", "demo_e30"}) {
    const Reply reply = as(token).try_query();
    EXPECT_EQ(reply.status, 401) << token;
    EXPECT_THAT(reply.headers.at("www-authenticate"), HasSubstr("Bearer"));
  }
  EXPECT_EQ(as().send("POST", "/mcp", Json::object()).status, 401);
  EXPECT_EQ(as().send("GET", "/v1/me", {}, {{"Authorization", "Basic " + four.token}}).status, 401);
  EXPECT_EQ(as(token_for({"lost", {"no_such_role", "3"}})).try_query().status, 403);
  EXPECT_EQ(as(token_for({"no-tenant"})).query(own_id_sql)["reason"], "access_denied");
  EXPECT_EQ(four.send("GET", "/v1/demo").status, 404);
  EXPECT_EQ(four.send("POST", "/v1/demo/token", Json::object({{"example", "cafes"}})).status, 404);
}

TEST_F(Access, AQuestionAboutAnotherTenantByNumberIsRefusedAndNotAnsweredWithZero) {
  start();
  const User three = owner_of("3");
  for (const char* question :
       {"sales of restaurant 4", "sales of restaurant 99", "how many orders did restaurant_id 4 have"})
    EXPECT_EQ(three.ask(question)["reason"], "access_denied") << question;
  EXPECT_EQ(three.ask("sales of restaurant 3")["rows"], three.ask("sales")["rows"]);
}

TEST_F(Access, ARequestCannotNameItsOwnCaller) {
  start();
  const User user = owner_of("3");
  for (const char* name : {"role", "tenant", "attrs"}) {
    for (const Reply& reply : {user.send("POST", "/v1/query", Json::object({{"sql", own_id_sql}, {name, "4"}})),
                               user.send("POST", "/v1/check", Json::object({{"sql", own_id_sql}, {name, nullptr}})),
                               user.send("POST", "/v1/ask", Json::object({{"question", "sales"}, {name, "4"}})),
                               user.send("GET", cat("/v1/catalog?", name, "=4")),
                               user.send("POST", cat("/mcp?", name, "=4"), Json::object())}) {
      EXPECT_EQ(reply.status, 400);
      EXPECT_THAT(reply.body, HasSubstr(cat("cannot name its own ", name)));
    }
  }
  const Json called = user.mcp("run_sql", Json::object({{"sql", own_id_sql}, {"tenant", "4"}}));
  EXPECT_EQ(called["result"]["isError"], true);
}

TEST_F(Access, WithNoTokensIsForThisMachinesOwnPagesAlone) {
  start({"--tenant", "3"});
  const auto status_with = [&](const HeaderList& headers) { return as().send("GET", "/v1/me", {}, headers).status; };
  for (const char* host : {"localhost:9000", "LOCALHOST", "127.0.0.1:80", "[::1]:8080", "[::1]"})
    EXPECT_EQ(status_with({{"Host", host}, {"Origin", cat("http://", host)}}), 200) << host;
  for (const char* host :
       {"example.com", "localhost.example.com", "127.0.0.1.example.com:80", "localhost%00.example.com", ""})
    EXPECT_THAT(status_with({{"Host", host}}), testing::AnyOf(400, 403)) << host;
  for (const char* origin : {"http://example.com", "null", "http://127.0.0.1:1", ""})
    EXPECT_EQ(status_with({{"Origin", origin}}), 403) << origin;
  EXPECT_EQ(status_with({{"X-Forwarded-For", "192.0.2.1"}}), 403);
  EXPECT_EQ(status_with({{"Sec-Fetch-Site", "cross-site"}}), 403);
  EXPECT_EQ(raw(request_text("GET", "/", "", {{"Host", "example.com"}})).status, 403);
  EXPECT_EQ(as("mlt_unknown").try_query().status, 401);
  EXPECT_EQ(as().get("/v1/me")["access"], "local");

  // The first token shuts that door, and revoking it does not open it again.
  const User user = owner_of("4");
  EXPECT_EQ(user.send("GET", "/v1/me", {}, {{"Host", "martlet.example.com"}}).json()["tenant"], "4");
  EXPECT_EQ(user.send("POST", "/mcp", Json::object(), {{"Origin", "http://example.com"}}).status, 403);
  must(store_->revoke_token("owner-4"));
  EXPECT_EQ(as().try_query().status, 401);
}

TEST_F(Access, ThatWouldBeOpenOrMisleadingKeepsTheServerFromStarting) {
  // The broken mart is a second reason not to listen, should the first ever fail.
  write_mart("martlet: [");
  for (const char* host : {"0.0.0.0", "::", "192.0.2.1"})
    EXPECT_THAT(refusal_to_start({"--host", host}), HasSubstr("with no tokens"));
  write_mart(mart_text_);
  EXPECT_THAT(refusal_to_start({"--role", "ownr"}), HasSubstr("did you mean \"owner\""));
  EXPECT_THAT(refusal_to_start({"--jwt-audience", "us"}), HasSubstr("needs --jwt-key"));
  EXPECT_THAT(refusal_to_start({"--suite", scratch_.path("none.jsonl")}), HasSubstr("none.jsonl"));
  EXPECT_THAT(refusal_to_start({"--workers", "0"}), HasSubstr("--workers"));
  start();
  EXPECT_THAT(refusal_to_start({"--port", cat(server_->port())}), HasSubstr("already in use"));
  token_for({"someone"});
  EXPECT_THAT(refusal_to_start({"--tenant", "3"}), HasSubstr("each names its own caller"));
}

constexpr double now = 1'000'000;

struct JwtCase {
  std::string keys;     // the file that the server has
  std::string order;    // for sign.mjs
  std::string changes;  // to good claims; null removes one
  std::string error;    // empty where it is accepted
};

const std::vector<JwtCase> jwt_cases{
    {"secret", R"({"alg": "HS256"})", "{}", ""},
    {"pem", R"({"alg": "RS256"})", "{}", ""},
    {"pem", R"({"alg": "ES256", "header": {"kid": "any"}})", "{}", ""},
    {"jwks", R"({"alg": "RS256", "header": {"kid": "r"}})", R"({"aud": ["other", "martlet"]})", ""},
    {"jwks", R"({"alg": "ES256"})", R"({"role": ["server"], "tenant": "3", "nbf": 1000002})", ""},
    {"jwks", R"({"alg": "RS256", "header": {"kid": "c"}})", "{}", "not signed"},
    {"pem", R"({"alg": "ES256", "key": "stranger"})", "{}", "not signed"},
    {"pem", R"({"alg": "HS256", "key": "pem"})", "{}", "not signed"},
    {"pem", R"({"alg": "HS256", "key": "empty"})", "{}", "not signed"},
    {"pem", R"({"alg": "RS256", "header": {"alg": "ES256"}})", "{}", "not signed"},
    {"pem", R"({"alg": "none"})", "{}", "not signed"},
    {"secret", R"({"alg": "none"})", "{}", "not signed"},
    {"secret", R"({"alg": "none", "header": {"alg": "HS256"}})", "{}", "not signed"},
    {"secret", R"({"alg": "HS256", "header": {"crit": ["b64"]}})", "{}", "critical"},
    {"secret", R"({"alg": "HS256"})", R"({"exp": 1000000})", "expired"},
    {"secret", R"({"alg": "HS256"})", R"({"exp": null})", "never expire"},
    {"secret", R"({"alg": "HS256"})", R"({"exp": "4000000000"})", "never expire"},
    {"secret", R"({"alg": "HS256"})", R"({"nbf": 1000030})", "not valid yet"},
    {"secret", R"({"alg": "HS256"})", R"({"iss": "them"})", "another issuer"},
    {"secret", R"({"alg": "HS256"})", R"({"iss": null})", "another issuer"},
    {"secret", R"({"alg": "HS256"})", R"({"aud": ["other"]})", "another audience"},
    {"secret", R"({"alg": "HS256"})", R"({"aud": null})", "another audience"},
    {"secret", R"({"alg": "HS256"})", R"({"sub": null})", "no \"sub\""},
    {"secret", R"({"alg": "HS256"})", R"({"role": ["server", "owner"]})", "\"role\" must be"},
    {"secret", R"({"alg": "HS256"})", R"({"tenant": []})", "\"tenant\" must be"},
};

class Jwt : public Access {
 protected:
  // Writes the key files, and gives the tokens.
  Texts sign(const std::vector<JwtCase>& cases) {
    Json orders = Json::array();
    for (const JwtCase& one : cases) {
      Json all = must(Json::parse(R"({"sub": "sam", "exp": 4000000000, "iss": "us", "aud": "martlet",
                                     "role": "server", "tenant": 3, "attrs": {"employee": 35}})"));
      const Json changes = must(Json::parse(one.changes));
      for (const auto& [name, value] : changes.members()) all.set(name, value);
      Json claims = Json::object();
      for (const auto& [name, value] : all.members()) {
        if (!value.is_null()) claims.set(name, value);
      }
      orders.push(must(Json::parse(one.order)).set("claims", claims));
    }
    const Ran ran =
        run_program({toolchain_path("build/bin/node"), source_path("tests/server/sign.mjs")}, orders.dump());
    const Json made = must(Json::parse(ran.out));
    for (const auto& [name, text] : made["files"].members()) scratch_.write(name, text.text() + '\n');
    Texts tokens;
    for (const Json& token : made["tokens"].items()) tokens.push_back(token.text());
    return tokens;
  }

  Result<std::shared_ptr<server::JwtVerifier>> verifier(const std::string& keys, bool as_secret) {
    server::JwtOptions options{.issuer = "us", .audience = "martlet"};
    (as_secret ? options.secret_file : options.key_file) = scratch_.path(keys);
    return server::JwtVerifier::open(options);
  }
};

TEST_F(Jwt, IsTakenOnlyIfSignedCurrentAndMeantForThisServer) {
  const Texts tokens = sign(jwt_cases);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const JwtCase& one = jwt_cases[i];
    SCOPED_TRACE(cat(one.keys, ' ', one.order, ' ', one.changes));
    const auto checker = must(verifier(one.keys, one.keys == "secret"));
    const auto identity = checker->verify(tokens[i], now);
    if (!one.error.empty()) {
      EXPECT_THAT(identity ? "accepted" : identity.error().message, HasSubstr(one.error));
      continue;
    }
    EXPECT_EQ(must(identity).caller, (policy::Caller{"server", "3", {{"employee", "35"}}}));
    EXPECT_FALSE(identity->may_approve || identity->may_evaluate);
    const Texts pieces = split(tokens[i], '.');
    const std::string raised = replace_all(*server::from_base64url(pieces[1]), "server", "owner");
    EXPECT_FALSE(checker->verify(cat(pieces[0], '.', server::to_base64url(raised), '.', pieces[2]), now));
    for (std::size_t size = 0; size < tokens[i].size(); ++size)
      EXPECT_FALSE(checker->verify(tokens[i].substr(0, size), now));
  }
  const auto error_of = [&](const char* keys, bool as_secret) { return verifier(keys, as_secret).error().message; };
  EXPECT_THAT(error_of("weak", false), HasSubstr("2048 bits"));
  EXPECT_THAT(error_of("private", false), HasSubstr("private key"));
  EXPECT_THAT(error_of("secret", false), HasSubstr("--jwt-secret"));
  EXPECT_THAT(error_of("pem", true), HasSubstr("--jwt-key"));
  scratch_.write("saved", cat("\xEF\xBB\xBF", trim(must(read_file(scratch_.path("secret")))), " \r\n\r\n"));
  EXPECT_TRUE(must(verifier("saved", true))->verify(tokens[0], now));
  scratch_.write("short", "hunter2");
  EXPECT_THAT(error_of("short", true), HasSubstr("32 bytes"));
}

TEST_F(Jwt, NamesTheCallerByTheOperatorsClaimsAndKeys) {
  const std::string claims = R"({"https://example.com/org": {"id": 4}, "staff": 7, "realm": {"roles": ["server"]}})";
  const Texts tokens = sign({{"", R"({"alg": "RS256"})", claims},
                             {"", R"({"alg": "RS256"})", "{}"},
                             {"", R"({"alg": "ES256", "key": "stranger"})", claims}});
  start({"--jwt-key", scratch_.path("jwks"), "--jwt-audience", "martlet", "--jwt-claim", "role=realm.roles",
         "--jwt-claim", "tenant=https://example.com/org.id", "--jwt-claim", "attrs.employee=staff"});
  const Json me = as(tokens[0]).get("/v1/me");
  EXPECT_EQ(cat(me["name"].text(), ' ', me["role"].text(), ' ', me["attrs"].dump()), R"(sam server {"employee": "7"})");
  EXPECT_EQ(as(tokens[0]).query(own_id_sql)["rows"].dump(), "[[4]]");
  EXPECT_THAT(as(tokens[1]).try_query().body, HasSubstr("names no role"));
  EXPECT_EQ(as(tokens[2]).try_query().status, 401);
  EXPECT_EQ(as().try_query().status, 401);
  EXPECT_EQ(owner_of("5").query(own_id_sql)["rows"].dump(), "[[5]]");

  scratch_.write("jwks", must(read_file(scratch_.path("stranger"))));
  wait_until([&] { return as(tokens[2]).send("GET", "/v1/me").status == 200; });
  EXPECT_EQ(as(tokens[0]).try_query().status, 401);
}

TEST(Demo, LetsAnyoneBeAnyCallerOfAnyExample) {
  const ServerProcess server({binary_path("bin/martlet"), "demo", "--serve"});
  const User anyone{server.port()};
  const Json examples = anyone.get("/v1/demo")["examples"];
  ASSERT_EQ(examples.items().size(), 4);
  EXPECT_EQ(anyone.get("/v1/me")["mart"]["name"], examples.items()[0]["name"]);
  for (const Json& example : examples.items()) {
    for (const Json& role : example["roles"].items()) {
      Json pick = Json::object({{"example", example["name"]}, {"role", role["name"]}}), attributes = Json::object();
      if (role["needs_tenant"].is_true()) pick.set("tenant", example["tenants"].items().at(0)["value"]);
      for (const Json& attribute : role["attrs"].items())
        attributes.set(attribute["name"].text(), attribute["choices"].items().at(0)["value"]);
      const User user{server.port(), anyone.post("/v1/demo/token", pick.set("attrs", attributes))["token"].text()};
      const Json me = user.get("/v1/me");
      EXPECT_EQ(me["role"], role["name"]);
      EXPECT_EQ(me["mart"]["name"], example["name"]);
      EXPECT_EQ(me["turned_away"], Json());
      EXPECT_EQ(user.get("/v1/evals")["suites"].items().at(0)["name"], example["name"]);
    }
  }
  EXPECT_EQ(anyone.send("POST", "/v1/demo/token", Json::object({{"example", "shop"}, {"role", "king"}})).status, 400);
  EXPECT_EQ(anyone.send("GET", "/v1/demo", {}, {{"Host", "example.com"}}).status, 403);
  EXPECT_THAT(anyone.get("/v1/evals/shop").dump(), Not(HasSubstr("\"sealed\": 0")));
}

}  // namespace
}  // namespace martlet::test
