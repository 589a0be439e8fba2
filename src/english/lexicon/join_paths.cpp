#include "english/lexicon/join_paths.h"

#include <algorithm>
#include <cstdint>

namespace martlet::english {

JoinPaths::JoinPaths(const policy::Policy& policy) : mart_(policy.mart()), steps_(mart_.tables.size()) {
  for (mart::JoinId id = 0; id < mart_.joins.size(); ++id) {
    const mart::Join& join = mart_.joins[id];
    if (join.from == join.to || policy.join_access(id) == bind::Access::hidden) continue;
    steps_[join.from].push_back({id, false});
    steps_[join.to].push_back({id, true});
  }
}

std::vector<std::uint8_t> JoinPaths::distances_from(mart::TableId table) const {
  std::vector<std::uint8_t> distances(steps_.size(), longest + 1);
  distances[table] = 0;
  std::vector<mart::TableId> queue{table};
  for (std::size_t next = 0; next < queue.size() && distances[queue[next]] < longest; ++next) {
    for (const Step step : steps_[queue[next]]) {
      const mart::TableId other = step.destination(mart_);
      if (distances[other] <= longest) continue;
      distances[other] = distances[queue[next]] + 1;
      queue.push_back(other);
    }
  }
  return distances;
}

std::vector<Route> JoinPaths::between(mart::TableId from, mart::TableId to) const {
  const std::vector<std::uint8_t> left = distances_from(to);
  std::vector<Route> found;
  Route route;
  std::vector<mart::TableId> passed{from};
  std::size_t budget = 4000;  // steps tried, since a hub has thousands of ways through it
  const auto walk = [&](const auto& self, std::size_t length) -> void {
    if (passed.back() == to) {
      if (route.size() == length) found.push_back(route);
      return;
    }
    for (const Step step : steps_[passed.back()]) {
      const mart::TableId next = step.destination(mart_);
      if (route.size() + 1 + left[next] > length || std::ranges::contains(passed, next)) continue;
      if (found.size() == most || budget == 0) return;
      --budget;
      route.push_back(step);
      passed.push_back(next);
      self(self, length);
      route.pop_back();
      passed.pop_back();
    }
  };
  for (std::size_t length = left[from]; length <= std::min<std::size_t>(longest, left[from] + 2); ++length)
    walk(walk, length);
  return found;
}

}  // namespace martlet::english
