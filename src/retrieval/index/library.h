// The documents in a folder.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "retrieval/index/folder.h"
#include "retrieval/search.h"

namespace martlet::retrieval {

inline constexpr std::size_t max_query_bytes = 8000;
inline constexpr double default_threshold = 0.25;  // docs/benchmarks.md says how it was chosen

class Cache;

// Nothing is read until it is asked for, and each call sees the files as they are then.
class Library final : public Collection {
 public:
  Library(Folder folder, SearchOptions options);

  [[nodiscard]] bool has_documents(const Tenant& tenant) const override;
  [[nodiscard]] Result<Contents> contents(const Tenant& tenant) const override;

  [[nodiscard]] Result<Found> search(const Tenant& tenant, std::string_view query,
                                     const std::atomic<bool>* cancel = nullptr) const override;
  [[nodiscard]] std::size_t cached_bytes() const;

 private:
  Folder folder_;
  SearchOptions options_;
  std::shared_ptr<Cache> cache_;
};

}  // namespace martlet::retrieval
