// Runs jobs on several threads, and hands on what they give in the order in which they came.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet::env {

struct Job {
  std::string strand;  // jobs with the same one run one after another
  std::function<Result<std::string>()> run;
};

struct Pipeline {
  static constexpr std::size_t most_waiting = 16'384;  // jobs taken and not yet handed on; then no more are taken

  // Nothing at the end. Neither is called by two threads at once.
  std::function<Result<std::optional<Job>>()> next;
  std::function<Status(std::string_view)> write;  // may be given the text of several jobs together
  int threads = 1;
};

// Returns once all that was taken has been written, or with the first failure.
Status run(const Pipeline& pipeline);

}  // namespace martlet::env
