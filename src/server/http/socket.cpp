#include "server/http/socket.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <memory>

#include "base/date.h"
#include "base/text.h"

namespace martlet::server {
namespace {

constexpr double linger_ms = 2000;

std::string numeric(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return std::string(iequals(host, "localhost") ? "127.0.0.1" : host);
}

void switch_on(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

int port_of(int socket) {
  sockaddr_in6 bound{};  // both families keep the port in the same place
  socklen_t size = sizeof bound;
  getsockname(socket, reinterpret_cast<sockaddr*>(&bound), &size);
  return ntohs(bound.sin6_port);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Address::url() const {
  const std::string name = numeric(host);
  return cat("http://", name.contains(':') ? cat('[', name, ']') : name, ':', port);
}

bool is_loopback(std::string_view host) {
  const std::string name = numeric(host);
  if (name.contains('\0')) return false;
  if (in_addr four{}; inet_pton(AF_INET, name.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr six{};
  return inet_pton(AF_INET6, name.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

Result<Descriptor> listen_on(Address& address) {
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(numeric(address.host).c_str(), cat(address.port).c_str(), &wanted, &found) != 0) {
    return bad_input(cat("the host must be an IP address or localhost, not ", in_quotes(address.host)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  Descriptor listener(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  switch_on(listener.number(), SOL_SOCKET, SO_REUSEADDR);
  if (::bind(listener.number(), found->ai_addr, found->ai_addrlen) != 0 || listen(listener.number(), SOMAXCONN) != 0) {
    const int error = errno;
    return bad_input(cat("cannot listen at ", address.url(), ": ", lower(std::strerror(error)),
                         error == EADDRINUSE ? "; choose another --port, or 0 for any" : ""));
  }
  address.port = port_of(listener.number());
  return listener;
}

Socket::Socket(Descriptor descriptor, double patience_seconds)
    : descriptor_(std::move(descriptor)), patience_ms_(patience_seconds * 1000) {
  switch_on(number(), IPPROTO_TCP, TCP_NODELAY);
}

bool Socket::await_request(double seconds, int wake) {
  deadline_ms_ = monotonic_ms() + seconds * 1000;
  if (unread_.empty() && !fill(wake)) return false;
  deadline_ms_ = monotonic_ms() + patience_ms_;
  return true;
}

std::size_t Socket::read(char* bytes, std::size_t size) {
  if (unread_.empty() && !fill()) return 0;
  const std::size_t count = unread_.copy(bytes, size);
  unread_.remove_prefix(count);
  return count;
}

bool Socket::fill(int wake) {
  for (double left = 0; (left = deadline_ms_ - monotonic_ms()) > 0;) {
    std::array<pollfd, 2> events{{{number(), POLLIN}, {wake, POLLIN}}};
    if (poll(events.data(), events.size(), static_cast<int>(std::ceil(left))) <= 0) continue;
    if (events[0].revents == 0) return false;
    const ssize_t count = recv(number(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count > 0) unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
    return count > 0;
  }
  timed_out_ = true;
  return false;
}

bool Socket::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(count);
      continue;
    }
    pollfd event{number(), POLLOUT};
    if ((errno != EAGAIN && errno != EINTR) || poll(&event, 1, static_cast<int>(patience_ms_)) == 0) return false;
  }
  return true;
}

void Socket::linger() {
  shutdown(number(), SHUT_WR);
  deadline_ms_ = monotonic_ms() + linger_ms;
  while (fill()) {
  }
}

}  // namespace martlet::server
