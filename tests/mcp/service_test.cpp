#include <gmock/gmock.h>

#include "base/text.h"
#include "gyms.h"
#include "loading/workspace.h"
#include "mcp/audit.h"
#include "mcp/methods.h"

namespace martlet::mcp {
namespace {

using test::must;
using testing::HasSubstr;

constexpr std::string_view meta =
    R"("_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}})";

bool holds(const Json& found, const Json& wanted) {
  const auto has_member = [&](const Json::Member& member) { return holds(found[member.first], member.second); };
  return found.kind() == wanted.kind() && found.text() == wanted.text() &&
         std::ranges::equal(found.items(), wanted.items(), holds) && std::ranges::all_of(wanted.members(), has_member);
}

TEST(Http, Cases) {
  for (const test::Case& one : test::read_cases(test::source_path("tests/mcp/http.txt"))) {
    const std::string body = replace_all(one.body, "META", meta);
    HttpRequest posted{"POST", {{"content-type", "application/json; charset=utf-8"}}, body};
    for (const std::string& line : split(one.parts.size() > 1 ? one.parts[0].second : "", '\n')) {
      if (const auto colon = line.find(": "); colon != std::string::npos)
        posted.headers[line.substr(0, colon)] = line.substr(colon + 2);
    }
    const HttpResponse got = respond(posted, first_gym());
    const auto& [status, wanted] = one.parts.back();
    SCOPED_TRACE(cat(one.where, ' ', one.title, '\n', got.body));
    EXPECT_EQ(cat(got.status), status);
    EXPECT_TRUE(wanted.empty() ? got.body.empty() : holds(must(Json::parse(got.body)), must(Json::parse(wanted))));
  }
}

TEST(Http, ServesOnlyPost) {
  for (const std::string_view method : {"GET", "DELETE"}) {
    const HttpResponse got = respond({.method = method}, first_gym());
    EXPECT_EQ(got.status, 405);
    EXPECT_EQ(got.headers.at("Allow"), "POST");
  }
}

Json result_of(const Json& sent, const Context& context) { return reply(sent, context).value()["result"]; }

TEST(Messages, AParseErrorHasNoId) {
  const HttpResponse got = respond({"POST", {{"content-type", "application/json"}}, "{"}, first_gym());
  EXPECT_FALSE(must(Json::parse(got.body)).has("id"));
}

TEST(Calls, TellAnOutsiderWhatToDoNext) {
  const auto text_of = [](std::string_view tool, std::string_view arguments) {
    return result_of(tool_request(1, tool, must(Json::parse(arguments))), first_gym())["content"]
        .items()
        .at(0)["text"]
        .text();
  };
  EXPECT_THAT(text_of("list_tables", "{}"),
              testing::AllOf(HasSubstr("whole schema"), HasSubstr("## members"), HasSubstr("## Joins")));
  EXPECT_THAT(text_of("query_metrics", R"x({"form": "count(members)"})x"),
              testing::AllOf(HasSubstr("Read as: "), HasSubstr("SQL: ")));
  EXPECT_THAT(text_of("describe_table", R"({"table": "nothing"})"), HasSubstr("Call list_tables"));
  EXPECT_THAT(text_of("run_sql", R"({"sql": "SELECT count(*) FROM members", "question": "How many?"})"),
              HasSubstr("1 row"));
}

TEST(Calls, AFailedAuditTakesTheResultsPlace) {
  Context context = first_gym();
  context.audit = [](const Use&) { return Status(fail(ErrorKind::database, "the disk is full")); };
  const Json docs = request(1, "resources/read", Json::object({{"uri", "martlet://docs"}}));
  for (const Json& sent : {sql_request(1, "SELECT name FROM members"), docs}) {
    const std::string got = reply(sent, context).value().dump();
    EXPECT_THAT(got, HasSubstr("the disk is full"));
    EXPECT_FALSE(got.contains("Ida") || got.contains("monthly"));
  }
}

TEST(Calls, ABadCallIsLoggedWithItsCause) {
  const test::Scratch scratch;
  const auto store = must(store::Store::open(scratch.path("martlet.store")));
  const Json sent = tool_request(1, "run_sql", Json::object({{"sql", "SELECT 1"}, {"tenant", 2}}));
  EXPECT_TRUE(result_of(sent, kept_in(store, first_gym(), "bot", "gyms"))["isError"].is_true());
  const store::Entry entry = must(store->entries({})).at(0);
  EXPECT_EQ(entry.sql, "SELECT 1");
  EXPECT_EQ(entry.verdict, "failed");
  EXPECT_THAT(entry.message, HasSubstr("the caller is fixed"));
}

