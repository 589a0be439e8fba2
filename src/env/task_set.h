// A suite as a set of tasks. Marts are opened, and gold is run, when first needed.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "env/task.h"

namespace martlet::env {

// May be shared between threads. It must outlive its tasks.
class TaskSet {
 public:
  static constexpr std::size_t most_cached_cells = 2'000'000;  // of gold; further tasks are prepared for each episode

  // Fails if the mart of the first case cannot be opened.
  static Result<std::unique_ptr<TaskSet>> open(eval::Suite suite, eval::MartOptions options, const Settings& settings);
  TaskSet(eval::Suite suite, eval::MartOptions options, const Settings& settings);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::vector<eval::Case>& cases() const { return suite_.cases; }

  // The task, or why it is left out: bad_case, gold_fails, gold_empty, cut_tie or ordered_tie.
  using Offer = std::variant<std::shared_ptr<const Task>, eval::Flaw>;
  Result<Offer> at(std::size_t index);
  // These fail for a task that is left out, and where all are.
  Result<std::shared_ptr<const Task>> named(const std::string& id);
  Result<std::shared_ptr<const Task>> pick(std::uint64_t seed);

  struct Roll {
    std::vector<std::size_t> kept;
    std::vector<std::pair<std::size_t, eval::Flaw>> left_out;
  };
  Result<Roll> roll();  // runs every gold

 private:
  template <class T>
  struct Lazy {
    std::mutex mutex;
    std::optional<T> value;
  };

  Result<OpenMart*> mart_of(const eval::Case& item);
  Result<Offer> prepare(const eval::Case& item);

  eval::Suite suite_;
  eval::MartOptions options_;
  Settings settings_;
  Databases databases_;
  std::map<std::string, Lazy<Result<std::unique_ptr<OpenMart>>>> marts_;  // by path; no key is added once made
  std::map<std::string, std::string> paths_;                              // by the name that cases give
  std::unordered_map<std::string, std::size_t> by_id_;
  std::deque<Lazy<Offer>> offers_;
  std::atomic<std::size_t> cached_cells_;
};

// "left out 3 of 400 tasks: 2 gold_empty and 1 cut_tie", or empty.
std::string left_out_notice(const TaskSet::Roll& roll);

}  // namespace martlet::env
