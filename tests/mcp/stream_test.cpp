#include "mcp/stream.h"

#include <gmock/gmock.h>

#include <latch>
#include <set>

#include "base/text.h"
#include "gyms.h"
#include "support/program.h"

namespace martlet::mcp {
namespace {

using test::must;

// Only the mart's limit of a minute would end it.
constexpr std::string_view endless =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 - i FROM n) SELECT count(*) FROM n";

std::string cancellation(const Json& id) {
  return Json::object(
             {{"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", Json::object({{"requestId", id}})}})
      .dump();
}

std::vector<Json> replies_in(std::string_view out) {
  std::vector<Json> replies;
  for (const std::string& line : split(trim(out), '\n')) replies.push_back(must(Json::parse(line)));
  return replies;
}

TEST(Stream, ASlowCallHoldsUpNothingAndIsSilentOnceCancelled) {
  std::string out;
  std::latch two_replies(2);
  std::string slow_ending;
  Context context = first_gym();
  context.audit = [&](const Use& use) {
    if (use.arguments["sql"].text() == endless) slow_ending = use.answer->message;
    return Status();
  };
  Stream stream(context, [&](std::string_view line) {
    out += line;
    two_replies.count_down();
    return Status();
  });
  ASSERT_TRUE(stream.receive(sql_request(1, endless).dump()));
  ASSERT_TRUE(stream.receive(request(2, "ping").dump()));
  ASSERT_TRUE(stream.receive(sql_request("1", "SELECT 7").dump()));
  two_replies.wait();
  ASSERT_TRUE(stream.receive(cancellation(99)));
  ASSERT_TRUE(stream.receive(cancellation(1)));
  ASSERT_TRUE(stream.finish());

  const auto replies = replies_in(out);
  ASSERT_EQ(replies.size(), 2);
  EXPECT_EQ(replies[0]["id"], Json(2));
  EXPECT_EQ(replies[1]["result"]["structuredContent"]["rows"].dump(), "[[7]]");
  EXPECT_THAT(slow_ending, testing::HasSubstr("cancelled"));
}

TEST(Stream, EndsWhenItsReaderHasGone) {
  Stream stream(first_gym(), [](std::string_view) { return Status(bad_input("closed")); });
  ASSERT_TRUE(stream.receive(sql_request(1, endless).dump()));
  ASSERT_TRUE(stream.receive(sql_request(2, "SELECT 1").dump()));
  EXPECT_EQ(stream.finish().error().message, "closed");
}

TEST(Stream, EndsWhenInterrupted) {
  const std::atomic<bool> interrupted = true;
  Context context = first_gym();
  context.cancel = &interrupted;
  Stream stream(context, [](std::string_view) { return Status(); });
  ASSERT_TRUE(stream.receive(sql_request(1, endless).dump()));
  EXPECT_EQ(stream.finish().error().kind, ErrorKind::cancelled);
}

TEST(Program, AnswersEveryCallBeforeItEnds) {
  constexpr std::size_t calls = Stream::most_waiting * 2;
  std::string input;
  for (std::size_t id = 0; id < calls; ++id) input += sql_request(id, cat("SELECT ", id)).dump() + '\n';
  const test::Ran ran = test::run_martlet({"mcp", "--mart", gyms_mart(), "--tenant", "1"}, input);
  EXPECT_EQ(ran.status, 0) << ran.err;
  std::set<std::string> answered;
  for (const Json& reply : replies_in(ran.out)) {
    EXPECT_EQ(reply["result"]["structuredContent"]["rows"].dump(), cat("[[", reply["id"].text(), "]]"));
    answered.insert(reply["id"].text());
  }
  EXPECT_EQ(answered.size(), calls);
}

TEST(Program, GoesOnAfterBadLines) {
  const std::string input = cat("\uFEFF", request(1, "ping").dump(), "\r\n\r\n{\n", std::string(5000, '['), "\n\xff\n",
                                std::string(17U << 20U, ' '), "\n", request(2, "ping").dump());
  const test::Ran ran = test::run_martlet({"mcp", "--mart", gyms_mart(), "--tenant", "1"}, input);
  EXPECT_EQ(ran.status, 0) << ran.err;
  std::vector<std::string> codes;
  for (const Json& reply : replies_in(ran.out)) codes.push_back(reply["error"]["code"].text());
  EXPECT_THAT(codes, testing::ElementsAre("", "-32700", "-32700", "-32700", "-32600", ""));
}

TEST(Program, SaysOnStandardErrorWhyItCannotStart) {
  const test::Ran ran = test::run_martlet({"mcp", "--mart", gyms_mart(), "--role", "nobody"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, testing::HasSubstr("nobody"));
}

}  // namespace
}  // namespace martlet::mcp
