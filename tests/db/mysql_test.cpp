// What is particular to MySQL and MariaDB: TLS, sessions, and results that a server spoils without an error.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "db/drivers/writer.h"
#include "db/fixture.h"
#include "dialects/mysql/dialect.h"
#include "loading/database.h"

namespace martlet::test {
namespace {

class Mysql : public testing::Test {
 protected:
  [[nodiscard]] std::string cipher_with(const std::string& parameters, std::string_view host = "127.0.0.1") const {
    const std::string_view table = is_mariadb() ? "information_schema" : "performance_schema";
    return rows_of(
        *opened(replace_all(location_, "127.0.0.1", host) + parameters),
        cat("SELECT variable_value <> '' FROM ", table, ".session_status WHERE variable_name = 'Ssl_cipher'"));
  }

  std::string location_ =
      make_database_from_script(dialects::mysql, "CREATE TABLE t (n int);\nINSERT INTO t VALUES (1), (2);\n");
  std::unique_ptr<db::Writer> owner_ = must(db::open_writer(location_));
  std::unique_ptr<db::Database> database_ = opened(location_, {.connections = 1});
};

TEST_F(Mysql, TlsIsUsedAndItsCertificateCheckedOnRequest) {
  const std::string authority = "?ssl-ca=" + mysql_authority();
  EXPECT_EQ(cipher_with(""), "[[1]]");
  EXPECT_EQ(cipher_with("?ssl-mode=required"), "[[1]]");
  EXPECT_EQ(cipher_with("?ssl-mode=disabled"), "[[0]]");
  EXPECT_EQ(cipher_with(authority, "localhost"), "[[1]]");
  EXPECT_THAT(cipher_with("?ssl-mode=verify_identity", "localhost"), HasSubstr("cannot connect"));
}

// What a client sends to a server that offers no TLS and asks for the password as it is.
std::string sent_to_plain_server(const std::string& parameters) {
  using std::string_literals::operator""s;
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const place = reinterpret_cast<sockaddr*>(&address);
  EXPECT_EQ(::bind(listener, place, size) + listen(listener, 1) + getsockname(listener, place, &size), 0);
  std::string heard;
  std::jthread server([&] {
    const int client = accept(listener, nullptr, nullptr);
    const auto exchange = [&](char number, const std::string& body) {
      const std::string packet = cat(static_cast<char>(body.size()), "\0\0"s, number, body);
      send(client, packet.data(), packet.size(), MSG_NOSIGNAL);
      std::array<char, 1024> reply{};
      heard.append(reply.data(), std::max<ssize_t>(recv(client, reply.data(), reply.size(), 0), 0));
    };
    exchange(0, "\n8.0.30\0\1\0\0\0saltsalt\0\x09\x82\x2d\2\0\x08\0\x15"s + std::string(10, '\0') +
                    "saltsaltsalt\0mysql_native_password\0"s);
    exchange(2, "\xfemysql_clear_password\0"s);
    close(client);
    close(listener);
  });
  EXPECT_FALSE(opened(cat("mysql://ann:hush@127.0.0.1:", ntohs(address.sin_port), "/db", parameters))->schema());
  server.join();
  return heard;
}

TEST(MysqlSignIn, SendsNoPasswordInTheClear) {
  EXPECT_EQ(sent_to_plain_server("?ssl-mode=required"), "");
  EXPECT_THAT(sent_to_plain_server(""), testing::AllOf(HasSubstr("ann"), Not(HasSubstr("hush"))));
}

TEST_F(Mysql, MistakesInTheAddressAreNamedWithoutItsSecrets) {
  for (const char* location : {"mysql://ann:hush@host", "mysql://ann:hush@host:0/db", "mysql://host/db?hush=1",
                               "mysql://host/db?ssl-mode=hush"}) {
    const Error error = error_of(loading::open_database({location}));
    EXPECT_EQ(error.kind, ErrorKind::bad_input);
    EXPECT_THAT(error.describe(), Not(HasSubstr("hush")));
  }
  const Error refused = error_of(opened(replace_all(location_, "open%20sesame", "hush"))->schema());
  EXPECT_THAT(refused.message, testing::AllOf(HasSubstr("denied"), Not(HasSubstr("hush"))));
  EXPECT_EQ(refused.summary, "the database is unavailable");
}

TEST_F(Mysql, TheServersModesDoNotChangeHowSqlIsRead) {
  must(owner_->execute("SET @own = @@global.sql_mode"));
  must(owner_->execute(
      "SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE', GLOBAL sql_select_limit = 1"));
  EXPECT_EQ(rows_of(*database_, R"(SELECT "n", 'a\\', NOT 1 BETWEEN -5 AND 5 FROM t)"),
            R"([["n", "a\\", 0], ["n", "a\\", 0]])");
  must(owner_->execute("SET GLOBAL sql_mode = @own, GLOBAL sql_select_limit = DEFAULT"));
}

TEST_F(Mysql, WithNoGuardAQueryWritesNeitherAFileNorATable) {
  const Scratch scratch;
  EXPECT_FALSE(database_->run(cat("SELECT n FROM t INTO OUTFILE '", scratch.path("out"), '\''), {}));
  EXPECT_FALSE(path_exists(scratch.path("out")));
  must(owner_->execute("CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM t; RETURN 1; END"));
  EXPECT_THAT(rows_of(*database_, "SELECT wipe()"), HasSubstr("read-only"));
  EXPECT_EQ(rows_of(*database_, "SELECT count(*), 'into' FROM t"), R"([[2, "into"]])");
  EXPECT_THAT(must(database_->schema()).own_functions, testing::ElementsAre("wipe"));
}

TEST_F(Mysql, AQueryThatIsGivenUpStopsOnTheServerAndALostConnectionIsReplaced) {
  const std::string running =
      "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT sleep%' AND db = database()";
  std::atomic<bool> cancel = false;
  std::jthread asker([&] {
    EXPECT_EQ(error_of(database_->run("SELECT sleep(36000)", {.cancel = &cancel})).kind, ErrorKind::cancelled);
  });
  const auto watcher = opened(location_);
  wait_until([&] { return rows_of(*watcher, running) == "[[1]]"; });
  cancel = true;
  asker.join();
  wait_until([&] { return rows_of(*watcher, running) == "[[0]]"; });

  const auto id = [&] { return to_text(must(database_->run("SELECT connection_id()", {})).rows.at(0).at(0)); };
  const std::string first = id();
  EXPECT_EQ(id(), first);
  must(owner_->execute("KILL " + first));
  EXPECT_NE(id(), first);
}

TEST_F(Mysql, AZoneThatTheServerHasWrongIsAnError) {
  EXPECT_THAT(rows_of(*database_, "SELECT 1", {.time_zone = "Asia/Thimphu"}), HasSubstr("zic -b fat"));
  EXPECT_EQ(rows_of(*database_, "SELECT 1", {.time_zone = "Asia/Dhaka"}), "[[1]]");
}

TEST_F(Mysql, AResultThatTheServerCutShortIsAnError) {
  EXPECT_EQ(rows_of(*database_, "SELECT length(group_concat(repeat('x', 5000))) FROM t"), "[[10001]]");
  EXPECT_EQ(
      rows_of(*database_,
              "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT count(*) FROM n"),
      "[[5000]]");
  EXPECT_THAT(rows_of(*database_, "SELECT length(repeat('x', n * 2000000000)) FROM t"),
              HasSubstr("cut the result short"));
  EXPECT_FALSE(
      database_->run("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n", {}));
}

}  // namespace
}  // namespace martlet::test
