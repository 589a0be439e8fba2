#include "db/duckdb/thread_control.h"

#include "base/text.h"

namespace martlet::db {

void ThreadControl::begin_query() {
  processor_time_at_begin_ = std::clock();
  const std::scoped_lock lock(mutex_);
  // DuckDB starts a thread for each that it is to use, less those that it is told the program brings.
  if (!alone_ && quick_in_a_row_ >= quick_run) {
    if (!watcher_.joinable()) watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
    alone_ = connection_.execute(cat("SET ", setting, " = current_setting('threads')")).has_value();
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

void ThreadControl::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (begun_.wait(lock, stop, [&] { return help_at_.has_value(); })) {
    // A sleep, since a wait would be woken for each query.
    const Clock::time_point due = help_at_.value_or(Clock::time_point());
    lock.unlock();
    std::this_thread::sleep_until(due);
    lock.lock();
    if (help_at_ != due) continue;
    alone_ = !connection_.execute(cat("SET ", setting, " = 1"));
    help_at_.reset();
  }
}

}  // namespace martlet::db
