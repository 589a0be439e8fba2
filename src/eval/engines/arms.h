// The arms of an experiment: every engine, with every model, at every level of documentation.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "eval/engines/respondent.h"
#include "eval/suites/suite.h"
#include "tools/documentation/documentation.h"

namespace martlet::eval {

struct Arm {
  std::string name;
  std::string recorded_as;  // its name in its file, if it is recorded
  std::string engine;       // as it was named, without secrets
  std::string model;
  std::optional<tools::Level> level;  // only for an engine that is sent the documentation
  std::string answers_hash;           // only for a recorded one
  int runs = 1;
  std::shared_ptr<Respondent> respondent;
  Json settings;  // only for Martlet's own agent
};

// Martlet's own agent, as one arm has it.
struct OwnEngine {
  std::string mode;  // agent, auto, form or one-shot
  std::string model;
  tools::Level level = tools::Level::full;
  bool meaning_checks = true;
};

// Whoever starts the run makes the agent, since its model and its limits are theirs.
struct OwnOptions {
  std::string usual_model;  // where the run names none
  tools::Level level = tools::Level::full;
  bool meaning_checks = true;
  Json settings = Json::object();  // whatever else shapes its answers
  std::function<Result<std::shared_ptr<Respondent>>(const OwnEngine&)> make;
};

struct ArmOptions {
  std::vector<std::string> engines;  // each may open with NAME=
  std::vector<std::string> models;
  std::vector<std::string> arms;  // levels; of a recorded file, the arms to keep
  std::optional<int> runs;
  Patience patience;
  std::shared_ptr<tools::Engine> rules;  // also for `auto`, where there is no model
  OwnOptions own;
};

// Adds to `notes` what a recorded file has that does not fit the suite.
Result<std::vector<Arm>> make_arms(const ArmOptions& options, const Suite& suite, std::vector<std::string>& notes);
Json to_json(const Arm& arm);

}  // namespace martlet::eval
