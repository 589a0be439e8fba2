// Searches the mart's joins.
#include "query/routes.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

using mart::TableId;

bool takes(const Route& route, mart::JoinId join) { return std::ranges::contains(route, join, &Step::join); }

std::vector<Route> routes_up(TableId from, TableId to, const mart::Mart& mart) {
  std::vector<Route> found;
  for (const mart::JoinPath& path : mart.paths(from, to)) found.push_back(upward(path));
  return found;
}

std::vector<Route> routes_down(TableId from, TableId to, const mart::Mart& mart) {
  std::vector<Route> found = routes_up(to, from, mart);
  for (Route& route : found) {
    std::ranges::reverse(route);
    for (Step& step : route) step.down = true;
  }
  return found;
}

std::vector<Route> each_then_each(const std::vector<Route>& firsts, const std::vector<Route>& seconds) {
  std::vector<Route> found;
  for (const Route& first : firsts) {
    for (const Route& second : seconds) {
      found.push_back(first);
      found.back().append_range(second);
    }
  }
  return found;
}

std::vector<Route> shortest(std::vector<Route> found) {
  if (found.empty()) return found;
  const std::size_t least = std::ranges::min(found, {}, &Route::size).size();
  std::erase_if(found, [&](const Route& route) { return route.size() > least; });
  return found;
}

// By table: whether it is the one given, or joins in one direction lead to it from there.
std::vector<bool> reached_from(TableId table, bool down, const mart::Mart& mart) {
  std::vector<bool> reached(mart.tables.size());
  reached[table] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const mart::Join& join : mart.joins) {
      const auto [origin, destination] = down ? std::pair(join.to, join.from) : std::pair(join.from, join.to);
      if (reached[origin] && !reached[destination]) reached[destination] = grew = true;
    }
  }
  return reached;
}

std::vector<Route> routes_by_bridges(TableId from, TableId to, const mart::Mart& mart) {
  const std::vector<bool> below_start = reached_from(from, true, mart);
  const std::vector<bool> below_end = reached_from(to, true, mart);
  std::vector<Route> found;
  for (TableId bridge = 0; bridge < mart.tables.size(); ++bridge) {
    if (!below_start[bridge] || !below_end[bridge]) continue;
    const std::vector<Route> down = routes_down(from, bridge, mart);
    if (!down.empty()) found.append_range(each_then_each(down, routes_up(bridge, to, mart)));
  }
  return found;
}

// The shortest ways across several bridges, for tables that nothing simpler connects.
std::vector<Route> long_routes(TableId from, TableId to, const mart::Mart& mart) {
  constexpr std::size_t most_steps = 6;
  constexpr std::size_t most_ways = 4;  // to one table; more than one is ambiguous already
  std::vector<std::vector<Route>> ways(mart.tables.size());
  ways[from] = {Route{}};
  for (std::size_t length = 0; length < most_steps && ways[to].empty(); ++length) {
    for (mart::JoinId id = 0; id < mart.joins.size(); ++id) {
      for (const Step step : {Step{id, false}, Step{id, true}}) {
        const TableId origin = step.down ? mart.joins[id].to : mart.joins[id].from;
        std::vector<Route>& onward = ways[step.destination(mart)];
        if (ways[origin].empty() || ways[origin].front().size() != length) continue;
        if (!onward.empty() && (onward.front().size() <= length || onward.size() >= most_ways)) continue;
        onward.append_range(each_then_each(ways[origin], {{step}}));
      }
    }
  }
  const auto named = [&](const Route& route) {
    return std::ranges::any_of(route, [&](const Step& step) { return !mart.joins[step.join].name.empty(); });
  };
  if (!std::ranges::all_of(ways[to], named)) std::erase_if(ways[to], named);
  return ways[to];
}

// Bridges of every length are kept, so that `via` can pick a longer one.
std::vector<Route> candidates(TableId from, TableId to, const mart::Mart& mart) {
  std::vector<Route> found = routes_up(from, to, mart);
  if (found.empty()) found = routes_by_bridges(from, to, mart);
  if (!found.empty()) return found;
  const std::vector<bool> above_start = reached_from(from, false, mart);
  for (TableId above = 0; above < mart.tables.size(); ++above) {
    if (above_start[above] && above != from)
      found.append_range(each_then_each(routes_up(from, above, mart), routes_by_bridges(above, to, mart)));
  }
  return found.empty() ? long_routes(from, to, mart) : found;
}

