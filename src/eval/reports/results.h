// Results files, ours or anyone's, and what can be concluded from two of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace martlet::eval {

// A line of a results file.
struct Mark {
  std::string id;
  std::string arm;
  int run = 1;
  std::string cluster;  // empty if it names none
  bool passed = false;
  std::string verdict;  // may be empty
};
using Marks = std::vector<Mark>;

// A file, or a run's folder. Any bad line fails it, since a figure from the rest would mislead.
Result<Marks> read_marks(const std::string& path);
std::vector<std::string> arms_of(const Marks& marks);
// With no name, the only arm. `flag` is what would name one, for the error.
Result<Marks> marks_of_arm(const Marks& marks, const std::optional<std::string>& arm, std::string_view flag);

struct Interval {
  double low = 0;
  double high = 0;
};
Json to_json(const Interval& interval);
// Wilson's 95% interval for a share of `count` questions.
Interval share_interval(double share, std::size_t count);

inline constexpr int resamples = 10'000;
inline constexpr std::uint64_t default_seed = 1;

// A minus B, over the questions that both have. A question's score is the share of its runs that passed.
struct Paired {
  std::string a;  // the arms' names
  std::string b;
  std::size_t questions = 0;
  std::size_t clusters = 0;
  std::size_t only_in_a = 0;
  std::size_t only_in_b = 0;
  double a_share = 0;
  double b_share = 0;
  double difference = 0;
  Interval interval;                // 95%, from percentiles of resampled questions
  Interval clustered_interval;      // and of resampled clusters
  std::vector<std::string> fixed;   // ids that do better in A
  std::vector<std::string> broken;  // and worse
};
// Each side is one arm. The order of lines does not matter. Fails if they share no question.
Result<Paired> pair_up(const Marks& a, const Marks& b, std::uint64_t seed);
Json to_json(const Paired& paired);

}  // namespace martlet::eval
