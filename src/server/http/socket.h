// The socket that a server listens on.
#pragma once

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
  int release() { return std::exchange(number_, -1); }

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

}  // namespace martlet::server
