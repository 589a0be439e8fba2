// What the benchmarks share.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/date.h"
#include "base/result.h"
#include "base/text.h"

namespace martlet::bench {

template <class... Pieces>
void say(const Pieces&... pieces) {
  std::puts(cat(pieces...).c_str());
  static_cast<void>(std::fflush(stdout));
}

// The value, or the error and the end of the program.
template <class T>
T must(Result<T> result) {
  if (result) return *std::move(result);
  say(result.error().describe());
  std::exit(1);
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double time_ms(const auto& work) {
  const double start = monotonic_ms();
  work();
  return monotonic_ms() - start;
}

double median_ms(int rounds, const auto& work) {
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) times.push_back(time_ms(work));
  return median(times);
}

inline std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// What a shell command prints. The program ends if the command fails.
inline std::string output_of(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the commands are our own
  std::string text;
  for (int c = 0; pipe != nullptr && (c = std::fgetc(pipe)) != EOF;) text += static_cast<char>(c);
  if (pipe == nullptr || pclose(pipe) != 0) must(Status(bad_input("this failed: " + command)));
  return text;
}

inline std::string shell_word(std::string_view text) { return cat('\'', replace_all(text, "'", "'\\''"), '\''); }

}  // namespace martlet::bench
