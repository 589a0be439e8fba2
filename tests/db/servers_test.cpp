// PostgreSQL and Trino: addresses, secrets, lost connections, and Trino's protocol against a scripted server.
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "db/drivers/writer.h"
#include "db/fixture.h"
#include "db/trino/address.h"
#include "dialects/postgres/dialect.h"
#include "dialects/trino/dialect.h"
#include "loading/database.h"
#include "support/loopback.h"

namespace martlet::test {
namespace {

TEST(Location, SecretsAreLeftOut) {
  for (const auto& [location, shown] : std::initializer_list<std::pair<const char*, const char*>>{
           {"postgresql://ann:pw@host:5432/db", "postgresql://ann@host:5432/db"},
           {"postgresql://ann:p@s/s?w@host/db?sslmode=require", "postgresql://ann@host/db?sslmode=require"},
           {"postgresql://ann:p?a=b@host", "postgresql://ann@host"},
           {"postgresql://host:1/db?user=a@b&pass%77ord=pw&sslpassword=pw", "postgresql://host:1/db?user=a@b"},
           {"postgresql://host?password=p/w", "postgresql://host"},
           {"postgresql://host?password=p@w", "postgresql://host"},
           {"trino://host/c/s?accessToken=t&ssl=true", "trino://host/c/s?ssl=true"},
           {"data/a:b@c.csv", "data/a:b@c.csv"}}) {
    EXPECT_EQ(db::without_secrets(location), shown);
  }
}

TEST(Location, MistakesAreRefusedWithoutTheirSecrets) {
  for (const char* location :
       {"postgresql://ann:sesame%zz@127.0.0.1/db", "postgresql://ann:a@sesame@127.0.0.1/db",
        "postgresql://ann:sesame/a@127.0.0.1/db", "postgresql://ann:sesame@127.0.0.1/db?colour=red",
        "postgresql://127.0.0.1?password=a@sesame", "oracle://ann:sesame@127.0.0.1/db", "trino://ann:sesame@127.0.0.1",
        "trino://127.0.0.1/c/s?token=a&sesame", "trino://127.0.0.1/c/s?token=sesame%0D%0AX-Other:1",
        "trino://127.0.0.1/c/s?password=sesame"}) {
    const Error error = error_of(loading::open_database({location}));
    EXPECT_EQ(error.kind, ErrorKind::bad_input) << location;
    EXPECT_THAT(error.describe(), Not(HasSubstr("sesame")));
  }
}

TEST(Location, AServerThatIsDownIsSaidToBe) {
  for (const char* scheme : {"postgresql", "mysql", "trino"}) {
    const Error error = error_of(opened(cat(scheme, "://ann:sesame@127.0.0.1:", free_port(), "/db"))->schema());
    EXPECT_EQ(error.kind, ErrorKind::database);
    EXPECT_THAT(error.message, testing::AllOf(HasSubstr("connect"), Not(HasSubstr("sesame")), Not(HasSubstr("\n"))));
  }
}

TEST(Location, TrinoUsesHttpsForSecrets) {
  const auto origin = [](const char* location) { return must(db::TrinoAddress::parse(location)).origin; };
  EXPECT_EQ(origin("trino://host/c"), "http://host:8080");
  EXPECT_EQ(origin("trino://[::1]/c/s?SSL=true"), "https://[::1]:443");
  EXPECT_EQ(origin("trino://ann:pw@host:8443/c/s"), "https://host:8443");
  EXPECT_EQ(origin("trino://host/c/s?token=t"), "https://host:443");
}

class Postgres : public testing::Test {
 protected:
  [[nodiscard]] std::string as(std::string_view credentials) const {
    return replace_all(location_, "martlet@", cat(credentials, '@'));
  }

