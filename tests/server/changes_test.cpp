// A running server whose data is written, goes away or is too much, and the bounds on what it keeps.
#include <csignal>
#include <fstream>

#include "base/text.h"
#include "cafes.h"
#include "db/drivers/writer.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/postgres/dialect.h"
#include "support/engines.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Changes : public Cafes {
 protected:
  void serve(const std::string& source, const std::string& body, const std::vector<std::string>& flags = {}) {
    write_mart(mart_text_ = cat("martlet: 1\nsource: ", source, '\n', body));
    start(flags);
  }
  [[nodiscard]] Ran martlet(std::vector<std::string> words) const {
    words.insert(words.end(), {"--mart", scratch_.path("mart.yaml")});
    return run_martlet(std::move(words));
  }
};

TEST_F(Changes, AnIdleServerLetsAWriterInThoughItIsProbedAndSaysSoMeanwhile) {
  const std::string path = make_database(dialects::duckdb, {{"t", {"n BIGINT"}, {{1}}}});
  serve(path, "tables:\n  t:\n");
  EXPECT_EQ(as().query("SELECT sum(n) FROM t")["rows"].dump(), "[[1]]");
  wait_until([&] { return as().get("/v1/ready")["status"] == "ready" && server_->workers().empty(); });
  {
    const auto writer = must(db::open_writer(scratch_.path("other.duckdb")));
    must(writer->execute(
        cat("ATTACH ", dialects::duckdb.quote_text(path), " AS served; INSERT INTO served.t VALUES (2)")));
    EXPECT_THAT(as().query("SELECT sum(n) FROM t")["error"].text(), HasSubstr("being refreshed"));
    const Reply ready = as().send("GET", "/v1/ready");
    EXPECT_EQ(ready.status, 503);
    EXPECT_THAT(ready.body, HasSubstr("being refreshed"));
  }
  EXPECT_EQ(as().query("SELECT sum(n) FROM t")["rows"].dump(), "[[3]]");
  EXPECT_EQ(as().send("GET", "/v1/ready").status, 200);
}

TEST_F(Changes, ALoosenedFileWaitsForSighupAndTheProbesSaySo) {
  serve(scratch_.write("o.csv", "id,pay\n1,5\n"), "tables:\n  o:\nroles:\n  clerk:\n    deny: [o.pay]\n",
        {"--role", "clerk"});
  std::ofstream(scratch_.path("mart.yaml")) << replace_all(mart_text_, "    deny: [o.pay]\n", "");
  EXPECT_EQ(as().query("SELECT pay FROM o")["reason"], "access_denied");
  EXPECT_EQ(as().get("/v1/health")["status"], "stale");
  EXPECT_THAT(as().get("/v1/ready")["problem"].text(), HasSubstr("SIGHUP"));
  server_->signal(SIGHUP);
  wait_until([&] { return as().get("/v1/health")["status"] == "ok"; });
  EXPECT_EQ(as().query("SELECT pay FROM o")["rows"].dump(), "[[5]]");
  scratch_.write("o.csv", "id,pay\n1,5\n2,3,4\n");
  EXPECT_EQ(as().send("GET", "/v1/ready").status, 503);
}

TEST_F(Changes, ACallerGetsALogIdAndTheLogGetsTheHost) {
  const std::string location = make_database(dialects::postgres, {{"t", {"n BIGINT"}}});
  serve(location, "tables:\n  t:\n");
  const auto superuser = must(
      db::open_writer(replace_all(location.substr(0, location.rfind('/')), "martlet@", "postgres@") + "/postgres"));
  must(superuser->execute(cat("DROP DATABASE ", file_name(location), " WITH (FORCE)")));
  const Json reply = as().query("SELECT n FROM t");
  const std::string id = reply["log_id"].text();
  EXPECT_EQ(reply["error"].text(), cat("the database is unavailable (log id ", id, ')'));
  for (const std::string& told : {as().ask("how many t").dump(), as().send("GET", "/v1/ready").body,
                                  as().mcp("run_sql", Json::object({{"sql", "SELECT n FROM t"}})).dump()}) {
    EXPECT_THAT(told, AllOf(HasSubstr("log id"), Not(HasSubstr("127.0.0.1"))));
  }
  EXPECT_THAT(server_->errors(), HasSubstr(id + ": cannot connect to PostgreSQL"));
  EXPECT_THAT(martlet({"log", id}).out, HasSubstr("127.0.0.1"));
}

TEST_F(Changes, ATokenForATenantWithoutRowsMustBeForced) {
  write_mart(cat("martlet: 1\nsource: ", scratch_.write("o.csv", "org,n\n1,10\n"), "\ntables:\n  o: {tenant: org}\n"));
  EXPECT_EQ(martlet({"token", "add", "--tenant", "1"}).status, 0);
  EXPECT_THAT(martlet({"token", "add", "--tenant", "2"}).err, HasSubstr("has no rows"));
  EXPECT_THAT(martlet({"token", "add", "--tenant", "acme", "--force"}).err, HasSubstr("cannot be a tenant id"));
  const Ran forced = martlet({"token", "add", "--tenant", "2", "--force"});
  start();
  EXPECT_EQ(as(std::string(trim(forced.out))).ask("total n")["reason"], "no_data");
  EXPECT_EQ(owner_of("01").try_query("SELECT n FROM o").status, 403);
}

TEST_F(Changes, AnEntryOfTheLogIsCappedWhateverIsSent) {
  serve(scratch_.write("o.csv", "n\n1\n"), "tables:\n  o:\n");
  const std::string huge(300'000, 'x');
  as().ask(huge);
  as().query(cat("SELECT length('", huge, "') AS n FROM o"));
  as().query("SELECT " + huge);
  std::ignore = as().mcp("describe_table", Json::object({{"table", huge}}));
  ASSERT_EQ(log().size(), 4);
  for (const store::Entry& entry : log()) EXPECT_LT(store::to_json(entry).dump().size(), 48'000);
  EXPECT_THAT(log()[0].question, HasSubstr(sha256(huge)));
  EXPECT_THAT(log()[1].sql, AllOf(testing::StartsWith("SELECT length("), testing::EndsWith("AS n FROM o")));
}

TEST_F(Changes, TheResultsOfAnMcpBatchShareOneLimit) {
  serve(scratch_.write("o.csv", "n\n1\n"), "limits: {result_mb: 1}\ntables:\n  o:\n");
  const std::string call = mcp_call("run_sql", Json::object({{"sql", "SELECT repeat('x', 600000)"}}));
  HeaderList headers = mcp_headers("");
  headers["MCP-Protocol-Version"] = "2025-03-26";
  const Reply reply = raw(request_text("POST", "/mcp", cat('[', call, ',', call, ',', call, ']'), headers));
  ASSERT_EQ(reply.json().items().size(), 3) << reply.body.substr(0, 300);
  EXPECT_TRUE(reply.json().items()[0].has("result"));
  EXPECT_LT(reply.body.size(), 1U << 20);
}

}  // namespace
}  // namespace martlet::test
