// Requests that are malformed, too large, too slow or too many.
#include <algorithm>

#include "cafes.h"
#include "description.h"
#include "server/admission.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;
using Clients = std::vector<std::unique_ptr<HttpClient>>;

std::string post(const std::string& body, const HeaderList& headers = {}) {
  return request_text("POST", "/v1/query", body, headers);
}

std::string chunked(const std::string& chunks) { return post(chunks, {{"Transfer-Encoding", "chunked"}}); }

using Limits = Cafes;

TEST_F(Limits, EachBadRequestGetsItsStatusAndItsCause) {
  start({"--tenant", "3", "--max-body-kb", "4"});
  const std::string good = R"({"sql": "SELECT 1"})";
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {post(good + std::string(4096 - good.size(), ' ')), 200, "[[1]]"},
      {post(good + std::string(4097 - good.size(), ' ')), 413, "4 KB"},
      {post(std::string(4'000'000, ' ')), 413, "4 KB"},
      {post("", {{"Content-Length", "99999999999999999999"}}), 413, "4 KB"},
      {post("", {{"Content-Length", "5000"}, {"Expect", "100-continue"}}), 413, "4 KB"},
      {chunked(cat("3\r\n", good.substr(0, 3), "\r\n10\r\n", good.substr(3), "\r\n0\r\n\r\n")), 200, "[[1]]"},
      {chunked("ffffff\r\n" + std::string(5000, ' ')), 413, "4 KB"},
      {chunked("zz\r\n"), 400, "well-formed"},
      {post(good, {{"Transfer-Encoding", "chunked"}, {"Content-Length", "0"}}), 400, "Content-Length"},
      {post(good, {{"Transfer-Encoding", "gzip"}}), 400, "chunks"},
      {post(good, {{"Content-Length", "-1"}}), 400, "not a number"},
      {post(good, {{"Content-Encoding", "gzip"}}), 415, "compressed"},
      {post(good, {{"Content-Type", "application/x-www-form-urlencoded"}, {"Range", "bytes=0-1"}}), 200, "[[1]]"},
      {post(good, {{"Cookie", std::string(40'000, 'a')}}), 431, "32 KB"},
      {request_text("GET", "/" + std::string(9000, 'a')), 414, "8 KB"},
      {"hello\r\n\r\n", 400, "well-formed"},
      {post("\xEF\xBB\xBF" + good), 200, "[[1]]"},
      {post("{\"sql\": " + std::string(2000, '[') + std::string(2000, ']') + "}"), 400, "deep"},
      {post("{\"sql\": \"\xFF\"}"), 400, "cannot read the body"},
      {post("SELECT 1"), 400, "cannot read the body"},
      {post("[]"), 400, "JSON object"},
      {post(""), 400, "no \\\"sql\\\""},
      {post(R"({"sql": 1})"), 400, "must be a string"},
      {post(R"({"sql": "SELECT 1", "strikt": true})"), 400, "did you mean \\\"strict\\\""},
      {request_text("GET", "/v1/query"), 405, "takes POST"},
      {request_text("POST", "/v2/query"), 404, "no such route"},
      {request_text("GET", "/../mart.yaml"), 404, "no such"},
      {request_text("GET", "/%2e%2e%2fmart.yaml"), 404, "no such"}};
  for (const auto& [request, status, text] : cases) {
    SCOPED_TRACE(request.substr(0, 200));
    const Reply reply = raw(request);
    EXPECT_EQ(reply.status, status);
    EXPECT_THAT(reply.body, HasSubstr(text));
    expect_as_described("POST", "/v1/query", reply);
  }
  EXPECT_EQ(raw(request_text("PUT", "/v1/evals/a/run")).headers["allow"], "POST, GET, DELETE");
}

TEST_F(Limits, OneConnectionCarriesManyRequestsInOrder) {
  start({"--tenant", "3"});
  HttpClient client(server_->port());
  client.send(post(R"({"sql": "SELECT 1"})") + post("not JSON") + request_text("POST", "/v1/query") +
              request_text("HEAD", "/") + post("", {{"Content-Length", "19"}, {"Expect", "100-continue"}}));
  EXPECT_EQ(client.receive().json()["rows"].dump(), "[[1]]");
  EXPECT_EQ(client.receive().status, 400);
  EXPECT_EQ(client.receive().status, 400);
  EXPECT_EQ(client.receive(false).status, 200);
  EXPECT_EQ(client.receive().status, 100);
  EXPECT_EQ(client.exchange(R"({"sql": "SELECT 2"})").json()["rows"].dump(), "[[2]]");
  EXPECT_EQ(client.exchange("GET /health HTTP/1.0\r\nHost: localhost\r\n\r\n").headers["connection"], "close");
  EXPECT_EQ(client.receive().status, 0);
}

TEST_F(Limits, ASlowClientGetsA408HoweverItTrickles) {
  start({"--client-seconds", "0.3"});
  Clients stalled;
  for (const std::string& part : {std::string(), std::string("POS"), post("", {{"Content-Length", "9"}}) + "{"}) {
    stalled.push_back(std::make_unique<HttpClient>(server_->port()));
    stalled.back()->send(part);
  }
  HttpClient trickling(server_->port());
  trickling.send("GET / HTTP/1.1\r\nCookie: ");
  for (int sent = 0; sent < 1000 && !trickling.has_reply(20); ++sent) trickling.send("a");
  ASSERT_TRUE(trickling.has_reply());
  EXPECT_EQ(trickling.receive().json()["code"], "too_slow");
  for (const auto& client : stalled) EXPECT_EQ(client->receive().status, 408);
}

TEST_F(Limits, IdleAndSlowClientsShutNoOneOut) {
  start({"--tenant", "3", "--max-connections", "20", "--client-seconds", "600"});
  const auto working = as().begin(endless_sql);
  wait_for_load(1, 0);
  Clients idle;
  for (int i = 0; i < 100; ++i) {
    idle.push_back(std::make_unique<HttpClient>(server_->port()));
    if (i % 3 == 1) idle.back()->send("GET / HTT");
    if (i % 3 == 2) idle.back()->exchange(request_text("GET", "/health"));
  }
  EXPECT_EQ(as().query(count_sql)["rows"].dump(), "[[1]]");
  EXPECT_EQ(idle.front()->receive().status, 0);
  EXPECT_FALSE(idle.back()->has_reply());
  EXPECT_FALSE(working->has_reply());
  EXPECT_LE(metric("martlet_connections"), 20);
}

TEST_F(Limits, ACallerPastItsRateIsToldHowLongToWait) {
  start({"--rate", "2"});
  const User eager = owner_of("3");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(eager.send("GET", "/v1/me").status, 200);
  const Reply reply = eager.try_query();
  EXPECT_EQ(reply.status, 429);
  EXPECT_THAT(std::stoi(reply.headers.at("retry-after")), testing::AllOf(testing::Ge(1), testing::Le(30)));
  EXPECT_EQ(owner_of("4").try_query().status, 200);
}

TEST(RateLimit, FillsSteadilyUpToAMinutesWorth) {
  server::RateLimit limit(7);
  const auto taken_at = [&](double seconds) {
    int count = 0;
    while (limit.count("ann", 1e9 + (seconds * 1000))) ++count;
    return count;
  };
  EXPECT_EQ(taken_at(0), 7);
  EXPECT_EQ(limit.count("ann", 1e9).error().retry_seconds, 9);
  EXPECT_EQ(taken_at(8), 0);
  EXPECT_EQ(taken_at(9), 1);
  EXPECT_EQ(taken_at(3600), 7);
}

TEST_F(Limits, OneCallersSlowQueriesHoldUpNoOneAndEndWhenItLeaves) {
  start({"--workers", "4", "--queue", "4"});
  const User hog = owner_of("3"), other = owner_of("4");
  Clients slow;
  slow.push_back(hog.begin(endless_sql));
  wait_for_load(1, 0);
  EXPECT_EQ(hog.query(count_sql)["rows"].dump(), "[[1]]");
  for (int i = 0; i < 3; ++i) slow.push_back(hog.begin(endless_sql));
  wait_for_load(2, 2);
  const Reply full = hog.try_query();
  EXPECT_EQ(full.status, 503);
  EXPECT_EQ(full.json()["code"], "busy");
  EXPECT_EQ(full.headers.at("retry-after"), "1");
  EXPECT_EQ(other.query(count_sql)["rows"].dump(), "[[1]]");
  EXPECT_EQ(as().get("/v1/ready")["status"], "ready");
  EXPECT_TRUE(std::ranges::none_of(slow, [](const auto& client) { return client->has_reply(); }));

  slow.clear();
  wait_for_load(0, 0);
  EXPECT_THAT(log().back().message, HasSubstr("cancelled"));
  EXPECT_EQ(hog.try_query().status, 200);
}

TEST_F(Limits, AWaitForATurnEndsInOneOrInA503) {
  start({"--tenant", "3", "--workers", "1", "--queue-seconds", "0.05"});
  auto slow = as().begin(endless_sql);
  wait_for_load(1, 0);
  EXPECT_THAT(as().try_query().body, HasSubstr("got no turn"));

  start({"--tenant", "3", "--workers", "1"});
  slow = as().begin(endless_sql);
  wait_for_load(1, 0);
  const auto quick = as().begin(count_sql);
  wait_for_load(1, 1);
  slow.reset();
  EXPECT_EQ(quick->receive().json()["rows"].dump(), "[[1]]");
}

}  // namespace
}  // namespace martlet::test
