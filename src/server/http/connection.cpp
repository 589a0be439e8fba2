#include "server/http/connection.h"

#include <poll.h>

#include <array>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_future.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http.hpp>
#include <ctime>

#include "base/date.h"
#include "base/text.h"
#include "db/url.h"

namespace martlet::server {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t max_target_bytes = 8U << 10;
constexpr std::size_t piece_bytes = 8U << 10;
constexpr double linger_seconds = 2;
constexpr auto with_code = asio::as_tuple(asio::deferred);

std::string http_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 48> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts))};
}

Served<Request> request_in(const http::request<http::string_body>& head) {
  if (head.target().size() > max_target_bytes) return refuse(414, "the address is longer than 8 KB");
  const auto [path, query] = db::cut_at(db::cut_at(head.target(), '#').first, '?');
  Request request{
      .method = head.method_string(), .path = db::percent_decoded(path), .is_http_1_0 = head.version() == 10};
  for (const std::string& parameter : split(replace_all(query, "+", " "), '&')) {
    const auto [name, value] = db::cut_at(parameter, '=');
    if (!name.empty()) request.parameters[db::percent_decoded(name)] = db::percent_decoded(value);
  }
  for (const auto& field : head) {
    const auto [place, is_new] = request.headers.emplace(lower(field.name_string()), field.value());
    if (!is_new) place->second += cat(", ", std::string_view(field.value()));
  }
  const std::string_view encoding = request.header("content-encoding");
  if (!encoding.empty() && !iequals(encoding, "identity")) return refuse(415, "the body must not be compressed");
  if (request.headers.contains("transfer-encoding") && !iequals(request.header("transfer-encoding"), "chunked"))
    return refuse(400, "a body must come with a Content-Length, or else in chunks");
  if (request.header("content-length").contains(',')) return refuse(400, "the Content-Length is not a number");
  return request;
}

// The parser has one error for a length that is no number and for one that overflows, and stops before that header.
std::unexpected<Problem> unreadable_length(std::string_view unread, std::size_t most_bytes) {
  const std::string head = lower(unread.substr(0, unread.find("\r\n\r\n")));
  if (head.contains("transfer-encoding:"))
    return refuse(400, "a body must come with a Content-Length, or else in chunks");
  const std::string_view rest = std::string_view(head).substr(std::min(head.find("content-length:"), head.size()));
  const std::string_view length = trim(db::cut_at(db::cut_at(rest, '\r').first, ':').second);
  if (length.empty() || !std::ranges::all_of(length, is_digit))
    return refuse(400, "the Content-Length is not a number");
  return refuse(413, cat("the body is larger than ", most_bytes >> 10, " KB"));
}

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, const Listening& listening, HandlerThreads& threads)
    : listening_(listening),
      threads_(threads),
      socket_(std::move(socket)),
      deadline_(socket_.get_executor()),
      unread_(2 * max_head_bytes),
      waiting_since_(monotonic_ms()) {
  boost::system::error_code ignored;
  std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
}

void Connection::allow(double seconds) {
  timed_out_ = false;
  wait_ = std::make_shared<int>();
  deadline_.expires_after(
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::duration<double>(seconds)));
  deadline_.async_wait([this, wait = std::weak_ptr(wait_)](boost::system::error_code code) {
    if (code || wait.expired()) return;
    timed_out_ = true;
    std::ignore = socket_.cancel(code);
  });
}

Task<> Connection::serve() {
  if (!co_await await_request(listening_.limits.client_seconds)) {
    if (timed_out_) co_await turn_away({408, "no request arrived"});
    co_return;
  }
  do {
    const Served<Request> request = co_await read_request();
    if (!request) co_return co_await turn_away(request.error());
    request_ = &*request;
    const bool goes_on = co_await answer(*request);
    request_ = nullptr;
    if (!goes_on) co_return;
  } while (co_await await_request(keep_alive_seconds));
}

// Waits for a first byte.
Task<bool> Connection::await_request(double seconds) {
  if (unread_.size() > 0) co_return true;
  boost::system::error_code ignored;
  if (draining_ && socket_.available(ignored) == 0) co_return false;
  allow(seconds);
  idle_ = true;
  const auto [code, count] = co_await socket_.async_read_some(unread_.prepare(piece_bytes), with_code);
  idle_ = false;
  unread_.commit(count);
  co_return count > 0;
}

// The time is for the whole request, so that a client cannot trickle it.
Task<Served<Request>> Connection::read_request() {
  http::request_parser<http::string_body> parser;
  parser.header_limit(max_head_bytes);
  parser.body_limit(listening_.limits.body_bytes);
  allow(listening_.limits.client_seconds);
  boost::system::error_code code;
  Served<Request> request;
  for (bool has_head = false; request && !code && !timed_out_ && !parser.is_done();) {
    code = std::get<0>(co_await http::async_read_some(socket_, unread_, parser, with_code));
    if (!parser.is_header_done() || std::exchange(has_head, true)) continue;
    request = request_in(parser.get());
    if (request && !code && iequals(request->header("expect"), "100-continue"))
      co_await write("HTTP/1.1 100 Continue\r\n\r\n");
  }
  if (!request) co_return request;
  if (code == http::error::body_limit)
    co_return refuse(413, cat("the body is larger than ", listening_.limits.body_bytes >> 10, " KB"));
  if (code == http::error::header_limit)
    co_return refuse(431, cat("the headers are larger than ", max_head_bytes >> 10, " KB"));
  if (code == http::error::bad_content_length || code == http::error::bad_transfer_encoding)
    co_return unreadable_length(boost::beast::buffers_to_string(unread_.data()), listening_.limits.body_bytes);
  if (!parser.is_done() && timed_out_) co_return refuse(408, "the request took too long to arrive");
  if (code) co_return refuse(400, "this is not a whole, well-formed HTTP/1.1 request");
  request->body = std::move(parser.get().body());
  co_return request;
}

