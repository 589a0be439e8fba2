// Finds names in a list without regard to case: by a scan while the list is short, and by hash once it is long, so
// that binding stays linear however many columns or CTEs a query has.
#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.h"

namespace martlet::bind {

class NameIndex {
 public:
  // Calls `visit(i)`, in order, for each i below `count` whose `name_at(i)` is `name`, until it returns false.
  // `list` identifies the list, which may grow between calls but not change.
  void find(const void* list, std::size_t count, const auto& name_at, std::string_view name, const auto& visit) {
    if (count <= short_list) {
      for (std::size_t i = 0; i < count; ++i) {
        if (iequals(name_at(i), name) && !visit(i)) return;
      }
      return;
    }
    Hashed& hashed = lists_[list];
    for (; hashed.count < count; ++hashed.count) hashed.places[lower(name_at(hashed.count))].push_back(hashed.count);
    const auto found = hashed.places.find(lower(name));
    if (found == hashed.places.end()) return;
    for (const std::size_t i : found->second) {
      if (i >= count || !visit(i)) return;
    }
  }

 private:
  static constexpr std::size_t short_list = 64;
  struct Hashed {
    std::size_t count = 0;
    std::unordered_map<std::string, std::vector<std::size_t>> places;
  };
  std::unordered_map<const void*, Hashed> lists_;
};

}  // namespace martlet::bind
