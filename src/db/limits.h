// The limits of RunOptions, kept in the same way and reported in the same words by every engine.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "db/database.h"

namespace martlet::db {

inline std::unexpected<Error> out_of_time(double seconds) {
  return fail(ErrorKind::limit, cat("the query ran past its time limit of ", seconds, " s"));
}
inline std::unexpected<Error> out_of_memory(int megabytes) {
  return fail(ErrorKind::limit, cat("the query needs more than its memory limit of ", megabytes, " MB"));
}
inline std::unexpected<Error> too_many_bytes(std::size_t bytes) {
  return fail(ErrorKind::limit, cat("the result is larger than its limit of ", bytes, " bytes"));
}

// The deadline, which runs from the making of the Watch, and the cancel flag.
class Watch {
 public:
  static constexpr int interval_ms = 10;  // the longest that anything waits between checks

  explicit Watch(const RunOptions& options = {}) : seconds_(options.seconds), cancel_(options.cancel) {}

  [[nodiscard]] Status check() const {
    if (cancel_ != nullptr && cancel_->load()) return fail(ErrorKind::cancelled, "the query was cancelled");
    if (seconds_ > 0 && monotonic_ms() - start_ms_ >= seconds_ * 1000) return out_of_time(seconds_);
    return {};
  }

  // A new one with the same cancel flag, and a deadline of its own.
  [[nodiscard]] Watch within(double seconds) const { return Watch({.seconds = seconds, .cancel = cancel_}); }

 private:
  double seconds_;
  const std::atomic<bool>* cancel_;
  double start_ms_ = monotonic_ms();
};

std::size_t reply_bytes(const Row& row);

// Gathers a result within its limits of rows and bytes. A value, or an item of a list, counts for its place in memory
// and for its text as JSON writes it, so that the limit bounds a reply too.
class Collector {
 public:
  explicit Collector(const RunOptions& options) : max_rows_(options.max_rows), max_bytes_(options.max_bytes) {}

  void add_column(std::string name) {
    bytes_ += name.size();
    result_.columns.push_back(std::move(name));
  }

  // Call it on learning that there is another row. If there is no room, the result is truncated: stop fetching.
  bool has_room() {
    result_.truncated = result_.rows.size() >= max_rows_;
    return !result_.truncated;
  }

  Status add(Row row) {
    bytes_ += reply_bytes(row);
    if (bytes_ > max_bytes_) return too_many_bytes(max_bytes_);
    result_.rows.push_back(std::move(row));
    return {};
  }

  ResultSet finish() { return std::move(result_); }

 private:
  std::size_t max_rows_;
  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  ResultSet result_;
};

}  // namespace martlet::db
