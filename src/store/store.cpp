#include "base/text.h"
#include "db/url.h"
#include "platform/files.h"
#include "store/sql_store.h"

namespace martlet::store {

Result<std::shared_ptr<Store>> Store::open(const std::string& path, bool create) {
  const auto url = db::Url::cut(path);
  if (url && url->scheme != "postgresql" && url->scheme != "postgres")
    return bad_input(cat("a store is a file or postgresql://…, not ", url->scheme, "://…"));
  if (url) TRY(url->check());
  const auto connect = url ? open_postgres : open_file;
  auto writer = TRY(connect(path, create));
  auto reader = TRY(connect(path, false));
  return std::make_shared<SqlStore>(std::move(writer), std::move(reader));
}

std::string default_path(const std::string& mart_path) { return path_from(folder_of(mart_path), "martlet.store"); }

}  // namespace martlet::store
