// The requests and replies of `env serve`: a JSON object a line, each way.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "env/episode.h"
#include "env/pipeline.h"
#include "env/task_set.h"

namespace martlet::env {

inline constexpr int protocol_version = 1;

// It must outlive its jobs, which may run on any thread, those of one strand in turn.
class Protocol {
 public:
  static constexpr std::size_t most_open_episodes = 1'000'000;
  static constexpr std::size_t longest_name = 256;  // of an episode, in bytes

  Protocol(TaskSet& tasks, db::Notify notify) : tasks_(tasks), notify_(std::move(notify)) {}

  // Whatever the request, the job gives one line. It fails only if it is cancelled.
  Job job_for(Result<Json> request);

 private:
  Result<Json> reply_to(const Json& request, const std::string& name);
  Result<Json> info();
  Result<Json> list_tasks();
  Result<Json> reset(const Json& request, const std::string& name);
  Result<Json> step(const Json& request, const std::string& name);
  Episode* find(const std::string& name);
  void close(const std::string& name);

  TaskSet& tasks_;
  db::Notify notify_;
  std::mutex mutex_;
  std::unordered_map<std::string, Episode> episodes_;
};

}  // namespace martlet::env
