// What the `env` commands share.
#pragma once

#include <memory>
#include <vector>

#include "cli/command.h"
#include "env/scores.h"
#include "env/task_set.h"

namespace martlet::cli {

// The task file, `own`, the environment's flags, and the common ones.
std::vector<Option> with_env_options(std::vector<Option> own);
Result<std::unique_ptr<env::TaskSet>> open_tasks(const Arguments& arguments);

Option trajectories_option();
// --output, which must not be one of the files that are read.
Result<std::string> output_path(const Arguments& arguments, const std::vector<std::string>& inputs);
// As a table; or with --json, as the `methods` of `object`.
Status emit_figures(const Arguments& arguments, const std::vector<env::MethodFigures>& methods, Json object);

}  // namespace martlet::cli
