// Lets DuckDB's background threads go during a run of quick queries, and calls them back for a slow one.
//
// Handing a quick query's tasks between threads costs more than it saves, and on a busy machine each thread spins while
// it waits for another. Queries are always planned for all the threads, so those that come late take their full share.
#pragma once

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>

#include "db/duckdb/connection.h"

namespace martlet::db {

// For one thread, which says when each of its queries begins and ends.
class ThreadControl {
 public:
  static constexpr std::string_view setting = "external_threads";  // it must be left unlocked
  static constexpr std::chrono::milliseconds slow{20};
  static constexpr int quick_run = 16;

  // It needs a connection of its own to the database.
  explicit ThreadControl(DuckdbConnection connection) : connection_(std::move(connection)) {}

  void begin_query();
  void end_query();

 private:
  using Clock = std::chrono::steady_clock;
  bool has_watcher();
  bool set_external_threads(std::string_view count);
  void watch(const std::stop_token& stop);

  std::clock_t processor_time_at_begin_ = 0;
  int quick_in_a_row_ = 0;
  std::mutex mutex_;  // for all below
  DuckdbConnection connection_;
  bool alone_ = false;
  std::optional<Clock::time_point> help_at_;
  std::condition_variable_any begun_;
  std::jthread watcher_;
};

}  // namespace martlet::db
