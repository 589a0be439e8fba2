// One client's requests, answered in turn.
#pragma once

#include <atomic>
#include <string_view>

#include "server/http/message.h"
#include "server/http/origins.h"
#include "server/http/socket.h"
#include "server/limits.h"

namespace martlet::server {

// What the connections of a listener share.
struct Hosting {
  Limits limits;
  Origins origins;
  Handler handler;
  std::function<void(int status)> on_unread;  // a request was refused before it could be read
  std::atomic<bool> draining = false;
  Descriptor drain_signal;  // can be read once `draining` is set
};

// `serve` is for its own thread, and the rest for any.
class Connection final : public Client {
 public:
  Connection(Descriptor descriptor, const Hosting& hosting);

  void serve();
  void turn_away(const Problem& problem);

  [[nodiscard]] int descriptor() const { return socket_.number(); }
  // Since when the next move has been the client's; 0 while a request is being worked on.
  [[nodiscard]] double waiting_since() const { return waiting_since_; }
  void cancel() { gone_ = true; }
  void cut();  // cancels, and ends any wait on the client

  [[nodiscard]] const std::atomic<bool>& gone() const override { return gone_; }
  void send_event(std::string_view name, const Json& data) override;

 private:
  bool answer(const Request& request);  // whether the connection can take another
  bool send(const Response& response, bool with_body, bool keep_open);
  void write_event(std::string_view name, std::string_view data);

  const Hosting& hosting_;
  Socket socket_;
  const Request* request_ = nullptr;  // while one is being answered
  std::atomic<double> waiting_since_;
  std::atomic<bool> gone_ = false;
  bool streaming_ = false;
  bool chunked_ = true;
  bool broken_ = false;
};

}  // namespace martlet::server
