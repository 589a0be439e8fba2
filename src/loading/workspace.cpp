#include "loading/workspace.h"

#include "retrieval/index/library.h"

namespace martlet::loading {

Result<std::shared_ptr<tools::Workspace>> open_workspace(const std::string& path, const WorkspaceOptions& options) {
  return workspace_over(TRY(load_mart(path, options.load)), options.cancel, options.search);
}

Result<std::shared_ptr<tools::Workspace>> workspace_over(mart::Loaded loaded, const std::atomic<bool>* cancel,
                                                         const retrieval::SearchOptions& search) {
  TRY(policy::check_mart(*loaded.mart));
  auto library = std::make_shared<retrieval::Library>(
      retrieval::Folder{loaded.mart->documents, loaded.mart->has_tenants()}, search);
  return tools::Workspace::hosted(std::move(loaded), cancel, std::move(library), {});
}

}  // namespace martlet::loading
