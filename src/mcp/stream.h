// MCP over a stream of lines, as on standard input and output. Calls run side by side, each reply is written when it is
// ready, and all else is answered at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "mcp/service.h"

namespace martlet::mcp {

// One thread feeds it.
class Stream {
 public:
  static constexpr std::size_t most_running = 16;
  static constexpr std::size_t most_waiting = 256;  // with more, receive() waits for room

  // `write` is given one whole line at a time, with its newline. Once it fails, every call is cancelled.
  Stream(const Context& context, std::function<Status(std::string_view)> write);
  // `context_for` is asked for each message, from any thread, and is told whether it is one that reads the data.
  using ContextFor = std::function<Result<Context>(bool reads_data)>;
  Stream(ContextFor context_for, const std::atomic<bool>* cancel, std::function<Status(std::string_view)> write);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();  // cancels what finish() has not waited for

  // These three fail once a write has, and wait no longer once `cancel` is set.
  Status receive(std::string_view line);
  Status reject_too_long(std::size_t limit);  // in place of a line that was dropped
  Status finish();                            // waits until every call has its reply

 private:
  struct Call {
    Json request;
    std::atomic<bool> cancelled;
  };

  Status enqueue(Json request);
  Status wait_until(std::unique_lock<std::mutex>& lock, const std::function<bool()>& ready);
  void cancel(const std::function<bool(const Call&)>& chosen);
  void work();
  [[nodiscard]] std::optional<Json> answer(const Json& request, const std::atomic<bool>* cancel) const;
  Status send(const Json& reply);

  const ContextFor context_for_;
  const std::atomic<bool>* const cancel_;
  const std::function<Status(std::string_view)> write_;
  std::mutex write_mutex_;

  std::mutex mutex_;  // guards all below
  std::condition_variable work_came_;
  std::condition_variable work_left_;
  std::list<Call> waiting_;
  std::list<Call> running_;
  Status written_;
  bool closing_ = false;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace martlet::mcp
