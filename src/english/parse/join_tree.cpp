#include "english/parse/join_tree.h"

#include <algorithm>
#include <utility>

namespace martlet::english {

std::optional<std::size_t> JoinTree::grow(TableId table, std::optional<JoinId> via, bool apart) {
  const bool to_itself = via && draft_.mart.joins[*via].from == draft_.mart.joins[*via].to;
  const auto route = draft_.route(nodes_[0].table, table, to_itself ? std::nullopt : via);
  if (!route) return std::nullopt;
  std::size_t at = 0;
  for (const Step step : *route) {
    const auto& children = nodes_[at].children;
    const auto known =
        std::find_if(children.rbegin(), children.rend(), [&](std::size_t child) { return nodes_[child].step == step; });
    if (known != children.rend() && !(apart && step.down)) {
      at = *known;
      continue;
    }
    nodes_[at].children.push_back(nodes_.size());
    nodes_.push_back({step.destination(draft_.mart), step, nodes_[at].below || step.down, nodes_[at].depth + 1});
    at = nodes_.size() - 1;
  }
  return at;
}

std::vector<Filter> JoinTree::written(std::size_t at) const {
  std::vector<Filter> filters = nodes_[at].filters;
  for (const std::size_t child : nodes_[at].children) {
    const Step step = nodes_[child].step;
    std::vector<Filter> inner = written(child);
    const std::optional<JoinId> via =
        draft_.needs_naming(step.join) || has_shorter_way(at, child) ? std::optional(step.join) : std::nullopt;
    if (step.down) {
      filters.push_back({Filter::Has{nodes_[at].table, nodes_[child].table, std::move(inner), {}, via}});
      continue;
    }
    for (Filter& filter : inner) filters.push_back(via ? along(std::move(filter), *via) : std::move(filter));
  }
  return filters;
}

bool JoinTree::has_shorter_way(std::size_t parent, std::size_t child) const {
  if (nodes_[child].step.down || parent == 0 || nodes_[parent].step.down) return false;
  std::size_t root = parent;
  while (root != 0 && !nodes_[root].step.down) {
    const std::size_t below = root;
    root = std::ranges::find_if(nodes_, [&](const Node& node) { return std::ranges::contains(node.children, below); }) -
           nodes_.begin();
  }
  const auto ways = draft_.mart.paths(nodes_[root].table, nodes_[child].table);
  return ways.size() != 1 || ways[0].back() != nodes_[child].step.join;
}

}  // namespace martlet::english
