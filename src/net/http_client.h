// The one HTTP client: for models, Trino, engines under evaluation and identity providers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::net {

struct Address {
  std::string origin;  // scheme://host:port, which is all that messages show
  std::string path;    // without a slash at its end
  std::string query;   // with its question mark
  bool is_loopback = false;
  bool has_credentials = false;

  static std::optional<Address> parse(std::string_view url);  // nothing unless it is an http or https URL
  [[nodiscard]] std::string url() const { return origin + path + query; }
};

struct Request {
  std::string_view method = "GET";
  std::string url;
  std::vector<std::string> headers;
  std::string body;
  std::size_t max_reply_bytes = 16U << 20;  // once decompressed
  long silence_seconds = 0;                 // unless 0, a server that sends nothing for this long has broken off
  std::string user;                         // with the password, for basic authentication
  std::string password;
  std::string ca_file;  // in place of the system's authorities
};

struct Reply {
  enum class Fault : std::uint8_t { none, unreachable, broken_off, too_large, other };
  Fault fault = Fault::none;
  std::string cause;  // of a fault
  int status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // by names in lower case
  std::string body;

  [[nodiscard]] std::string header(std::string_view name) const;  // empty if it has none
  [[nodiscard]] std::optional<double> retry_after_ms() const;
};

// Is asked every few milliseconds while something waits. Its failure ends the wait.
using KeepWaiting = std::function<Status()>;
Status pause(double milliseconds, const KeepWaiting& keep_waiting);

// May be shared between threads. It keeps connections open, with their cookies. It follows no redirect, so headers go
// to the request's own address alone, and it reaches this machine without a proxy.
class HttpClient {
 public:
  HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  // Fails only where `keep_waiting` does.
  Result<Reply> send(const Request& request, const KeepWaiting& keep_waiting);

 private:
  class Connection;
  std::unique_ptr<Connection> take();

  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace martlet::net
