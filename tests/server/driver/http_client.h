// An HTTP client on one loopback connection, which can also send what no proper client would. Failures throw.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace martlet::test {

struct Event {
  std::string name;
  Json data;
};

struct Reply {
  int status = 0;                              // 0 if the server closed the connection without one
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string body;

  [[nodiscard]] Json json() const;  // null if it is not JSON
  [[nodiscard]] std::vector<Event> events() const;
};

using HeaderList = std::map<std::string, std::string>;
// With a Host and a Content-Length, unless `headers` has them.
std::string request_text(std::string_view method, std::string_view target, std::string_view body = "",
                         HeaderList headers = {});
HeaderList bearer(const std::string& token);
HeaderList mcp_headers(const std::string& token);
std::string mcp_call(std::string_view tool, const Json& arguments);

class HttpClient {
 public:
  explicit HttpClient(int port);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  bool send(std::string_view bytes) const;  // false once the server has closed
  Reply receive(bool with_body = true);
  Reply exchange(std::string_view bytes);
  [[nodiscard]] bool has_reply(int wait_ms = 0) const;

 private:
  bool fill();
  std::string take_until(std::string_view ending);
  std::string take(std::size_t count);

  int socket_;
  std::string unread_;
};

}  // namespace martlet::test
