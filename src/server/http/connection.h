// One client's requests, answered in turn.
#pragma once

#include <atomic>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <optional>
#include <string_view>

#include "server/http/handler_threads.h"
#include "server/http/listener.h"

namespace martlet::server {

namespace asio = boost::asio;
template <class T = void>
using Task = asio::awaitable<T>;

// Client's members are for the handler's thread, and the rest for the thread that reads and writes.
class Connection final : public Client {
 public:
  Connection(asio::ip::tcp::socket socket, const Listening& listening, HandlerThreads& threads);

  Task<> serve();
  Task<> turn_away(Problem problem);

  // Since when the next move has been the client's; 0 while a request is being worked on.
  [[nodiscard]] double waiting_since() const { return waiting_since_; }
  void drain();  // it ends after the request that it has begun, if any
  void cancel_if_client_left();
  void cancel() { gone_ = true; }
  void cut();  // cancels, and ends any wait on the client

  [[nodiscard]] const std::atomic<bool>& gone() const override { return gone_; }
  void send_event(std::string_view name, const Json& data) override;

 private:
  // The wait on the client that follows is cancelled after this long.
  void allow(double seconds);
  Task<bool> await_request(double seconds);
  Task<Served<Request>> read_request();
  Task<Response> handle(const Request& request);
  Task<bool> answer(const Request& request);  // whether the connection can take another
  Task<bool> send(Response& response, bool with_body, bool keep_open);
  Task<> write_event(std::string name, std::string data);
  Task<bool> write(std::string_view bytes);
  [[nodiscard]] std::string head_of(const Response& response, bool keep_open) const;

  const Listening& listening_;
  HandlerThreads& threads_;
  asio::ip::tcp::socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer unread_;
  const Request* request_ = nullptr;  // while one is being answered
  std::shared_ptr<int> wait_;         // of the current wait, so that a timer which fires late cancels no other
  double waiting_since_;
  std::atomic<bool> gone_ = false;
  bool idle_ = false;
  bool draining_ = false;
  bool timed_out_ = false;
  bool streaming_ = false;
  bool broken_ = false;
};

}  // namespace martlet::server
