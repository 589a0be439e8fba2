#include "base/files.h"
#include "store/file_store.h"

namespace martlet::store {

Result<std::shared_ptr<Store>> Store::open(const std::string& path, bool create) {
  auto writer = TRY(Connection::open(path, create));
  auto reader = TRY(Connection::open(path, false));
  return std::make_shared<FileStore>(std::move(writer), std::move(reader));
}

std::string default_path(const std::string& mart_path) { return path_from(folder_of(mart_path), "martlet.store"); }

}  // namespace martlet::store
