// Opens a mart file with its source and its documents.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "loading/mart.h"
#include "tools/session.h"

namespace martlet::loading {

struct WorkspaceOptions {
  LoadOptions load;
  const std::atomic<bool>* cancel = nullptr;  // stops every query of every session
  retrieval::SearchOptions search;
};

Result<std::shared_ptr<tools::Workspace>> open_workspace(const std::string& path, const WorkspaceOptions& options = {});
Result<std::shared_ptr<tools::Workspace>> workspace_over(mart::Loaded loaded, const std::atomic<bool>* cancel = nullptr,
                                                         const retrieval::SearchOptions& search = {});

}  // namespace martlet::loading
