#include "server/http/connection.h"

#include <sys/socket.h>

#include <array>
#include <charconv>
#include <ctime>

#include "base/date.h"
#include "base/text.h"
#include "server/http/request_reader.h"

namespace martlet::server {
namespace {

std::string date_header() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 48> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "Date: %a, %d %b %Y %T GMT\r\n", gmtime_r(&now, &parts))};
}

// Without the blank line that ends it.
std::string head_of(int status, Headers headers, Headers common, bool keep_open) {
  headers.merge(common);
  std::string head = cat("HTTP/1.1 ", status, ' ', reason_phrase(status), "\r\n", date_header());
  for (const auto& [name, value] : headers) head += cat(name, ": ", one_line(value), "\r\n");
  if (!headers.contains("Cache-Control")) head += "Cache-Control: no-store\r\n";
  if (!keep_open) head += "Connection: close\r\n";
  return head;
}

std::string as_chunk(std::string_view bytes) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), bytes.size(), 16).ptr;
  return cat(std::string_view(digits.data(), end), "\r\n", bytes, "\r\n");
}

}  // namespace

Connection::Connection(Descriptor descriptor, const Hosting& hosting)
    : hosting_(hosting),
      socket_(std::move(descriptor), hosting.limits.client_seconds),
      waiting_since_(monotonic_ms()) {}

void Connection::serve() {
  const auto reader = RequestReader::over(socket_, hosting_.limits.body_bytes);
  const int wake = hosting_.drain_signal.number();
  if (!socket_.await_request(hosting_.limits.client_seconds, wake)) {
    if (socket_.timed_out()) turn_away({408, "no request arrived"});
    return;
  }
  do {
    const Served<Request> request = reader->next();
    if (!request) {
      turn_away(request.error());
      return socket_.linger();
    }
    request_ = &*request;
    const bool goes_on = answer(*request);
    request_ = nullptr;
    if (!goes_on) return;
  } while (socket_.await_request(keep_alive_seconds, wake));
}

void Connection::turn_away(const Problem& problem) {
  hosting_.on_unread(problem.status);
  send(to_response(problem), true, false);
}

void Connection::cut() {
  cancel();
  shutdown(descriptor(), SHUT_RDWR);
}

bool Connection::answer(const Request& request) {
  streaming_ = false;
  chunked_ = !request.is_http_1_0;
  waiting_since_ = 0;
  const Response response = hosting_.handler(request, *this);
  waiting_since_ = monotonic_ms();
  const bool keep_open =
      chunked_ && !gone_ && !hosting_.draining && !lower(request.header("connection")).contains("close");
  const bool had_gone = gone_;
  const bool streams = streaming_ || !response.event.empty();
  if (streams) write_event(response.event.empty() ? "error" : response.event, response.body);
  const bool was_sent = streams ? !broken_ : send(response, request.method != "HEAD", keep_open);
  if ((had_gone || !was_sent) && response.on_undelivered) response.on_undelivered();
  return was_sent && (!streams || (chunked_ && socket_.write(as_chunk("")))) && keep_open;
}

bool Connection::send(const Response& response, bool with_body, bool keep_open) {
  std::string bytes = head_of(response.status, response.headers, hosting_.origins.headers_for(request_), keep_open);
  if (response.status != 204 && response.status != 304) bytes += cat("Content-Length: ", response.body.size(), "\r\n");
  bytes += "\r\n";
  constexpr std::size_t worth_one_write = 1U << 16;
  if (with_body && response.body.size() > worth_one_write) return socket_.write(bytes) && socket_.write(response.body);
  if (with_body) bytes += response.body;
  return socket_.write(bytes);
}

void Connection::send_event(std::string_view name, const Json& data) { write_event(name, data.dump()); }

// JSON on one line holds no line break, so one `data` field carries it.
void Connection::write_event(std::string_view name, std::string_view data) {
  if (broken_) return;
  std::string bytes;
  if (!std::exchange(streaming_, true)) {
    Headers headers{{"Content-Type", "text/event-stream"}, {"X-Accel-Buffering", "no"}};
    if (chunked_) headers.emplace("Transfer-Encoding", "chunked");
    bytes = head_of(200, headers, hosting_.origins.headers_for(request_), chunked_) + "\r\n";
  }
  const std::string event = cat("event: ", name, "\ndata: ", data, "\n\n");
  broken_ = !socket_.write(bytes + (chunked_ ? as_chunk(event) : event));
  if (broken_) cancel();
}

}  // namespace martlet::server