// Closing with input unread would reset the connection, and the client could lose the response that says why.
Task<> Connection::turn_away(Problem problem) {
  listening_.on_unread(problem.status);
  Response response = to_response(problem);
  co_await send(response, true, false);
  boost::system::error_code code;
  std::ignore = socket_.shutdown(asio::socket_base::shutdown_send, code);
  allow(linger_seconds);
  for (unread_.clear(); !code && !timed_out_;)
    code = std::get<0>(co_await socket_.async_read_some(unread_.prepare(piece_bytes), with_code));
}

void Connection::drain() {
  draining_ = true;
  boost::system::error_code ignored;
  if (idle_ && socket_.available(ignored) == 0) std::ignore = socket_.cancel(ignored);
}

void Connection::cancel_if_client_left() {
  pollfd event{socket_.native_handle(), POLLRDHUP};
  if (waiting_since_ == 0 && poll(&event, 1, 0) > 0) cancel();
}

void Connection::cut() {
  cancel();
  boost::system::error_code ignored;
  std::ignore = socket_.shutdown(asio::socket_base::shutdown_both, ignored);
}

Task<Response> Connection::handle(const Request& request) {
  wait_.reset();
  std::optional<Response> response;
  asio::steady_timer done(socket_.get_executor(), asio::steady_timer::time_point::max());
  const auto work = [&] {
    try {
      response = listening_.handler(request, *this);
    } catch (const std::exception&) {
      listening_.on_unread(500);
    }
  };
  if (!threads_.start(work, [&done] { asio::post(done.get_executor(), [&done] { done.cancel(); }); }))
    co_return to_response({503, "the server has as many requests as it can take", 1});
  co_await done.async_wait(with_code);
  co_return response ? *std::move(response) : to_response({500, "the server failed"});
}

Task<bool> Connection::answer(const Request& request) {
  streaming_ = false;
  waiting_since_ = 0;
  Response response = co_await handle(request);
  waiting_since_ = monotonic_ms();
  const bool keep_open =
      !request.is_http_1_0 && !gone_ && !draining_ && !lower(request.header("connection")).contains("close");
  const bool had_gone = gone_;
  const bool streams = streaming_ || !response.event.empty();
  if (had_gone && response.on_undelivered) {
    broken_ = true;  // a client that closed only its sending side would still read what is counted as undelivered
  } else if (streams) {
    co_await write_event(response.event.empty() ? "error" : response.event, std::move(response.body));
  } else {
    broken_ = !co_await send(response, request.method != "HEAD", keep_open);
  }
  // It writes to the store, which may be slow.
  if (broken_ && response.on_undelivered && !threads_.start(response.on_undelivered, [] {})) response.on_undelivered();
  if (streams && !broken_ && !request.is_http_1_0)
    broken_ = !co_await write(boost::beast::buffers_to_string(http::make_chunk_last()));
  co_return !broken_ && keep_open;
}

std::string Connection::head_of(const Response& response, bool keep_open) const {
  http::response<http::empty_body> head(http::int_to_status(response.status), 11);
  head.set(http::field::date, http_date());
  head.set(http::field::cache_control, "no-store");
  const Headers cors = request_ != nullptr ? listening_.origins.cors_headers(*request_) : Headers();
  for (const Headers* headers : {&listening_.origins.security_headers(), &cors, &response.headers}) {
    for (const auto& [name, value] : *headers) head.set(name, one_line(value));
  }
  head.keep_alive(keep_open);
  return boost::beast::buffers_to_string(http::fields::writer(head, 11, response.status).get());
}

Task<bool> Connection::send(Response& response, bool with_body, bool keep_open) {
  if (response.status != 204 && response.status != 304) response.headers["Content-Length"] = cat(response.body.size());
  std::string bytes = head_of(response, keep_open);
  constexpr std::size_t worth_one_write = 1U << 16;
  const bool apart = with_body && response.body.size() > worth_one_write;
  if (with_body && !apart) bytes += response.body;
  if (!co_await write(bytes)) co_return false;
  if (!apart) co_return true;
  co_return co_await write(response.body);
}

// False if the client has left, or takes nothing for all its time.
Task<bool> Connection::write(std::string_view bytes) {
  while (!bytes.empty()) {
    allow(listening_.limits.client_seconds);
    const auto [code, count] = co_await socket_.async_write_some(asio::buffer(bytes), with_code);
    if (code) co_return false;
    bytes.remove_prefix(count);
  }
  co_return true;
}

void Connection::send_event(std::string_view name, const Json& data) {
  asio::co_spawn(socket_.get_executor(), write_event(std::string(name), data.dump()), asio::use_future).get();
}

// JSON on one line holds no line break, so one `data` field carries it.
Task<> Connection::write_event(std::string name, std::string data) {
  if (broken_) co_return;
  const bool chunked = !request_->is_http_1_0;
  std::string bytes;
  if (!std::exchange(streaming_, true)) {
    Response head{.headers = {{"Content-Type", "text/event-stream"}, {"X-Accel-Buffering", "no"}}};
    if (chunked) head.headers.emplace("Transfer-Encoding", "chunked");
    bytes = head_of(head, chunked);
  }
  const std::string event = cat("event: ", name, "\ndata: ", data, "\n\n");
  bytes += chunked ? boost::beast::buffers_to_string(http::make_chunk(asio::buffer(event))) : event;
  broken_ = !co_await write(bytes);
  if (broken_) cancel();
}

}  // namespace martlet::server
