// Who plays an episode: a model, a scripted expert, or a baseline that tries to earn reward without answering.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "env/action.h"
#include "env/task.h"
#include "env/trajectory.h"
#include "llm/model.h"

namespace martlet::env {

struct Move {
  Action action;
  std::string text;
  std::optional<llm::Cost> cost;  // of the request that it came from, on the first move of that reply
};

// Plays one episode: it is shown what has happened so far, and gives the next move.
using Player = std::function<Result<Move>(const Trajectory&)>;

struct Method {
  std::string name;
  std::function<Player(const Task&, std::int64_t seed)> start;  // called from several threads at once
};

inline const std::vector<std::string> script_names{"expert", "always-empty", "always-refuse", "repeat-last-result"};
// What the scripts know of a task set as a whole.
struct Crib {
  std::map<std::string, std::string> solutions;  // by task, where it has one: the gold as its caller would write it
  std::map<std::string, std::string> forms;      // likewise, as text
  std::string commonest_reason = "unsupported";  // of its refusals
};
Result<Crib> crib_for(const std::vector<eval::Case>& cases, const std::string& tasks_path);

Method scripted_method(const std::string& name, Crib crib);  // one of script_names
Method model_method(std::string name, std::shared_ptr<llm::Model> model, const std::atomic<bool>* cancel);

}  // namespace martlet::env