  std::string location_ = make_database(dialects::postgres, {{"t", {"n BIGINT"}, {{std::int64_t{7}}}}});
  std::unique_ptr<db::Writer> owner_ = must(db::open_writer(location_));
  std::unique_ptr<db::Database> database_ = opened(location_);
};

TEST_F(Postgres, APasswordIsSentButNeverShown) {
  must(owner_->execute("CREATE ROLE secret_reader LOGIN PASSWORD 'open@sesame'"));
  EXPECT_EQ(rows_of(*opened(as("secret_reader:open%40sesame")), "SELECT 1"), "[[1]]");
  EXPECT_THAT(rows_of(*opened(as("secret_reader:shut-sesame")), "SELECT 1"),
              testing::AllOf(HasSubstr("password authentication failed"), Not(HasSubstr("sesame"))));
  EXPECT_THAT(rows_of(*opened(location_ + "?sslmode=require"), "SELECT 1"), HasSubstr("SSL was required"));
}

TEST_F(Postgres, AConnectionIsKeptAndIsReplacedWhenLost) {
  const auto backend = [&] { return to_text(must(database_->run("SELECT pg_backend_pid()", {})).rows.at(0).at(0)); };
  const std::string first = backend();
  EXPECT_EQ(backend(), first);
  must(owner_->execute(cat("SELECT pg_terminate_backend(", first, ", 60000)")));
  EXPECT_NE(backend(), first);
  EXPECT_FALSE(database_->run("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60)", {}));
  EXPECT_EQ(rows_of(*database_, "SELECT n FROM t"), "[[7]]");
}

TEST_F(Postgres, AQueryThatIsGivenUpStopsOnTheServerToo) {
  const char* sql =
      "SELECT repeat('x', 10000), pg_sleep(CASE WHEN n > 9 THEN 36000 ELSE 0 END) FROM generate_series(1, 10) n";
  EXPECT_TRUE(must(database_->run(sql, {.max_rows = 1})).truncated);
  const auto sleepers = [&] {
    return rows_of(*database_, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
  };
  for (int tries = 0; tries < 1000 && sleepers() != "[]"; ++tries) usleep(10'000);
  EXPECT_EQ(sleepers(), "[]");
}

TEST_F(Postgres, NeitherTheDatabasesDefaultsNorAnEarlierQueryChangeHowSqlIsRead) {
  for (const char* setting : {"standard_conforming_strings = off", "DateStyle = German", "extra_float_digits = -9"}) {
    must(owner_->execute(cat("ALTER DATABASE ", file_name(location_), " SET ", setting)));
  }
  must(database_->run("SELECT set_config('search_path', 'elsewhere', false)", {}));
  EXPECT_EQ(rows_of(*database_, R"(SELECT 'a\', DATE '2026-01-02', 1 / n::float8 FROM t)"),
            R"([["a\\", "2026-01-02", 0.14285714285714285]])");
  EXPECT_EQ(rows_of(*database_, "SELECT current_setting('statement_timeout')", {.seconds = 90}), R"([["90s"]])");
}

TEST_F(Postgres, WithNoGuardFunctionsNeitherWriteNorReadFiles) {
  must(owner_->execute("CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t'"));
  EXPECT_THAT(rows_of(*database_, "SELECT wipe()"), HasSubstr("read-only transaction"));
  EXPECT_FALSE(database_->run("SELECT set_config('transaction_read_only', 'off', true), wipe()", {}));
  EXPECT_THAT(rows_of(*database_, "SELECT pg_read_file('PG_VERSION')"), HasSubstr("permission denied"));
  EXPECT_EQ(rows_of(*database_, "SELECT n FROM t"), "[[7]]");
}

TEST_F(Postgres, ASuperuserIsWarnedOfAndStillCannotCopy) {
  std::vector<std::string> lines;
  const auto database = opened(as("postgres"), {.notify = [&](std::string_view line) { lines.emplace_back(line); }});
  EXPECT_EQ(rows_of(*database, "SELECT n FROM t"), "[[7]]");
  EXPECT_THAT(lines, testing::ElementsAre(HasSubstr("superuser")));
  EXPECT_THAT(rows_of(*database, "COPY t TO STDOUT"), HasSubstr("only a query"));
}

TEST_F(Postgres, TheDefaultSchemaFollowsTheSearchPath) {
  must(owner_->execute("CREATE SCHEMA shop"));
  const db::Schema schema = must(opened(location_ + "?options=-csearch_path%3Dshop")->schema());
  EXPECT_EQ(schema.default_schema, "shop");
  EXPECT_EQ(schema.catalog, file_name(location_));
}

// Starts and ends transactions as Trino does. A query leads to /page/1, and each GET takes the next answer.
class ScriptedTrino : public testing::Test {
 protected:
  [[nodiscard]] HttpAnswer page(std::string_view data, std::string_view next = "") const {
    return {200, cat(R"({"id": "q", "columns": [{"name": "n", "type": "bigint"}], "data": )", data,
                     next.empty() ? "" : cat(R"(, "nextUri": "http://)", server_.address(), next, '"'), "}")};
  }

  std::string run(const db::RunOptions& options = {}, std::string_view parameters = "") {
    return rows_of(*opened(cat("trino://ann@", server_.address(), "/c/s", parameters)), "SELECT n", options);
  }

  [[nodiscard]] std::string conversation() const {
    std::vector<std::string> steps;
    for (const HttpCall& call : server_.calls())
      steps.push_back(call.method == "POST" ? call.body : cat(call.method, ' ', call.path));
    return join(steps, "; ");
  }

  HttpAnswer answer(const HttpCall& call) {
    if (call.method == "DELETE") return {204};
    if (call.body.starts_with("START")) return {200, R"({"id": "s"})", {"X-Trino-Started-Transaction-Id: t1"}};
    if (call.body == "ROLLBACK") return {200, R"({"id": "r"})"};
    if (call.method == "POST") return page("[]", "/page/1");
    return answers_.at(std::min(answered_++, answers_.size() - 1));
  }

  std::vector<HttpAnswer> answers_;
  std::size_t answered_ = 0;
  ScriptedServer server_{[this](const HttpCall& call) { return answer(call); }};
};

TEST_F(ScriptedTrino, PagesAreRetriedAndEachRowArrivesOnce) {
  answers_ = {{502},        {503}, page("[[9007199254740993]]", "/page/2"), {504}, {0}, {429, "", {"Retry-After: 1"}},
              page("[[2]]")};
  EXPECT_EQ(run(), "[[9007199254740993], [2]]");
  EXPECT_EQ(conversation(),
            "START TRANSACTION READ ONLY; SELECT n; GET /page/1; GET /page/1; GET /page/1; "
            "GET /page/2; GET /page/2; GET /page/2; GET /page/2; ROLLBACK");
}

TEST_F(ScriptedTrino, AQueryCarriesItsTransactionZoneAndCredentials) {
  answers_ = {page("[]")};
  run({.seconds = 30, .time_zone = "Asia/Tokyo"}, "?ssl=false&token=t0ken");
  using testing::Pair;
  EXPECT_THAT(server_.calls().at(1).headers,
              testing::IsSupersetOf({Pair("x-trino-transaction-id", "t1"), Pair("x-trino-time-zone", "Asia/Tokyo"),
                                     Pair("x-trino-user", "ann"), Pair("authorization", "Bearer t0ken"),
                                     Pair("x-trino-session", "query_max_run_time=31s")}));
}

TEST_F(ScriptedTrino, CredentialsGoNeitherInTheClearUnaskedNorToAnotherServer) {
  EXPECT_THAT(run({}, "?token=t0ken"), HasSubstr("cannot reach Trino at https://"));
  EXPECT_EQ(conversation(), "");
  const ScriptedServer other([&](const HttpCall&) { return page("[[1]]"); });
  answers_ = {{200, cat(R"({"id": "q", "nextUri": "http://)", other.address(), "/\"}")}};
  EXPECT_EQ(run({}, "?ssl=false&password=pw"), "[[1]]");
  EXPECT_TRUE(server_.calls().at(2).headers.contains("authorization"));
  EXPECT_FALSE(other.calls().at(0).headers.contains("authorization"));
}

TEST_F(ScriptedTrino, ANumberIsAnnouncedAndKeepsEveryDigit) {
  answers_ = {{200, R"({"id": "q", "columns": [{"name": "n", "type": "number", "typeSignature": {"rawType": "number"}}],
                        "data": [["123456789012345678901234567890123456789012345.5"], ["1E+3"], ["Infinity"], [null]]})"}};
  const ResultSet result = must(opened(cat("trino://", server_.address(), "/c/s"))->run("SELECT n", {}));
  EXPECT_TRUE(
      result.rows ==
      (std::vector<Row>{
          {Decimal{"123456789012345678901234567890123456789012345.5"}}, {Decimal{"1000"}}, {HUGE_VAL}, {Value()}}));
  EXPECT_THAT(server_.calls().at(1).headers.at("x-trino-client-capabilities"), HasSubstr("NUMBER"));
}

TEST_F(ScriptedTrino, AGatewayGetsEveryPageWithItsCookieAndRoutingGroup) {
  answers_ = {{200, R"({"id": "q", "nextUri": "http://127.0.0.1:1/page/2"})", {"Set-Cookie: TG.route=b"}},
              page("[[1]]")};
  EXPECT_EQ(run({}, "?gateway=true&routing_group=etl&ssl=false&token=t"), "[[1]]");
  using testing::Pair;
  EXPECT_THAT(server_.calls().at(3).headers,
              testing::IsSupersetOf({Pair("cookie", "TG.route=b"), Pair("x-trino-routing-group", "etl"),
                                     Pair("authorization", "Bearer t")}));
}

TEST_F(ScriptedTrino, AGatewayMayRedirectToAClusterOrLoseTheTransaction) {
  answers_ = {page("[[1]]")};
  const ScriptedServer redirecting([&](const HttpCall& call) {
    return HttpAnswer{307, "", {cat("Location: http://", server_.address(), call.path)}};
  });
  EXPECT_EQ(rows_of(*opened(cat("trino://", redirecting.address(), "/c/s")), "SELECT n"), "[[1]]");

  const ScriptedServer balancing([&](const HttpCall& call) {
    if (call.method != "POST" || call.headers.at("x-trino-transaction-id") == "NONE") return answer(call);
    return HttpAnswer{200, R"({"id": "q", "error": {"errorName": "UNKNOWN_TRANSACTION", "errorType": "USER_ERROR"}})"};
  });
  EXPECT_EQ(rows_of(*opened(cat("trino://", balancing.address(), "/c/s")), "SELECT n"), "[[1]]");
}

TEST_F(ScriptedTrino, AQueryThatIsGivenUpIsCancelled) {
  answers_ = {page("[[1], [2]]", "/page/2"), {503}};
  EXPECT_EQ(run({.max_rows = 1}), "[[1]]");
  EXPECT_THAT(conversation(), testing::EndsWith("GET /page/1; DELETE /page/2; ROLLBACK"));
  EXPECT_THAT(run({.seconds = 1}), HasSubstr("time limit"));
  EXPECT_THAT(conversation(), testing::EndsWith("GET /page/1; DELETE /page/1; ROLLBACK"));
}

TEST_F(ScriptedTrino, OtherFailuresAreNotRetried) {
  answers_ = {{500}, {401}, {200, "<html>"}, page("[[1, 2]]")};
  EXPECT_THAT(run(), HasSubstr("HTTP 500"));
  EXPECT_THAT(run(), HasSubstr("refused the user, password or token"));
  EXPECT_THAT(run(), HasSubstr("not in Trino's protocol"));
  EXPECT_THAT(run(), HasSubstr("not in Trino's protocol"));
}

class TrinoEngines : public testing::Test {
 protected:
  void SetUp() override {
    if (engines().front() != dialects::trino) GTEST_SKIP() << "run by make test-trino";
  }
};

TEST_F(TrinoEngines, HttpsChecksTheCertificateAndThePassword) {
  const auto ask = [](std::string_view password, std::string_view parameters) {
    const std::string location =
        cat("trino://martlet:", password, '@', std::getenv("MARTLET_TEST_TRINO_HTTPS"), "/tpch/tiny");
    return rows_of(*opened(cat(location, parameters)), "SELECT count(*) FROM nation");
  };
  const std::string trust = cat("?ca_file=", std::getenv("MARTLET_TEST_TRINO_CERTIFICATE"));
  EXPECT_EQ(ask("open%20sesame", trust), "[[25]]");
  EXPECT_THAT(ask("shut", trust), HasSubstr("refused the user, password or token"));
  EXPECT_THAT(ask("open%20sesame", ""), HasSubstr("certificate"));
}

TEST_F(TrinoEngines, ALocationListsOnlyTheSchemasThatItNames) {
  const auto tables = [](const char* path) {
    return must(opened(cat("trino://", std::getenv("MARTLET_TEST_TRINO"), path))->schema()).tables.size();
  };
  EXPECT_EQ(tables("/tpch/tiny"), 8);
  EXPECT_EQ(tables("/tpch/tiny?schemas=sf1"), 16);
  EXPECT_GT(tables("/tpch"), 16);
}

TEST_F(TrinoEngines, ALargeLoadAndItsManyPagesArriveWhole) {
  TableData table{"many", {"n BIGINT", "padding VARCHAR"}};
  for (std::int64_t n = 0; n < 30'000; ++n) table.rows.push_back({n, std::string(100, 'x')});
  EXPECT_TRUE(must(opened(make_database(dialects::trino, {table}))->run("SELECT * FROM many ORDER BY n", {})).rows ==
              table.rows);
}

}  // namespace
}  // namespace martlet::test
