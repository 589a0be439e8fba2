#include "server/http/socket.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include <cstring>
#include <memory>

#include "base/text.h"

namespace martlet::server {
namespace {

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

}  // namespace martlet::server
