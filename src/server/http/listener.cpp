#include "server/http/listener.h"

#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>
#include <limits>
#include <list>

#include "base/date.h"
#include "server/http/connection.h"

namespace martlet::server {
namespace {

using Tcp = asio::ip::tcp;

constexpr std::chrono::milliseconds tick_interval(50);
constexpr double last_words_ms = 1000;     // for cancelled requests to say so, before their sockets are cut
constexpr rlim_t other_descriptors = 128;  // for the database, the store and files

// As many of `wanted` as the system lets the process hold.
std::size_t connections_possible(std::size_t wanted) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 2 * wanted + other_descriptors));
  setrlimit(RLIMIT_NOFILE, &limit);
  return std::min<std::size_t>(wanted, limit.rlim_cur - std::min(other_descriptors, limit.rlim_cur / 2));
}

class Listener {
 public:
  Listener(Descriptor socket, const Listening& listening)
      : listening_(listening), most_(connections_possible(listening.limits.connections)) {
    int family = 0;
    socklen_t size = sizeof family;
    getsockopt(socket.number(), SOL_SOCKET, SO_DOMAIN, &family, &size);
    acceptor_.assign(family == AF_INET6 ? Tcp::v6() : Tcp::v4(), socket.release());
    acceptor_.non_blocking(true);
  }

  void accept_until_stopped() {
    while (!listening_.drain && !listening_.abort) {
      if (!accepting_) accept_next();
      tick();
    }
    // These clients have connected already, and could not tell whether a reset request had been acted on.
    boost::system::error_code code;
    for (int taken = 0; taken < SOMAXCONN && !code; ++taken) {
      Tcp::socket socket = acceptor_.accept(code);
      if (!code) take(std::move(socket));
    }
    acceptor_.close();
  }

  void drain() {
    listening_.on_drain();
    for_each(&Connection::drain);
    tick_until_empty(listening_.limits.drain_seconds * 1000, true);
    for_each(&Connection::cancel);
    tick_until_empty(last_words_ms, false);
    for_each(&Connection::cut);
    tick_until_empty(std::numeric_limits<double>::infinity(), false);
  }

 private:
  struct Open {
    Open(Tcp::socket socket, const Listening& listening, HandlerThreads& threads, bool has_room)
        : connection(std::move(socket), listening, threads), counts(has_room) {}
    Connection connection;
    bool counts;  // one that was cut or turned away is about to end
  };

  // After a failure, as when there are no more descriptors, the next tick tries again.
  void accept_next() {
    accepting_ = true;
    acceptor_.async_accept([this](boost::system::error_code code, Tcp::socket socket) {
      accepting_ = false;
      if (code) return;
      take(std::move(socket));
      if (acceptor_.is_open()) accept_next();
    });
  }

  void take(Tcp::socket socket) {
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    const bool has_room = counted_ < most_ || make_room();
    const auto open = open_.emplace(open_.end(), std::move(socket), listening_, threads_, has_room);
    counted_ += has_room ? 1 : 0;
    if (!acceptor_.is_open()) open->connection.drain();
    Task<> task = has_room ? open->connection.serve()
                           : open->connection.turn_away({503, "the server has as many connections as it can take", 1});
    asio::co_spawn(context_, std::move(task), [this, open](const std::exception_ptr& /*thrown*/) {
      counted_ -= open->counts ? 1 : 0;
      open_.erase(open);
    });
  }

  bool make_room() {
    constexpr double never = std::numeric_limits<double>::infinity();
    const auto since = [&](const Open& open) {
      return open.counts && open.connection.waiting_since() != 0 ? open.connection.waiting_since() : never;
    };
    Open& slowest = *std::ranges::min_element(open_, {}, since);
    if (since(slowest) == never) return false;
    slowest.connection.cut();
    slowest.counts = false;
    --counted_;
    return true;
  }

  void tick() {
    context_.run_for(tick_interval);
    listening_.on_tick(counted_);
    for_each(&Connection::cancel_if_client_left);
  }

  void tick_until_empty(double milliseconds, bool until_aborted) {
    const double end = monotonic_ms() + milliseconds;
    while (!open_.empty() && monotonic_ms() < end && !(until_aborted && listening_.abort)) tick();
  }

  void for_each(void (Connection::*act)()) {
    for (Open& open : open_) (open.connection.*act)();
  }

  const Listening& listening_;
  std::size_t most_;
  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running_{context_.get_executor()};
  Tcp::acceptor acceptor_{context_};
  HandlerThreads threads_;
  std::list<Open> open_;
  std::size_t counted_ = 0;
  bool accepting_ = false;
};

}  // namespace

void serve_connections(Descriptor listener, const Listening& listening) {
  Listener connections(std::move(listener), listening);
  connections.accept_until_stopped();
  connections.drain();
}

}  // namespace martlet::server
