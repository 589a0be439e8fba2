// Look-ups in a loaded mart, and the ways between its tables.
#include "mart/mart.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mart/join_graph.h"
#include "mart/keys.h"
#include "mart/names.h"

namespace martlet::mart {

std::string_view grain_name(Grain grain) { return keys::grains[std::to_underlying(grain)]; }

const Expression::Reference* Expression::reference(const sql::Expr& node) const {
  const auto found = std::ranges::find(references, &node, &Reference::node);
  return found != references.end() ? &*found : nullptr;
}

std::optional<ColumnId> Expression::only_column() const {
  const Reference* whole = reference(root());
  return whole != nullptr ? std::optional(whole->column) : std::nullopt;
}

std::optional<std::size_t> Table::find_column(std::string_view column) const { return find_named(columns, column); }

std::string Mart::full_name(ColumnId id) const { return cat(tables[id.table].name, '.', column(id).name); }
std::optional<TableId> Mart::find_table(std::string_view table) const { return find_named(tables, table); }
std::optional<MetricId> Mart::find_metric(std::string_view metric) const { return find_named(metrics, metric); }

bool Mart::has_tenants() const {
  return std::ranges::any_of(tables, [](const Table& table) {
    return table.tenancy.kind == Tenancy::Kind::column || table.tenancy.kind == Tenancy::Kind::via;
  });
}

std::vector<JoinPath> Mart::paths(TableId from, TableId to) const {
  if (from == to) return {JoinPath()};
  // The usual cases need no graph, which is slow to build for each column of a large mart.
  for (JoinId id = 0; id < joins.size(); ++id) {
    if (joins[id].from == from && joins[id].to == to && joins[id].name.empty()) return {JoinPath{id}};
  }
  if (!std::ranges::contains(joins, from, &Join::from) || !std::ranges::contains(joins, to, &Join::to)) return {};
  return JoinGraph(*this).paths(from, to);
}

JoinGraph::JoinGraph(const Mart& mart) : joins_(mart.joins), leaving_(mart.tables.size()) {
  for (JoinId id = 0; id < joins_.size(); ++id) {
    if (joins_[id].from != joins_[id].to) leaving_[joins_[id].from].push_back(id);
  }
}

std::vector<JoinPath> JoinGraph::paths(TableId from, TableId to) const {
  auto found = shortest(from, to, false);
  if (!found.empty()) return found;
  found = shortest(from, to, true);
  const auto named_steps = [&](const JoinPath& path) {
    return std::ranges::count_if(path, [&](JoinId id) { return !joins_[id].name.empty(); });
  };
  if (found.empty()) return found;
  const auto fewest = named_steps(std::ranges::min(found, {}, named_steps));
  std::erase_if(found, [&](const JoinPath& path) { return named_steps(path) > fewest; });
  return found;
}

std::vector<TableId> JoinGraph::parents(const std::vector<TableId>& level, bool named_too,
                                        std::vector<bool>& seen) const {
  std::vector<TableId> next;
  for (const TableId table : level) {
    for (const JoinId id : leaving_[table]) {
      const Join& join = joins_[id];
      if (seen[join.to] || (!named_too && !join.name.empty())) continue;
      seen[join.to] = true;
      next.push_back(join.to);
    }
  }
  return next;
}

std::vector<JoinPath> JoinGraph::shortest(TableId from, TableId to, bool named_too) const {
  std::vector<bool> seen(leaving_.size());
  seen[from] = true;
  std::vector<std::vector<TableId>> levels{{from}};
  while (!seen[to]) {
    levels.push_back(parents(levels.back(), named_too, seen));
    if (levels.back().empty()) return {};
  }
  // Back from the end, a level at a time. Every table of a level was reached, so no way that is begun is lost.
  std::vector<JoinPath> ways(1);
  for (levels.pop_back(); !levels.empty(); levels.pop_back()) {
    std::vector<JoinPath> longer;
    for (const JoinPath& way : ways) {
      const TableId start = way.empty() ? to : joins_[way.front()].from;
      for (const TableId table : levels.back()) {
        for (const JoinId id : leaving_[table]) {
          if (joins_[id].to != start || (!named_too && !joins_[id].name.empty()) || longer.size() == max_paths)
            continue;
          JoinPath& extended = longer.emplace_back(way);
          extended.insert(extended.begin(), id);
        }
      }
    }
    ways = std::move(longer);
  }
  return ways;
}

}  // namespace martlet::mart
