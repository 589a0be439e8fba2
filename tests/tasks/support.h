// Generates tasks, and holds them to what is promised of every one.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "tasks/generate.h"

namespace martlet::tasks {

using Tasks = std::vector<Task>;

std::shared_ptr<tools::Workspace> open_example(const std::string& name);
Tasks tasks_of(tools::Workspace& workspace, const Options& options);
const std::string* gold_in(const Task& task);  // null unless it has an answer
std::set<std::string> tags_in(const Tasks& tasks);

// Each is distinct, reads back as a case, and has a gold that the grader passes when its own caller submits it.
void expect_sound(const Tasks& tasks, tools::Workspace& workspace);
// Where the rules engine gives rows, they are the gold's. Gives how many tasks it passed.
std::size_t expect_rules_agree(const Tasks& tasks, tools::Workspace& workspace);

}  // namespace martlet::tasks
