// The cafes example behind the real program, with a store and a mart file of its own.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <memory>
#include <optional>

#include "base/text.h"
#include "driver/http_client.h"
#include "driver/server_process.h"
#include "store/store.h"
#include "support/helpers.h"

namespace martlet::test {

inline constexpr const char* count_sql = "SELECT count(*) FROM restaurants";
// It takes one thread, and runs until it is stopped.
inline constexpr const char* endless_sql =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i % 2 FROM n) SELECT max(i) FROM n";

// Someone who uses the API. Each reply is held against the OpenAPI description.
struct User {
  int port = 0;
  std::string token;

  Reply send(std::string_view method, std::string_view target, const Json& body = {}, HeaderList headers = {}) const;
  [[nodiscard]] Json get(std::string_view target) const;  // these four expect a 200
  Json post(std::string_view target, const Json& body) const;
  Json ask(const std::string& question) const;
  Json query(const std::string& sql) const;
  [[nodiscard]] Reply try_query(const std::string& sql = count_sql) const;
  [[nodiscard]] Json mcp(std::string_view tool, const Json& arguments) const;     // the JSON-RPC response
  [[nodiscard]] std::unique_ptr<HttpClient> begin(const std::string& sql) const;  // sends a query, and does not wait
};

void wait_until(const std::function<bool()>& holds);  // throws after half a minute

class Cafes : public testing::Test {
 protected:
  Cafes();

  std::string token_for(const store::Identity& identity);
  [[nodiscard]] std::vector<std::string> arguments(const std::vector<std::string>& flags) const;
  void start(const std::vector<std::string>& flags = {});
  void write_mart(const std::string& text);

  [[nodiscard]] User as(std::string token = "") const { return {server_->port(), std::move(token)}; }
  User owner_of(const std::string& tenant);  // with a new token
  [[nodiscard]] Reply raw(std::string_view bytes) const { return HttpClient(server_->port()).exchange(bytes); }
  [[nodiscard]] double metric(const std::string& name) const;
  void wait_for_load(int running, int waiting) const;
  std::vector<store::Entry> log();

  Scratch scratch_;
  std::string mart_text_;
  std::shared_ptr<store::Store> store_;
  std::optional<ServerProcess> server_;
};

}  // namespace martlet::test

namespace martlet {
void PrintTo(const Json& json, std::ostream* out);
}
