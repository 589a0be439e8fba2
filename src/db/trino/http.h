// HTTP as Trino's protocol asks for it: kept-alive connections, credentials, and retries.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "db/limits.h"
#include "db/trino/address.h"

namespace martlet::db {

struct HttpRequest {
  enum class Method : std::uint8_t { get, post, remove };
  Method method = Method::get;
  std::string url;
  std::vector<std::string> headers;
  std::string body;
  std::size_t max_reply_bytes = 512U << 20;
};

// For one thread at a time.
class TrinoHttp {
 public:
  explicit TrinoHttp(TrinoAddress address);
  TrinoHttp(const TrinoHttp&) = delete;
  TrinoHttp& operator=(const TrinoHttp&) = delete;
  ~TrinoHttp();

  // The body of a successful response. Credentials go to the address's own origin, and nowhere else.
  Result<std::string> send(const HttpRequest& request, const Watch& watch);
  [[nodiscard]] std::string response_header(const char* name) const;  // of the last response; empty if it had none
  [[nodiscard]] const TrinoAddress& address() const { return address_; }

 private:
  struct Attempt;
  Result<Attempt> attempt(const HttpRequest& request, const Watch& watch);
  void configure(const HttpRequest& request, std::vector<std::string>& headers);
  [[nodiscard]] std::unexpected<Error> failure(const Attempt& last, const HttpRequest& request) const;

  TrinoAddress address_;
  void* transfer_ = nullptr;  // libcurl's easy and multi handles
  void* driver_ = nullptr;
};

}  // namespace martlet::db
