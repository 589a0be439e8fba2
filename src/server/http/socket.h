// TCP sockets. No wait on a client is without a deadline.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace martlet::server {

// Closes its file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

struct Address {
  std::string host = "127.0.0.1";  // an IP address, or localhost: no name is looked up
  int port = 8080;                 // 0 for any that is free

  [[nodiscard]] std::string url() const;
};
bool is_loopback(std::string_view host);

// It does not block. The port that it got is written to `address`.
Result<Descriptor> listen_on(Address& address);

// One client's socket, for one thread.
class Socket {
 public:
  Socket(Descriptor descriptor, double patience_seconds);

  [[nodiscard]] int number() const { return descriptor_.number(); }

  // Waits for the first byte of a request, and from then gives the client its patience to send the rest. False if the
  // client closes, `seconds` pass, or the descriptor `wake` can be read.
  bool await_request(double seconds, int wake);
  std::size_t read(char* bytes, std::size_t size);  // 0 at the end, or past the deadline
  [[nodiscard]] bool timed_out() const { return timed_out_; }

  bool write(std::string_view bytes);  // false if the client has left, or takes nothing for all its patience
  // Closing with input unread would reset the connection, and the client could lose the response that says why.
  void linger();

 private:
  bool fill(int wake = -1);

  Descriptor descriptor_;
  double patience_ms_;
  double deadline_ms_ = 0;
  bool timed_out_ = false;
  std::array<char, 8192> buffer_{};
  std::string_view unread_;
};

}  // namespace martlet::server
