// Who gets to use the database, and when. Both classes may be shared between threads.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/http/message.h"
#include "server/limits.h"

namespace martlet::server {

// A bucket for each caller, which holds a minute's requests and fills steadily.
class RateLimit {
 public:
  explicit RateLimit(double per_minute) : per_minute_(per_minute) {}
  Served<void> count(const std::string& caller, double now_ms);  // a 429 if the caller is past it

 private:
  double per_minute_;
  std::mutex mutex_;
  std::map<std::string, double> full_at_ms_;  // only of those that are not full
  double swept_at_ms_ = 0;
};

// Turns at Limits::workers, in order of arrival. A caller gets another only while it has fewer than are free: one
// caller can hold half of them, a second half of the rest, and so on, which leaves room for someone with one quick
// query. Places in the queue are shared by the same rule.
class Queue {
 public:
  explicit Queue(const Limits& limits) : limits_(limits) {}

  struct GiveBack {
    std::string caller;
    void operator()(Queue* queue) const { queue->leave(caller); }
  };
  using Turn = std::unique_ptr<Queue, GiveBack>;
  // A 503 if there is no place to wait, the wait is too long, or `cancel` is set.
  Served<Turn> enter(const std::string& caller, const std::atomic<bool>& cancel);

  struct Load {
    int running = 0;
    int waiting = 0;
  };
  [[nodiscard]] Load load() const;

 private:
  struct Waiter {
    Load& of_caller;
    std::condition_variable woken;
    bool admitted = false;
  };

  [[nodiscard]] bool may_run(const Load& of_caller) const { return of_caller.running < limits_.workers - all_.running; }
  void add(Load& of_caller, int Load::* count, int change);
  bool wait_for_turn(Load& of_caller, std::unique_lock<std::mutex>& lock, const std::atomic<bool>& cancel);
  void forget_if_idle(const std::string& caller);
  void leave(const std::string& caller);

  Limits limits_;
  mutable std::mutex mutex_;
  Load all_;
  std::map<std::string, Load> by_caller_;
  std::list<Waiter> waiters_;
};

}  // namespace martlet::server
