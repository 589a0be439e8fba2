// A small mart in any engine, with tasks, in a folder that a test may change.
#pragma once

#include <memory>
#include <string>

#include "dialects/sqlite/dialect.h"
#include "env/episode.h"
#include "env/task_set.h"
#include "sql/dialect.h"
#include "support/helpers.h"

namespace martlet::env {

// mart.yaml and tasks.yaml.
test::Scratch nursery(Dialect dialect = dialects::sqlite);
std::string nursery_source(Dialect dialect, const std::string& more_statements = "");

// Those of tasks.yaml in the folder; or, given gold, the one task "only".
std::unique_ptr<TaskSet> tasks_in(const test::Scratch& folder, const Settings& settings = {},
                                  const std::string& gold = "");
Turn step(Episode& episode, const std::string& tool, const std::string& argument, const Json& value);

}  // namespace martlet::env
