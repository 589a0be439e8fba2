// Names of tables and columns in the mart file, and what to say of those that match nothing.
#include "mart/names.h"

#include <algorithm>

namespace martlet::mart {
namespace {

constexpr std::size_t most_suggestions = 3;

std::vector<std::string> full_names(const Mart& mart, const std::vector<ColumnId>& columns) {
  std::vector<std::string> names;
  for (const ColumnId column : columns) {
    if (names.size() < most_suggestions) names.push_back(mart.full_name(column));
  }
  return names;
}

Result<ColumnId> column_near(const Mart& mart, TableId table, const Node& node) {
  const std::string name = TRY(text_of(node));
  if (const auto own = find_written(mart.tables[table].columns, name)) return ColumnId{table, *own};
  if (name.contains('.')) return qualified_column_of(mart, node);
  return unknown_column(mart, table, name, node.place);
}

std::unexpected<Error> no_way(const Mart& mart, TableId from, TableId to, const Place& place) {
  const bool backwards = !mart.paths(to, from).empty();
  return bad_input(cat("table ", shown(mart.tables[from].name), " does not join to ", shown(mart.tables[to].name),
                       backwards ? ": joins lead from many to one, and these lead the other way"
                                 : ": no many-to-one join under \"joins\" leads there"),
                   place);
}

std::string route(const Mart& mart, const JoinPath& path) {
  std::vector<std::string> steps;
  for (const JoinId id : path) {
    const Join& join = mart.joins[id];
    steps.push_back(mart.full_name({join.from, join.from_columns.front()}));
  }
  return join(steps, " then ");
}

}  // namespace

std::string unquoted(std::string_view name) {
  name = trim(name);
  if (name.size() < 2) return std::string(name);
  const std::string_view inside = name.substr(1, name.size() - 2);
  if (name.front() == '"' && name.back() == '"') return replace_all(inside, "\"\"", "\"");
  const bool quoted = (name.front() == '`' && name.back() == '`') || (name.front() == '[' && name.back() == ']');
  return std::string(quoted ? inside : name);
}

std::vector<std::pair<std::string_view, std::string_view>> cuts_of(std::string_view name) {
  constexpr std::size_t most = 16;  // so that a text of nothing but dots is not searched for at each
  std::vector<std::pair<std::string_view, std::string_view>> cuts;
  for (auto dot = name.find('.'); dot != std::string_view::npos && cuts.size() < most; dot = name.find('.', dot + 1)) {
    cuts.emplace_back(name.substr(0, dot), name.substr(dot + 1));
  }
  return cuts;
}

std::optional<ColumnId> find_qualified_column(const Mart& mart, std::string_view name) {
  for (const auto& [first, rest] : cuts_of(name)) {
    const auto table = find_written(mart.tables, first);
    if (!table) continue;
    if (const auto column = find_written(mart.tables[*table].columns, rest)) return ColumnId{*table, *column};
  }
  return std::nullopt;
}

std::vector<ColumnId> columns_named(const Mart& mart, std::string_view name) {
  std::vector<ColumnId> found;
  for (TableId table = 0; table < mart.tables.size(); ++table) {
    if (const auto column = find_written(mart.tables[table].columns, name)) found.push_back({table, *column});
  }
  return found;
}

std::unexpected<Error> unknown_table(const Mart& mart, std::string_view name, const Place& place) {
  auto mistake = unknown("table", unquoted(name), place, names_of(mart.tables));
  if (find_written(mart.schema.tables, name)) {
    mistake.error().message = cat("table ", shown(unquoted(name)), " is in the source, but not under \"tables\"");
  }
  return mistake;
}

std::unexpected<Error> unknown_column(const Mart& mart, TableId table, std::string_view name, const Place& place) {
  const Table& owner = mart.tables[table];
  const std::string where = cat("in table ", shown(owner.name));
  auto on_parents = columns_named(mart, name);
  std::erase_if(on_parents, [&](ColumnId column) { return mart.paths(table, column.table).empty(); });
  if (on_parents.empty()) return unknown("column", unquoted(name), place, names_of(owner.columns), where);
  auto mistake = unknown("column", unquoted(name), place, {}, where);
  auto& suggestions = mistake.error().suggestions = full_names(mart, on_parents);
  for (auto& near : nearest(name, names_of(owner.columns), 1)) suggestions.push_back(std::move(near));
  return mistake;
}

std::unexpected<Error> unknown_qualified_column(const Mart& mart, std::string_view name, const Place& place) {
  const auto cuts = cuts_of(name);
  for (const auto& [first, rest] : cuts) {
    if (const auto table = find_written(mart.tables, first)) return unknown_column(mart, *table, rest, place);
  }
  if (!cuts.empty()) return unknown_table(mart, cuts.front().first, place);
  return bad_input(cat("write ", shown(name), " as table.column"), place, full_names(mart, columns_named(mart, name)));
}

std::unexpected<Error> unknown_thing(const Mart& mart, std::string_view kinds, std::string_view name,
                                     const Place& place, std::vector<std::string> others) {
  if (name.contains('.') || !columns_named(mart, name).empty()) return unknown_qualified_column(mart, name, place);
  if (nearest(name, others).empty()) {
    std::vector<ColumnId> near;
    for (TableId table = 0; table < mart.tables.size(); ++table) {
      const Table& owner = mart.tables[table];
      for (const auto& column : nearest(name, names_of(owner.columns), 1)) {
        near.push_back({table, *owner.find_column(column)});
      }
    }
    if (!near.empty()) return bad_input(cat("unknown ", kinds, ' ', shown(name)), place, full_names(mart, near));
  }
  return unknown(kinds, name, place, others);
}

Result<TableId> table_named(const Mart& mart, std::string_view name, const Place& place) {
  if (const auto table = find_written(mart.tables, name)) return *table;
  return unknown_table(mart, name, place);
}

Result<ColumnId> qualified_column_of(const Mart& mart, const Node& node) {
  const std::string name = TRY(text_of(node));
  if (const auto column = find_qualified_column(mart, name)) return *column;
  return unknown_qualified_column(mart, name, node.place);
}

Result<std::size_t> own_column_of(const Mart& mart, TableId table, const Node& node) {
  const ColumnId column = TRY(column_near(mart, table, node));
  if (column.table == table) return column.column;
  return bad_input(cat(shown(node.key), " takes a column of ", shown(mart.tables[table].name), " itself, not ",
                       shown(mart.full_name(column))),
                   node.place);
}

Result<ColumnId> reachable_column_of(const Mart& mart, TableId table, const Node& node) {
  const ColumnId column = TRY(column_near(mart, table, node));
  if (mart.paths(table, column.table).empty()) return no_way(mart, table, column.table, node.place);
  return column;
}

Result<JoinPath> path_between(const Mart& mart, TableId from, TableId to, const Place& place) {
  const auto paths = mart.paths(from, to);
  if (paths.empty()) return no_way(mart, from, to, place);
  if (paths.size() == 1) return paths.front();
  return bad_input(cat("table ", shown(mart.tables[from].name), " reaches ", shown(mart.tables[to].name), " both by ",
                       route(mart, paths[0]), " and by ", route(mart, paths[1]),
                       "; give a name to each join but those of the usual way, or use a join's name here"),
                   place);
}

}  // namespace martlet::mart
