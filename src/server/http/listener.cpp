#include "server/http/listener.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/date.h"
#include "server/http/connection.h"

namespace martlet::server {
namespace {

constexpr int tick_ms = 50;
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
  explicit Listener(const Listening& listening)
      : listening_(listening),
        hosting_{.limits = listening.limits,
                 .origins = listening.origins,
                 .handler = listening.handler,
                 .on_unread = listening.on_unread,
                 .drain_signal = Descriptor(eventfd(0, EFD_CLOEXEC))},
        most_(connections_possible(listening.limits.connections)) {}

  void accept_until_stopped(int listener) {
    while (!listening_.drain && !listening_.abort) {
      pollfd event{listener, POLLIN};
      if (poll(&event, 1, tick_ms) > 0) accept_one(listener);
      if (monotonic_ms() - ticked_at_ >= tick_ms) tick();
    }
    // These clients have connected already, and could not tell whether a reset request had been acted on.
    for (int taken = 0; taken < SOMAXCONN && accept_one(listener);) ++taken;
  }

  void drain() {
    listening_.on_drain();
    hosting_.draining = true;
    eventfd_write(hosting_.drain_signal.number(), 1);
    wait_until_empty(monotonic_ms() + hosting_.limits.drain_seconds * 1000, true);
    for_each(&Connection::cancel);
    wait_until_empty(monotonic_ms() + last_words_ms, false);
    for_each(&Connection::cut);
    std::unique_lock lock(mutex_);
    closed_.wait(lock, [this] { return open_.empty() && cut_.empty(); });
  }

 private:
  using Connections = std::list<Connection>;

  bool accept_one(int listener) {
    Descriptor accepted(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
    if (accepted.number() < 0) {
      // Out of descriptors, the listener stays readable, and the loop would spin.
      if (errno == EMFILE || errno == ENFILE) std::this_thread::sleep_for(std::chrono::milliseconds(tick_ms));
      return false;
    }
    const std::scoped_lock lock(mutex_);
    const bool has_room = open_.size() < most_ || make_room();
    const auto connection = open_.emplace(open_.end(), std::move(accepted), hosting_);
    if (has_room && start(connection)) return true;
    connection->turn_away({503, "the server has as many connections as it can take", 1});
    open_.erase(connection);
    return true;
  }

  bool start(Connections::iterator connection) try {
    std::thread([this, connection] { serve(connection); }).detach();
    return true;
  } catch (const std::system_error&) {
    return false;
  }

  // The socket is closed under the lock, so that no other thread can act on its number once that is another's.
  void serve(Connections::iterator connection) {
    try {
      connection->serve();
    } catch (const std::exception&) {
      listening_.on_unread(500);
    }
    std::unique_lock lock(mutex_);
    const bool was_cut = std::ranges::any_of(cut_, [&](const Connection& other) { return &other == &*connection; });
    (was_cut ? cut_ : open_).erase(connection);
    std::notify_all_at_thread_exit(closed_, std::move(lock));
  }

  bool make_room() {
    const auto since = [](const Connection& connection) {
      const double waiting = connection.waiting_since();
      return waiting == 0 ? std::numeric_limits<double>::infinity() : waiting;
    };
    const auto slowest = std::ranges::min_element(open_, {}, since);
    if (slowest->waiting_since() == 0) return false;
    slowest->cut();
    cut_.splice(cut_.end(), open_, slowest);
    return true;
  }

  void tick() {
    ticked_at_ = monotonic_ms();
    const std::scoped_lock lock(mutex_);
    listening_.on_tick(open_.size());
    for (Connection& connection : open_) {
      pollfd event{connection.descriptor(), POLLRDHUP};
      if (connection.waiting_since() == 0 && poll(&event, 1, 0) > 0) connection.cancel();
    }
  }

  void wait_until_empty(double deadline_ms, bool until_aborted) {
    while (monotonic_ms() < deadline_ms && !(until_aborted && listening_.abort)) {
      tick();
      std::unique_lock lock(mutex_);
      if (closed_.wait_for(lock, std::chrono::milliseconds(tick_ms), [this] { return open_.empty(); })) return;
    }
  }

  void for_each(void (Connection::*act)()) {
    const std::scoped_lock lock(mutex_);
    for (Connection& connection : open_) (connection.*act)();
  }

  const Listening& listening_;
  Hosting hosting_;
  std::size_t most_;
  double ticked_at_ = 0;
  // Static, since a thread that ends unlocks and only then notifies, by when the listener may be gone.
  static inline std::mutex mutex_;
  static inline std::condition_variable closed_;
  Connections open_;
  Connections cut_;  // to make room; their threads are about to end
};

}  // namespace

void serve_connections(Descriptor listener, const Listening& listening) {
  Listener connections(listening);
  connections.accept_until_stopped(listener.number());
  listener = Descriptor();
  connections.drain();
}

}  // namespace martlet::server
