#include "db/duckdb/thread_control.h"

#include <system_error>

#include "base/text.h"

namespace martlet::db {

void ThreadControl::begin_query() {
  processor_time_at_begin_ = std::clock();
  const std::scoped_lock lock(mutex_);
  if (!alone_ && quick_in_a_row_ >= quick_run) {
    alone_ = has_watcher() && set_external_threads("current_setting('threads')");
    quick_in_a_row_ = 0;
  }
  if (!alone_) return;
  help_at_ = Clock::now() + slow;
  begun_.notify_one();
}

// By the processor time of all threads: a query that is quick only because they share it should keep them.
void ThreadControl::end_query() {
  const std::chrono::duration<double> used(static_cast<double>(std::clock() - processor_time_at_begin_) /
                                           CLOCKS_PER_SEC);
  const std::scoped_lock lock(mutex_);
  help_at_.reset();
  quick_in_a_row_ = !alone_ && used < slow ? quick_in_a_row_ + 1 : 0;
}

bool ThreadControl::has_watcher() try {
  if (!watcher_.joinable()) watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  return true;
} catch (const std::system_error&) {
  return false;
}

// DuckDB starts a thread for each that it is to use, less those that it is told the program brings.
bool ThreadControl::set_external_threads(std::string_view count) try {
  return connection_.execute(cat("SET ", setting, " = ", count)).has_value();
} catch (const std::bad_alloc&) {
  return false;  // the running query has taken all, and will say so itself
}

void ThreadControl::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (begun_.wait(lock, stop, [&] { return help_at_.has_value(); })) {
    // A sleep, since a wait would be woken for each query.
    const Clock::time_point due = help_at_.value_or(Clock::time_point());
    lock.unlock();
    std::this_thread::sleep_until(due);
    lock.lock();
    if (help_at_ != due) continue;
    alone_ = !set_external_threads("1");
    help_at_.reset();
  }
}

}  // namespace martlet::db
