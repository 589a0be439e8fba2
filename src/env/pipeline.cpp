// The thread that takes a job runs it, and another takes the next. So no job waits to be passed between threads, which
// would take as long as a small query does.
#include "env/pipeline.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

#include "base/text.h"

namespace martlet::env {
namespace {

class Flow {
 public:
  explicit Flow(const Pipeline& pipeline) : pipeline_(pipeline) {}

  void work() {
    while (auto taken = take()) {
      while (taken) taken = finish(*taken, outcome_of(taken->job));
    }
  }

  [[nodiscard]] const Status& status() const { return status_; }

 private:
  struct Numbered {
    std::size_t number = 0;
    Job job;
  };

  static Result<std::string> outcome_of(const Job& job) try { return job.run(); } catch (const std::exception& error) {
    return fail(ErrorKind::database, cat("internal error: ", error.what()));
  }

  // The next job whose strand is free. Those of a busy one are left for the thread that has it.
  std::optional<Numbered> take() {
    const std::scoped_lock reading(reading_);
    while (has_room()) {
      auto job = pipeline_.next();
      const std::scoped_lock lock(mutex_);
      if (!job) stop(job.error());
      ended_ = !job || !*job;
      if (ended_) break;
      Numbered taken{written_ + results_.size(), **std::move(job)};
      results_.emplace_back();
      const auto [strand, is_free] = strands_.try_emplace(taken.job.strand);
      if (is_free) return taken;
      strand->second.push_back(std::move(taken));
    }
    return std::nullopt;
  }

  bool has_room() {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return results_.size() < Pipeline::most_waiting || !status_; });
    return !ended_ && status_;
  }

  // Gives the next job of the same strand.
  std::optional<Numbered> finish(const Numbered& done, Result<std::string> result) {
    std::unique_lock lock(mutex_);
    if (!result) stop(result.error());
    if (result) results_[done.number - written_] = *std::move(result);
    std::optional<Numbered> next;
    const auto strand = strands_.find(done.job.strand);
    if (strand->second.empty() || !status_) {
      strands_.erase(strand);
    } else {
      next = std::move(strand->second.front());
      strand->second.pop_front();
    }
    write_ready(lock);
    return next;
  }

  // What a job gave before another failed is still written.
  void write_ready(std::unique_lock<std::mutex>& lock) {
    while (!writing_ && !results_.empty() && results_.front()) {
      std::string text;
      for (; !results_.empty() && results_.front(); results_.pop_front(), ++written_) text += *results_.front();
      writing_ = true;
      lock.unlock();
      const Status written = pipeline_.write(text);
      lock.lock();
      writing_ = !written;
      if (!written) stop(written.error());
      room_.notify_one();
    }
  }

  void stop(const Error& error) {
    if (status_) status_ = std::unexpected(error);
    room_.notify_all();
  }

  const Pipeline& pipeline_;
  std::mutex reading_;
  std::mutex mutex_;  // for all below
  std::condition_variable room_;
  std::deque<std::optional<std::string>> results_;  // of the jobs from number `written_` on
  std::size_t written_ = 0;
  std::unordered_map<std::string, std::list<Numbered>> strands_;  // the busy ones, and what waits for each
  bool writing_ = false;
  bool ended_ = false;
  Status status_;
};

}  // namespace

Status run(const Pipeline& pipeline) {
  Flow flow(pipeline);
  {
    std::vector<std::jthread> others;
    for (int i = 1; i < pipeline.threads; ++i) others.emplace_back([&] { flow.work(); });
    flow.work();
  }
  return flow.status();
}

}  // namespace martlet::env
