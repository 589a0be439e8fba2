// One POST at a time for each caller, over connections that are kept open and shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "llm/model.h"

namespace martlet::llm {

inline constexpr std::size_t max_reply_bytes = 16U << 20;  // once decompressed

// When to stop waiting. The time runs from its making.
class Deadline {
 public:
  Deadline(const Patience& patience, double own_seconds);
  [[nodiscard]] Status check() const;
  [[nodiscard]] double ms_left() const;
  [[nodiscard]] Status sleep(double milliseconds) const;

 private:
  double seconds_;
  double end_ms_;
  const std::atomic<bool>* cancel_;
};

struct Address {
  std::string origin;  // scheme://host:port, which is all that messages show
  std::string path;    // without a slash at its end
  std::string query;   // with its question mark
  bool is_loopback = false;

  static Result<Address> parse(const std::string& url);
};

struct HttpReply {
  enum class Fault : std::uint8_t { none, unreachable, broken_off, too_large, other };
  Fault fault = Fault::none;
  std::string cause;  // of a fault
  int status = 0;
  std::string body;
  std::optional<double> retry_after_ms;
  std::optional<bool> should_retry;  // the server's own word, in x-should-retry
};

// May be shared between threads. It follows no redirect, so the headers go to this address alone.
class HttpClient {
 public:
  HttpClient(Address address, std::vector<std::string> headers);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  // Fails only for the deadline.
  Result<HttpReply> post(const std::string& body, const Deadline& deadline);
  [[nodiscard]] const Address& address() const { return address_; }

 private:
  class Connection;
  std::unique_ptr<Connection> take();

  Address address_;
  std::vector<std::string> headers_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace martlet::llm
