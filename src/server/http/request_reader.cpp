// cpp-httplib parses, and does nothing else. Its own loop gives each connection one of a few threads, and times each
// read rather than the request, so that a handful of idle or trickling clients would hold them all.
#include "server/http/request_reader.h"

#define CPPHTTPLIB_HEADER_MAX_LENGTH 32768  // a JWT can pass the usual 8 KB
#include <httplib.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "server/limits.h"

namespace martlet::server {
namespace {

// Gives the library no more than an allowance of the socket's bytes, and drops the response that it writes.
class Feed final : public httplib::Stream {
 public:
  explicit Feed(Socket& socket) : socket_(socket) {}

  void allow(std::size_t bytes) {
    allowance_ = bytes;
    overran_ = false;
  }
  [[nodiscard]] bool overran() const { return overran_; }

  ssize_t read(char* bytes, std::size_t size) override {
    overran_ = allowance_ == 0;
    const std::size_t count = overran_ ? 0 : socket_.read(bytes, std::min(size, allowance_));
    allowance_ -= count;
    return count == 0 ? -1 : static_cast<ssize_t>(count);
  }
  ssize_t write(const char* /*bytes*/, std::size_t size) override { return static_cast<ssize_t>(size); }

  [[nodiscard]] bool is_readable() const override { return false; }
  [[nodiscard]] bool wait_readable() const override { return true; }
  [[nodiscard]] bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return INVALID_SOCKET; }
  [[nodiscard]] time_t duration() const override { return 0; }

 private:
  Socket& socket_;
  std::size_t allowance_ = 0;
  bool overran_ = false;
};

Request head_of(const httplib::Request& parsed) {
  Request request{.method = parsed.method, .path = parsed.path, .is_http_1_0 = parsed.version == "HTTP/1.0"};
  for (const auto& [name, value] : parsed.params) request.parameters[name] = value;
  for (const auto& [name, value] : parsed.headers) {
    const auto [place, is_new] = request.headers.emplace(lower(name), value);
    if (!is_new) place->second += ", " + value;
  }
  return request;
}

class Reader final : public RequestReader, httplib::Server {
 public:
  Reader(Socket& socket, std::size_t max_body_bytes) : socket_(socket), feed_(socket), max_body_bytes_(max_body_bytes) {
    set_payload_max_length(SIZE_MAX);
    Post("/:any", [this](const httplib::Request&, httplib::Response&, const httplib::ContentReader& read) {
      whole_ = !problem_ && read([this](const char* bytes, std::size_t size) { return take(bytes, size); });
      feed_.allow(0);  // or the library would wait for the rest of a body that was refused
    });
    set_error_handler([this](const httplib::Request&, httplib::Response& response) {
      if (response.status == httplib::UriTooLong_414) problem_ = Problem(414, "the address is longer than 8 KB");
    });
  }

  Served<Request> next() override {
    request_ = {};
    whole_ = false;
    feed_.allow(max_head_bytes);
    bool closed = false;
    process_request(feed_, "", 0, "", 0, false, closed, [this](httplib::Request& parsed) { begin_body(parsed); });
    if (whole_) return std::move(request_);
    if (problem_) return std::unexpected(*problem_);
    if (socket_.timed_out()) return refuse(408, "the request took too long to arrive");
    if (feed_.overran() && request_.method.empty()) {
      return refuse(431, cat("the headers are larger than ", max_head_bytes >> 10, " KB"));
    }
    return refuse(400, "this is not a whole, well-formed HTTP/1.1 request");
  }

 private:
  // Takes the head, and leaves the library a bare POST, so that it reads a body and acts on no header of its own
  // accord.
  void begin_body(httplib::Request& parsed) {
    request_ = head_of(parsed);
    const auto framing = framing_of(request_);
    if (!framing) problem_ = framing.error();
    parsed.method = "POST";
    parsed.path = "/body";
    parsed.ranges.clear();
    parsed.headers = framing.value_or(httplib::Headers{{"Content-Length", "0"}});
    feed_.allow(8 * max_body_bytes_ + max_head_bytes);  // a chunk of one byte takes six
    if (framing && iequals(request_.header("expect"), "100-continue")) socket_.write("HTTP/1.1 100 Continue\r\n\r\n");
  }

  [[nodiscard]] Served<httplib::Headers> framing_of(const Request& request) const {
    const std::string_view length = request.header("content-length");
    const std::string_view encoding = request.header("content-encoding");
    if (!encoding.empty() && !iequals(encoding, "identity")) return refuse(415, "the body must not be compressed");
    if (request.headers.contains("transfer-encoding")) {
      if (!iequals(request.header("transfer-encoding"), "chunked") || request.headers.contains("content-length")) {
        return refuse(400, "a body must come with a Content-Length, or else in chunks");
      }
      return httplib::Headers{{"Transfer-Encoding", "chunked"}};
    }
    if (!std::ranges::all_of(length, is_digit)) return refuse(400, "the Content-Length is not a number");
    const auto size = length.empty() ? 0 : parse_integer(length).value_or(INT64_MAX);
    if (std::cmp_greater(size, max_body_bytes_)) return std::unexpected(too_large());
    return httplib::Headers{{"Content-Length", cat(size)}};
  }

  bool take(const char* bytes, std::size_t size) {
    if (request_.body.size() + size > max_body_bytes_) {
      problem_ = too_large();
      return false;
    }
    request_.body.append(bytes, size);
    return true;
  }

  [[nodiscard]] Problem too_large() const {
    return {413, cat("the body is larger than ", max_body_bytes_ >> 10, " KB")};
  }

  Socket& socket_;
  Feed feed_;
  std::size_t max_body_bytes_;
  Request request_;
  bool whole_ = false;
  std::optional<Problem> problem_;
};

}  // namespace

std::unique_ptr<RequestReader> RequestReader::over(Socket& socket, std::size_t max_body_bytes) {
  return std::make_unique<Reader>(socket, max_body_bytes);
}

std::string_view reason_phrase(int status) { return httplib::status_message(status); }

}  // namespace martlet::server
