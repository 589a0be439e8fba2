// The conditions of a question hang on a tree of joins that grows from the table that is read. A branch that goes down
// to a table with many rows for each becomes a Has, which one of those rows must meet as a whole.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "english/parse/draft.h"

namespace martlet::english {

class JoinTree {
 public:
  JoinTree(Draft& draft, TableId root) : draft_(draft), nodes_{{root}} {}
  void clear() { nodes_ = {{nodes_[0].table}}; }

  // The table's node. With `apart`, it shares no row below the root with what is there already.
  std::optional<std::size_t> grow(TableId table, std::optional<JoinId> via, bool apart = false);
  [[nodiscard]] bool is_below(std::size_t node) const { return nodes_[node].below; }
  [[nodiscard]] std::size_t depth(std::size_t node) const { return nodes_[node].depth; }
  std::vector<Filter>& filters(std::size_t node) { return nodes_[node].filters; }
  [[nodiscard]] std::vector<Filter> written(std::size_t at = 0) const;

 private:
  struct Node {
    TableId table = 0;
    Step step;
    bool below = false;
    std::size_t depth = 0;
    std::vector<std::size_t> children;
    std::vector<Filter> filters;
  };

  // The rows that the step starts from could reach its table some other way, which the compiler would take.
  [[nodiscard]] bool has_shorter_way(std::size_t parent, std::size_t child) const;

  Draft& draft_;
  std::vector<Node> nodes_;
};

}  // namespace martlet::english
