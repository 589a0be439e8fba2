// The question files of public benchmarks, as cases.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "eval/suites/suite.h"

namespace martlet::eval {

// Whose way of comparing rows the cases get.
enum class Benchmark : std::uint8_t { spider, bird, defog, martlet };
inline const std::vector<std::string> benchmark_names{"spider", "bird", "defog", "martlet"};

struct ImportOptions {
  std::string path;  // a JSON array, JSON Lines or CSV, with the keys of any of the three
  Benchmark rules = Benchmark::martlet;
  std::vector<std::string> predictions;  // files in Spider's or BIRD's form; each is an arm
};

struct Imported {
  std::vector<Case> cases;  // each names the mart that mart_for() gives its database
  std::vector<std::string> databases;
  std::vector<Json> recorded;  // lines of a recorded file
};

// Any bad question fails it, since a benchmark with one left out is another benchmark.
Result<Imported> import_questions(const ImportOptions& options);
std::string mart_for(const std::string& database);
// `where` is a folder, a location with {db} in it, or empty to look beside the questions.
Result<std::string> find_database(const std::string& database, const std::string& where, const std::string& questions);

}  // namespace martlet::eval