TEST(Calls, AFollowUpIsLoggedAsItsWholeQuestion) {
  const test::Scratch scratch;
  const auto store = must(store::Store::open(scratch.path("martlet.store")));
  const Json sent = tool_request(1, "ask", Json::object({{"question", "by plan"}, {"previous", "how many members"}}));
  EXPECT_FALSE(result_of(sent, kept_in(store, first_gym(), "bot", "gyms"))["isError"].is_true());
  EXPECT_EQ(must(store->entries({})).at(0).question, "Number of members, by plan");
}

TEST(Calls, ARefusalIsLoggedWithItsReasonAndArguments) {
  const test::Scratch scratch;
  const auto store = must(store::Store::open(scratch.path("martlet.store")));
  const Json table = Json::object({{"table", "members"}});
  Context context = first_gym();
  result_of(sql_request(1, "SELECT nothing FROM members"), kept_in(store, context, "bot", "gyms"));
  context.session = must(must(loading::open_workspace(gyms_mart()))->session({"owner"}));
  result_of(tool_request(2, "describe_table", table), kept_in(store, context, "bot", "gyms"));
  const auto log = must(store->entries({}));
  EXPECT_EQ(log.at(0).reason, "unknown_column");
  EXPECT_EQ(log.at(1).verdict, "refused");
  EXPECT_EQ(log.at(1).reason, "access_denied");
  EXPECT_EQ(log.at(1).arguments.dump(), table.dump());
}

TEST(Calls, AnApproverIsShownTheWholeOfAFollowUp) {
  const test::Scratch scratch;
  const auto store = must(store::Store::open(scratch.path("martlet.store")));
  const Json sent = tool_request(1, "ask", Json::object({{"question", "by phone"}, {"previous", "takings"}}));
  result_of(sent, kept_in(store, first_gym("desk"), "bot", "gyms"));
  EXPECT_EQ(must(store->approvals("gyms")).at(0).question, "Takings, by phone");
}

class Approvals : public testing::TestWithParam<Json> {
 protected:
  [[nodiscard]] std::string call() const { return result_of(GetParam(), context).dump(); }
  void decide(bool yes) const {
    ASSERT_TRUE(must(store->decide(must(store->approvals("gyms")).at(0).id, yes, "Pat", {})));
  }

  test::Scratch scratch;
  std::shared_ptr<store::Store> store = must(store::Store::open(scratch.path("martlet.store")));
  Context context = kept_in(store, first_gym("desk"), "bot", "gyms");
};

TEST_P(Approvals, AYesInTheStoreLetsTheQueryRunOnce) {
  EXPECT_THAT(call(), HasSubstr("put to a person"));
  EXPECT_FALSE(call().contains("tel-"));
  decide(true);
  EXPECT_THAT(call(), HasSubstr("tel-0101"));
  EXPECT_FALSE(call().contains("tel-"));

  const auto log = must(store->entries({}));
  ASSERT_EQ(log.size(), 4);
  EXPECT_EQ(log[0].reason, "approval_required");
  EXPECT_EQ(log[2].verdict, "answered");
  EXPECT_THAT(log[2].sql_run, HasSubstr("gym"));
  EXPECT_THAT(log[2].approvals.dump(), HasSubstr("Pat"));
}

TEST_P(Approvals, ANoStands) {
  EXPECT_THAT(call(), HasSubstr("put to a person"));
  decide(false);
  const std::string refusal = call();
  EXPECT_THAT(refusal, HasSubstr("approval_required"));
  EXPECT_FALSE(refusal.contains("tel-") || refusal.contains("put to a person"));
}

TEST_P(Approvals, OneThatCouldNotBeFiledSaysSo) {
  for (std::size_t i = 0; i < store::pending_per_name; ++i) must(context.approve("", cat("SELECT ", i)));
  EXPECT_THAT(call(), HasSubstr("could not be put to a person: 50 of your queries"));
}

TEST_P(Approvals, WithNoStoreNothingIsApproved) {
  context = first_gym("desk");
  EXPECT_THAT(call(), HasSubstr("Refused (approval_required)"));
}

INSTANTIATE_TEST_SUITE_P(EachTool, Approvals,
                         testing::Values(sql_request(1, "SELECT phone FROM members"),
                                         tool_request(1, "query_metrics",
                                                      Json::object({{"metrics", "takings"}, {"groups", "phone"}})),
                                         tool_request(1, "ask", Json::object({{"question", "takings by phone"}}))));

}  // namespace
}  // namespace martlet::mcp
