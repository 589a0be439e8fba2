#include "tools/memo.h"

#include <algorithm>
#include <utility>

#include "base/date.h"
#include "tools/documentation/documentation.h"

namespace martlet::tools {

Result<Memo::Kept> Memo::recall(const std::string& key, const std::function<Result<Kept>()>& make) {
  {
    const std::scoped_lock lock(kept_mutex_);
    std::erase_if(kept_, [now = monotonic_ms()](const auto& entry) { return now - entry.second.made_at_ms > kept_ms; });
    if (const auto known = kept_.find(key); known != kept_.end()) return known->second.documentation;
  }
  // Made without the lock, so that a slow table does not hold up the others.
  Kept made = TRY(make());
  constexpr std::size_t bytes_a_letter = 8;  // most of its strings and lists are short
  const std::size_t size = to_markdown(*made).size() * bytes_a_letter;
  const std::scoped_lock lock(kept_mutex_);
  while (!kept_.empty() && documentation_bytes() + size > most_documentation_bytes)
    kept_.erase(std::ranges::min_element(kept_, {}, [](const auto& entry) { return entry.second.made_at_ms; }));
  kept_[key] = {monotonic_ms(), made, size};
  return made;
}

Memo::Attachment& Memo::attachment(std::type_index type, const std::function<std::unique_ptr<Attachment>()>& make) {
  {
    const std::scoped_lock lock(kept_mutex_);
    if (const auto known = attachments_.find(type); known != attachments_.end()) return *known->second;
  }
  auto made = make();
  const std::scoped_lock lock(kept_mutex_);
  return *attachments_.try_emplace(type, std::move(made)).first->second;
}

std::size_t Memo::documentation_bytes() const {
  std::size_t total = 0;
  for (const auto& [key, entry] : kept_) total += entry.bytes;
  return total;
}

std::size_t Memo::bytes() const {
  const std::scoped_lock lock(kept_mutex_);
  std::size_t total = documentation_bytes();
  for (const auto& [type, attachment] : attachments_) total += attachment->bytes();
  return total;
}

}  // namespace martlet::tools
