#include "cafes.h"

#include <chrono>
#include <thread>

#include "description.h"
#include "support/examples.h"
#include "support/paths.h"

namespace martlet {

void PrintTo(const Json& json, std::ostream* out) { *out << json.dump(); }

}  // namespace martlet

namespace martlet::test {
namespace {

Json json_of_success(const Reply& reply) {
  EXPECT_EQ(reply.status, 200) << reply.body;
  return reply.json();
}

}  // namespace

Reply User::send(std::string_view method, std::string_view target, const Json& body, HeaderList headers) const {
  headers.merge(bearer(token));
  Reply reply = HttpClient(port).exchange(request_text(method, target, body.is_null() ? "" : body.dump(), headers));
  expect_as_described(method, target, reply);
  return reply;
}

Json User::get(std::string_view target) const { return json_of_success(send("GET", target)); }
Json User::post(std::string_view target, const Json& body) const { return json_of_success(send("POST", target, body)); }
Json User::ask(const std::string& question) const { return post("/v1/ask", Json::object({{"question", question}})); }
Json User::query(const std::string& sql) const { return json_of_success(try_query(sql)); }
Reply User::try_query(const std::string& sql) const { return send("POST", "/v1/query", Json::object({{"sql", sql}})); }

Json User::mcp(std::string_view tool, const Json& arguments) const {
  return send("POST", "/mcp", must(Json::parse(mcp_call(tool, arguments))), mcp_headers(token)).json();
}

std::unique_ptr<HttpClient> User::begin(const std::string& sql) const {
  auto client = std::make_unique<HttpClient>(port);
  client->send(request_text("POST", "/v1/query", Json::object({{"sql", sql}}).dump(), bearer(token)));
  return client;
}

void wait_until(const std::function<bool()>& holds) {
  for (const double deadline = monotonic_ms() + 30'000; !holds();) {
    if (monotonic_ms() > deadline) throw std::runtime_error("what was waited for did not happen");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

// The mart's time limit outlasts every wait here, so a test that sees an endless query end has seen it cancelled.
Cafes::Cafes()
    : mart_text_(must(read_file(example_mart("cafes")))),
      store_(must(store::Store::open(scratch_.path("martlet.store")))) {
  const std::string folder = folder_of(example_mart("cafes"));
  mart_text_ = replace_all(mart_text_, "\nsource: ", cat("\nsource: ", folder, '/'));
  mart_text_ = replace_all(mart_text_, "\ndocuments: policies", cat("\ndocuments: ", folder, "/policies"));
  write_mart(mart_text_);
}

std::string Cafes::token_for(const store::Identity& identity) {
  return must(store_->add_token(identity, std::nullopt));
}

std::vector<std::string> Cafes::arguments(const std::vector<std::string>& flags) const {
  std::vector<std::string> words{binary_path("bin/martlet"), "serve", "--mart", scratch_.path("mart.yaml")};
  words.append_range(flags);
  return words;
}

void Cafes::start(const std::vector<std::string>& flags) { server_.emplace(arguments(flags)); }
void Cafes::write_mart(const std::string& text) { scratch_.write("mart.yaml", text); }

User Cafes::owner_of(const std::string& tenant) { return as(token_for({"owner-" + tenant, {.tenant = tenant}})); }

double Cafes::metric(const std::string& name) const {
  for (const std::string& line : split(raw(request_text("GET", "/metrics")).body, '\n')) {
    if (line.starts_with(name + ' ')) return std::stod(line.substr(name.size()));
  }
  return 0;
}

void Cafes::wait_for_load(int running, int waiting) const {
  wait_until([&] { return metric("martlet_running") == running && metric("martlet_waiting") == waiting; });
}

std::vector<store::Entry> Cafes::log() { return must(store_->entries({.most = 1'000'000})); }

}  // namespace martlet::test
