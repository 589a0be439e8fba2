#include "server/admission.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/date.h"
#include "base/text.h"

namespace martlet::server {
namespace {

constexpr double minute_ms = 60'000;

}  // namespace

Served<void> RateLimit::count(const std::string& caller, double now_ms) {
  if (per_minute_ == 0) return {};
  const std::scoped_lock lock(mutex_);
  if (now_ms - swept_at_ms_ > minute_ms) {
    std::erase_if(full_at_ms_, [&](const auto& bucket) { return bucket.second <= now_ms; });
    swept_at_ms_ = now_ms;
  }
  double& full_at = full_at_ms_[caller];
  const double owed_ms = std::max(full_at - now_ms, 0.0) + minute_ms / per_minute_;
  // A microsecond's slack, or rounding could cost the last request of a full bucket.
  if (const double over_ms = owed_ms - minute_ms; over_ms > 0.001) {
    return refuse(429, cat("this caller is past its ", per_minute_, " requests a minute"),
                  static_cast<int>(std::ceil(over_ms / 1000)));
  }
  full_at = now_ms + owed_ms;
  return {};
}

Served<Queue::Turn> Queue::enter(const std::string& caller, const std::atomic<bool>& cancel) {
  std::unique_lock lock(mutex_);
  Load& own = by_caller_[caller];
  // Whoever waits may not run, so this passes no one who could.
  if (may_run(own)) {
    add(own, &Load::running, 1);
    return Turn(this, {caller});
  }
  const bool has_place = own.waiting < limits_.queue - all_.waiting;
  if (has_place && wait_for_turn(own, lock, cancel)) return Turn(this, {caller});
  forget_if_idle(caller);
  return refuse(503, has_place ? "the server is too busy: the request waited and got no turn" : "the queue is full", 1);
}

Queue::Load Queue::load() const {
  const std::scoped_lock lock(mutex_);
  return all_;
}

void Queue::add(Load& of_caller, int Load::* count, int change) {
  of_caller.*count += change;
  all_.*count += change;
}

bool Queue::wait_for_turn(Load& of_caller, std::unique_lock<std::mutex>& lock, const std::atomic<bool>& cancel) {
  const auto waiter = waiters_.emplace(waiters_.end(), of_caller);
  add(of_caller, &Load::waiting, 1);
  const double deadline_ms = monotonic_ms() + limits_.queue_seconds * 1000;
  while (!waiter->admitted && !cancel && monotonic_ms() < deadline_ms) waiter->woken.wait_for(lock, cancel_interval);
  const bool admitted = waiter->admitted;
  if (!admitted) add(of_caller, &Load::waiting, -1);
  waiters_.erase(waiter);
  return admitted;
}

void Queue::forget_if_idle(const std::string& caller) {
  const auto found = by_caller_.find(caller);
  if (found->second.running == 0 && found->second.waiting == 0) by_caller_.erase(found);
}

void Queue::leave(const std::string& caller) {
  const std::scoped_lock lock(mutex_);
  add(by_caller_.at(caller), &Load::running, -1);
  forget_if_idle(caller);
  for (Waiter& waiter : waiters_) {
    if (waiter.admitted || !may_run(waiter.of_caller)) continue;
    add(waiter.of_caller, &Load::waiting, -1);
    add(waiter.of_caller, &Load::running, 1);
    waiter.admitted = true;
    waiter.woken.notify_one();
  }
}

}  // namespace martlet::server
