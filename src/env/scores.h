// What each method earned: every figure is a mean over seeds, of each seed's mean over its episodes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "env/trajectory.h"

namespace martlet::env {

// Spider's and BIRD's, the easiest first.
inline constexpr std::array<std::string_view, 7> difficulty_words{"easy", "simple",      "medium", "moderate",
                                                                  "hard", "challenging", "extra"};

// All that is counted of one episode.
struct Score {
  std::string method;
  std::int64_t seed = 0;
  std::string task;
  std::string difficulty;
  bool exact_match = false;
  double reward = 0;
  double turns = 0;
  double invalid_turns = 0;
  std::string error;
};
Score score_of(const Trajectory& trajectory);

struct Estimate {
  double mean = 0;
  double low = 0;  // the worst seed's, and the best's
  double high = 0;
};

struct Figures {
  std::size_t episodes = 0;
  std::size_t tasks = 0;
  std::size_t seeds = 0;
  std::size_t failed = 0;  // episodes in which a request to the model failed
  Estimate exact_match;
  Estimate reward;
  Estimate turns;
  Estimate invalid_turns;
};

struct MethodFigures {
  std::string name;
  Figures overall;
  std::vector<std::pair<std::string, Figures>> by_difficulty;  // the easiest first, where their names tell
};

std::vector<MethodFigures> figures_of(const std::vector<Score>& scores);  // in order of first appearance
Json to_json(const std::vector<MethodFigures>& methods);

}  // namespace martlet::env
