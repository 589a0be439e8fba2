// Distinct, verified tasks from any mart. docs/environment.md says what is promised of them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "eval/suites/suite.h"
#include "tasks/split.h"
#include "tools/session.h"

namespace martlet::tasks {

// From the easiest, then those that end in a question back and in a refusal.
std::vector<std::string> difficulties();

struct Options {
  std::size_t count = 100;
  std::uint64_t seed = 0;
  std::vector<std::string> difficulties;  // all, if there are none
  std::optional<Split> split;             // otherwise one task in five is for eval
  policy::Caller caller;                  // what it leaves open is varied
  const std::atomic<bool>* cancel = nullptr;
};

struct Task {
  eval::Case item;  // names no mart
  std::string difficulty;
  std::string solution;             // the gold as its caller would write it, where that differs
  std::vector<std::string> values;  // those that the question names
  Json form;                        // the query::Question, of a task that has an answer
};
Json to_json(const Task& task);  // a line of a suite

struct Generated {
  std::vector<Task> tasks;
  std::vector<std::string> notes;  // tables and roles that were left out
  std::string shortfall;           // why there are fewer than were asked for; empty if there are not
};

// The same data and options give the same tasks, and a greater count only adds to them.
Result<Generated> generate(tools::Workspace& workspace, const Options& options);

}  // namespace martlet::tasks
