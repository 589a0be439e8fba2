// Requests and responses, apart from how they travel.
#pragma once

#include <atomic>
#include <expected>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace martlet::server {

using Headers = std::map<std::string, std::string>;

struct Request {
  std::string method;
  std::string path;                               // decoded
  std::map<std::string, std::string> parameters;  // of the query string
  Headers headers;                                // by lower-case name; repeated ones are joined with commas
  std::string body;
  bool is_http_1_0 = false;

  [[nodiscard]] std::string_view header(const std::string& name) const;  // empty if it is absent
  [[nodiscard]] bool accepts(std::string_view media_type) const;         // by name, and not by a wildcard
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
  std::string event;                     // if set, the body goes as the last event of a stream, under this name
  std::shared_ptr<void> held;            // until it has been sent
  std::function<void()> on_undelivered;  // the client had left, or did not take it all
};
Response json_response(const Json& json, int status = 200);
Response text_response(std::string text, std::string_view media_type);

// Why a request gets no result.
struct Problem {
  Problem(int status, std::string message, int retry_seconds = 0);
  Problem(const Error& error);  // implicit, so that TRY carries a Result's error into a Served

  int status;
  std::string code;
  std::string message;
  int retry_seconds;
};
template <class T>
using Served = std::expected<T, Problem>;
std::unexpected<Problem> refuse(int status, std::string message, int retry_seconds = 0);
Response to_response(const Problem& problem);

// The other end of one request.
class Client {
 public:
  virtual ~Client() = default;
  // Set once the client has left, or the server can wait no longer.
  [[nodiscard]] virtual const std::atomic<bool>& gone() const = 0;
  // The first begins a stream with status 200. The handler's Response then ends it, as an `error` event if it is one.
  virtual void send_event(std::string_view name, const Json& data) = 0;
};

// Is called from many threads at once.
using Handler = std::function<Response(const Request&, Client&)>;

}  // namespace martlet::server
