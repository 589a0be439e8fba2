// The sessions of one workspace, by caller, within a bound on their memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "base/random.h"
#include "tools/session.h"

namespace martlet::tools {

// Its owner locks around it. Each session is a Memo, which says how much it holds.
class SessionCache {
 public:
  static constexpr std::size_t default_bytes = 512U << 20;

  explicit SessionCache(std::size_t most_bytes = default_bytes) : most_bytes_(most_bytes) {}

  // Null if there is none. Both may drop other callers' sessions, which live on while they are in use.
  std::shared_ptr<Session> find(const policy::Caller& caller);
  void add(std::shared_ptr<Session> session);  // of a caller who has none here

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    std::shared_ptr<Session> session;
    std::size_t bytes = 0;
    std::uint64_t last_use = 0;
  };

  void use(Entry& entry);
  void weigh_used();
  void drop_one();

  std::size_t most_bytes_;
  std::map<policy::Caller, Entry> by_caller_;
  std::vector<Entry*> entries_;
  std::set<Entry*> in_use_;  // these may have grown since they were weighed
  std::size_t bytes_ = 0;
  std::uint64_t uses_ = 0;
  Random random_{1};
};

}  // namespace martlet::tools
