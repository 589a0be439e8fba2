// The flags that say how questions are answered, for `ask`, `serve` and `mcp`.
#pragma once

#include <memory>
#include <vector>

#include "agent/assistant.h"
#include "cli/command.h"

namespace martlet::cli {

// `own`, then --engine, the limits of a question, and the model's flags.
std::vector<Option> with_assistant_options(std::vector<Option> own);
Result<std::shared_ptr<agent::Assistant>> open_assistant(const Arguments& arguments);

// For a command that has its own --engine and --max-cost: the other limits, and settings with no mode or model yet.
std::vector<Option> with_agent_limits(std::vector<Option> own);
Result<agent::Settings> agent_limits(const Arguments& arguments);

}  // namespace martlet::cli
