#include "tools/memo.h"

#include "base/date.h"

namespace martlet::tools {

Result<Memo::Kept> Memo::recall(const std::string& key, const std::function<Result<Kept>()>& make) {
  {
    const std::scoped_lock lock(kept_mutex_);
    const auto known = kept_.find(key);
    if (known != kept_.end() && monotonic_ms() - known->second.first < kept_ms) return known->second.second;
  }
  // Made without the lock, so that a slow table does not hold up the others.
  Kept made = TRY(make());
  const std::scoped_lock lock(kept_mutex_);
  kept_[key] = {monotonic_ms(), made};
  return made;
}

}  // namespace martlet::tools
