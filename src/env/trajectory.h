// A played episode, as it is stored: a line of JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace martlet::env {

inline constexpr int trajectory_version = 1;  // of curves too

struct Step {
  std::string text;  // what the model wrote besides the call, or all that it wrote
  std::string tool;  // empty where it called none
  Json arguments;
  std::string observation;
  bool invalid = false;
  std::optional<double> ms;  // the environment's
  std::optional<double> model_ms;
  std::optional<std::int64_t> input_tokens;
  std::optional<std::int64_t> output_tokens;
  std::optional<double> usd;
};

struct Trajectory {
  std::string method;
  std::int64_t seed = 0;
  std::string task;
  std::string question;
  std::string difficulty;
  std::string system;
  Json tools;
  std::string prompt;
  std::vector<Step> steps;
  Json receipt;       // kept whole, as whoever wrote the file may have added to it
  std::string error;  // why the model could not go on
  Place place;

  [[nodiscard]] bool exact_match() const { return receipt["exact_match"].is_true(); }
  [[nodiscard]] double reward() const { return receipt["reward"].number().value_or(exact_match() ? 1 : 0); }
};

Json to_json(const Trajectory& trajectory);
// A bad line fails it, since figures with an episode left out are other figures.
Result<std::vector<Trajectory>> read_trajectories(const std::vector<std::string>& paths);

// One figure of a training run, such as its reward, by step.
struct Curve {
  std::string method;
  std::string figure;
  std::vector<std::pair<double, double>> points;  // in order of step; the mean, where a step comes several times
};
Result<std::vector<Curve>> read_curves(const std::vector<std::string>& paths);

}  // namespace martlet::env
