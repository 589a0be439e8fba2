// The many-to-one joins of a mart, for finding ways from a table up to its parents. Self-joins are left out.
#pragma once

#include <cstddef>
#include <vector>

#include "mart/mart.h"

namespace martlet::mart {

class JoinGraph {
 public:
  // A ladder of diamonds has exponentially many shortest ways, and a few are enough to show that there is a choice.
  static constexpr std::size_t max_paths = 32;

  explicit JoinGraph(const Mart& mart);  // borrows its joins

  [[nodiscard]] std::vector<JoinPath> paths(TableId from, TableId to) const;  // see Mart::paths
  // The tables one join up from those of `level` that are not yet `seen`, which it marks.
  std::vector<TableId> parents(const std::vector<TableId>& level, bool named_too, std::vector<bool>& seen) const;

 private:
  [[nodiscard]] std::vector<JoinPath> shortest(TableId from, TableId to, bool named_too) const;

  const std::vector<Join>& joins_;
  std::vector<std::vector<JoinId>> leaving_;  // by table
};

}  // namespace martlet::mart
