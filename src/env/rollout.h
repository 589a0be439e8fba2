// Plays every task with each method and seed.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "env/players.h"
#include "env/scores.h"
#include "env/task_set.h"

namespace martlet::env {

struct Rollout {
  std::vector<std::size_t> tasks;  // of TaskSet::cases(), none of them left out
  std::vector<Method> methods;
  int seeds = 1;  // they count from the environment's own
  // Is given the trajectories, whole lines at a time, in the same order on every run.
  std::function<Status(std::string_view)> write;
};

// A failed request to a model ends its episode, unrewarded. One that shows that no request can work ends the rollout.
Result<std::vector<Score>> roll_out(TaskSet& tasks, const Rollout& rollout);

}  // namespace martlet::env
