// A whole run: from a suite and engines to a folder of records.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "eval/reports/summary.h"

namespace martlet::eval {

// Each is held against every arm.
struct Gates {
  std::optional<double> min_pass;
  std::optional<double> max_wrong_share;
  std::optional<std::size_t> max_wrong_count;
  std::string baseline;        // a results file or a run's folder
  std::size_t max_broken = 0;  // questions that may do worse than there
};

struct Plan {
  std::string suite;
  std::vector<std::string> splits;
  std::vector<std::string> tags;
  MartOptions marts;
  ArmOptions arms;
  Gates gates;
  std::string out;
  IfTaken if_taken = IfTaken::decide;
  bool rescore = false;  // grade the answers that `out` holds, into a new folder inside it
  int jobs = 4;
  std::uint64_t seed = default_seed;
  db::Notify notify = [](std::string_view) {};
  bool skip_sealed = false;
  OnScored on_scored;
};

struct Evaluation {
  std::string folder;
  std::vector<ScoredCase> scored;
  Summary summary;
};

// Writes the manifest, the answers, the results, the report, the JUnit file and the summary.
Result<Evaluation> evaluate(Plan plan);

}  // namespace martlet::eval