std::vector<Route> routes_through(TableId from, TableId to, mart::JoinId via, const mart::Mart& mart) {
  const mart::Join& join = mart.joins[via];
  const std::vector<Route> onward = each_then_each({{Step{via, false}}}, routes_up(join.to, to, mart));
  if (!onward.empty()) {
    std::vector<Route> before = shortest(candidates(from, join.from, mart));
    // To come down this join and go back up it would lead nowhere, so a bridge is entered by another of its joins.
    std::erase_if(before, [&](const Route& route) { return takes(route, via); });
    for (mart::JoinId other = 0; other < mart.joins.size() && before.empty(); ++other) {
      if (other != via && mart.joins[other].from == join.from && mart.joins[other].to == from)
        before = {{{other, true}}};
    }
    if (!before.empty()) return each_then_each(before, onward);
  }
  const std::vector<Route> below = each_then_each({{Step{via, true}}}, shortest(candidates(join.from, to, mart)));
  return each_then_each(routes_up(from, join.to, mart), below);
}

}  // namespace

Route upward(const mart::JoinPath& path) {
  Route route;
  for (const mart::JoinId join : path) route.push_back({join, false});
  return route;
}

bool repeats_rows(const Route& route) { return std::ranges::any_of(route, &Step::down); }

std::vector<Route> routes(TableId from, TableId to, std::optional<mart::JoinId> via, const mart::Mart& mart) {
  if (from == to && !via) return {Route{}};
  std::vector<Route> found = candidates(from, to, mart);
  if (via) {
    std::erase_if(found, [&](const Route& route) { return !takes(route, *via); });
    if (found.empty()) found = routes_through(from, to, *via, mart);
  }
  return shortest(std::move(found));
}

std::vector<mart::JoinId> telling_joins(const std::vector<Route>& choices) {
  std::vector<mart::JoinId> joins;
  for (const Route& route : choices) {
    const auto takers = [&](const Step& step) {
      return std::ranges::count_if(choices, [&](const Route& other) { return takes(other, step.join); });
    };
    joins.push_back(std::ranges::min(route, {}, takers).join);
  }
  return joins;
}

std::optional<mart::JoinId> join_from(mart::ColumnId column, const mart::Mart& mart) {
  for (mart::JoinId id = 0; id < mart.joins.size(); ++id) {
    const mart::Join& join = mart.joins[id];
    if (join.range) continue;
    if (join.from == column.table && join.from_columns.size() == 1 && join.from_columns[0] == column.column) return id;
  }
  return std::nullopt;
}

bool is_unique(mart::ColumnId column, const mart::Mart& mart) {
  return std::ranges::contains(mart.tables[column.table].unique_keys, std::vector{column.column});
}

bool holds_a_unit(mart::ColumnId column, const mart::Mart& mart) {
  return std::ranges::any_of(mart.tables, [&](const mart::Table& table) {
    return std::ranges::any_of(table.columns, [&](const mart::Column& amount) {
      const auto* unit = std::get_if<mart::ColumnId>(&amount.unit);
      return unit && *unit == column;
    });
  });
}

bool same_unit(mart::ColumnId one, mart::ColumnId other, const mart::Mart& mart) {
  if (one == other) return true;
  return iequals(mart.column(one).name, mart.column(other).name) &&
         (holds_a_unit(one, mart) || holds_a_unit(other, mart));
}

std::optional<Field> counterpart(const Field& field, TableId table, const mart::Mart& mart) {
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  if (!column || field.via) return std::nullopt;
  if (const auto id = join_from(*column, mart); id && mart.joins[*id].name.empty()) {
    const mart::Join& join = mart.joins[*id];
    if (leads_to(table, join.to, mart)) return Field{mart::ColumnId{join.to, join.to_columns[0]}};
  }
  const auto unit_in = [&](TableId holder) -> std::optional<Field> {
    const auto index = mart.tables[holder].find_column(mart.column(*column).name);
    if (!index || !same_unit(*column, {holder, *index}, mart) || !leads_to(table, holder, mart)) return std::nullopt;
    return Field{mart::ColumnId{holder, *index}};
  };
  std::optional<Field> found = unit_in(table);
  for (TableId holder = 0; !found && holder < mart.tables.size(); ++holder) found = unit_in(holder);
  return found;
}

Field as_seen_from(TableId table, const Field& field, const mart::Mart& mart) {
  const TableId holder = table_of(field, mart);
  if (leads_to(table, holder, mart) || leads_to(holder, table, mart)) return field;
  return counterpart(field, table, mart).value_or(field);
}

}  // namespace martlet::query
