// What the commands share: the common flags, and opening what they name.
#pragma once

#include <memory>
#include <vector>

#include "cli/command.h"
#include "cli/render/terminal.h"
#include "db/source.h"
#include "loading/workspace.h"
#include "tools/session.h"

namespace martlet::cli {

// `own`, then --mart, --source, --role, --tenant, --attr, --json and --no-sandbox.
std::vector<Option> with_common_options(std::vector<Option> own);

Result<std::string> mart_path(const Arguments& arguments);
db::OpenOptions open_options(const Arguments& arguments);  // reports progress on standard error
Result<loading::WorkspaceOptions> workspace_options(const Arguments& arguments);
Result<std::shared_ptr<tools::Workspace>> open_workspace(const Arguments& arguments);
Result<policy::Caller> caller_of(const Arguments& arguments);
Result<std::shared_ptr<tools::Session>> open_session(const Arguments& arguments);

}  // namespace martlet::cli
