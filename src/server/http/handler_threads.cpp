#include "server/http/handler_threads.h"

#include <system_error>
#include <utility>

namespace martlet::server {

HandlerThreads::~HandlerThreads() {
  const std::scoped_lock lock(mutex_);
  ending_ = true;
  for (Worker& worker : workers_) worker.wake.notify_one();
}

bool HandlerThreads::start(std::function<void()> work, std::function<void()> then) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    Worker& added = workers_.emplace_back();
    try {
      added.thread = std::jthread([this, &added] { serve(added); });
    } catch (const std::system_error&) {
      workers_.pop_back();
      return false;
    }
    idle_.push_back(&added);
  }
  Worker& worker = *idle_.back();
  idle_.pop_back();
  worker.work = std::move(work);
  worker.then = std::move(then);
  lock.unlock();
  worker.wake.notify_one();
  return true;
}

void HandlerThreads::serve(Worker& worker) {
  while (true) {
    std::unique_lock lock(mutex_);
    worker.wake.wait(lock, [&] { return worker.work || ending_; });
    if (!worker.work) return;
    const auto work = std::exchange(worker.work, {});
    const auto then = std::exchange(worker.then, {});
    lock.unlock();
    work();
    lock.lock();
    idle_.push_back(&worker);
    lock.unlock();
    then();
  }
}

}  // namespace martlet::server
