// The `joins` of a mart file, and what follows them from table to table: time columns and tenants.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "mart/join_graph.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"
#include "sql/rules/semantics.h"

namespace martlet::mart {
namespace {

struct Side {
  TableId table = 0;
  std::vector<std::size_t> columns;
};

Result<Side> side_of(const Mart& mart, const Node& join, std::string_view key) {
  const Node& node = *TRY(required(join, key, "a join"));
  Side side;
  for (const Node& item : items(node)) {
    const ColumnId column = TRY(qualified_column_of(mart, item));
    if (!side.columns.empty() && column.table != side.table) {
      return bad_input(cat("the columns of a join's ", in_quotes(key), " must be of one table"), item.place);
    }
    side.table = column.table;
    side.columns.push_back(column.column);
  }
  if (side.columns.empty()) return bad_input(cat(in_quotes(key), " is empty; it takes a table.column"), node.place);
  return side;
}

Result<Join> join_of(const Mart& mart, const Node& node) {
  TRY(check_keys(node, keys::join));
  Side from = TRY(side_of(mart, node, "from"));
  Side to = TRY(side_of(mart, node, "to"));
  if (from.columns.size() != to.columns.size()) {
    return bad_input(cat("a join needs as many columns in \"to\" as in \"from\", and this has ", to.columns.size(),
                         " and ", from.columns.size()),
                     node.place);
  }
  if (from.table == to.table && from.columns == to.columns)
    return bad_input("this joins a column to itself", node.place);
  std::string name = TRY(prose_of(node["name"]));
  Join join{from.table, to.table, std::move(from.columns), std::move(to.columns), std::move(name), node.place};
  TRY(read_join_range(node, mart, join));
  return join;
}

std::unexpected<Error> second_join(const Mart& mart, const Join& join, int first_line) {
  const std::string from = shown(mart.tables[join.from].name);
  if (!join.name.empty()) {
    return bad_input(cat("table ", from, " has a join named ", shown(join.name), " on line ", first_line, " already"),
                     join.place);
  }
  return bad_input(cat("a second join from ", from, " to ", shown(mart.tables[join.to].name),
                       " needs a \"name\"; the first is on line ", first_line),
                   join.place);
}

// A word such as `none` is the keyword, and in another case too unless the table has such a column.
bool is_keyword(const Node& node, std::string_view keyword, const Table& table) {
  return node.text == keyword || (iequals(node.text, keyword) && !table.find_column(node.text));
}

// The time columns of the nearest parents that state one. The search ends at a parent that says `none`.
std::vector<ColumnId> nearest_times(const Mart& mart, const JoinGraph& graph, const std::vector<bool>& stated,
                                    TableId table, bool named_too) {
  std::vector<bool> seen(mart.tables.size());
  seen[table] = true;
  std::vector<ColumnId> times;
  for (std::vector<TableId> level{table}; !level.empty() && times.empty();) {
    level = graph.parents(level, named_too, seen);
    for (const TableId parent : level) {
      const auto& time = mart.tables[parent].time;
      if (stated[parent] && time && !std::ranges::contains(times, *time)) times.push_back(*time);
    }
    std::erase_if(level, [&](TableId parent) { return stated[parent]; });
  }
  return times;
}

Result<JoinId> first_join_via(const Mart& mart, TableId table, const Node& via) {
  const std::string name = TRY(text_of(via));
  auto direct = joins_via(mart, table, name);
  std::erase_if(direct, [&](JoinId id) { return mart.joins[id].from != table; });
  if (const auto only = preferred_join(mart, direct)) return *only;
  const TableId other = TRY(table_named(mart, name, via.place));
  if (other == table) return bad_input("a table cannot take its tenant from itself", via.place);
  if (mart.tables[other].tenancy.kind == Tenancy::Kind::shared) {
    return bad_input(cat("table ", shown(name), " is shared, and so has no tenant to pass on"), via.place);
  }
  return TRY(path_between(mart, table, other, via.place)).front();
}

// Every chain of `via` must end at a tenant column.
Status check_via(const Mart& mart, TableId start, const Place& place) {
  TableId table = start;
  for (std::size_t steps = 0; mart.tables[table].tenancy.kind == Tenancy::Kind::via; ++steps) {
    if (steps == mart.tables.size()) {
      return bad_input(cat("\"via\" leads from table ", shown(mart.tables[start].name),
                           " round in a circle, and never to a tenant column"),
                       place);
    }
    table = mart.joins[mart.tables[table].tenancy.join].to;
  }
  if (table == start || mart.tables[table].tenancy.kind == Tenancy::Kind::column) return {};
  return bad_input(cat("table ", shown(mart.tables[table].name), " is shared, and so has no tenant to pass on"), place);
}

Status read_own_tenancy(const Node& node, TableId id, const Node& example, Mart& mart) {
  Table& table = mart.tables[id];
  const Node& tenant = node["tenant"];
  if (!tenant.given()) {
    return bad_input(cat("table ", shown(table.name), " needs a \"tenant\", since table ", shown(example.key),
                         " has one: a column, {via: table} or shared"),
                     node.place);
  }
  if (is_keyword(tenant, "shared", table)) {
    table.tenancy.kind = Tenancy::Kind::shared;
  } else if (!tenant.is(Node::Kind::map)) {
    table.tenancy = {.kind = Tenancy::Kind::column, .column = TRY(own_column_of(mart, id, tenant))};
  }
  return {};
}

}  // namespace

std::vector<JoinId> joins_via(const Mart& mart, TableId table, std::string_view name) {
  const auto other = find_written(mart.tables, name);
  std::vector<JoinId> found;
  for (JoinId id = 0; id < mart.joins.size(); ++id) {
    const Join& join = mart.joins[id];
    if (join.from == join.to || (join.from != table && join.to != table)) continue;
    const TableId far = join.from == table ? join.to : join.from;
    if (other ? far == *other : iequals(join.name, name)) found.push_back(id);
  }
  return found;
}

std::optional<JoinId> preferred_join(const Mart& mart, std::vector<JoinId> joins) {
  if (joins.size() > 1) std::erase_if(joins, [&](JoinId id) { return !mart.joins[id].name.empty(); });
  return joins.size() == 1 ? std::optional(joins.front()) : std::nullopt;
}

Status read_joins(const Node& root, Mart& mart) {
  std::map<std::pair<TableId, std::variant<TableId, std::string>>, int> lines;  // by its table, then parent or name
  for (const Node& node : items(root["joins"])) {
    Join join = TRY(join_of(mart, node));
    const auto [first, is_new] = join.name.empty() ? lines.insert({{join.from, join.to}, node.place.line})
                                                   : lines.insert({{join.from, lower(join.name)}, node.place.line});
    if (!is_new) return second_join(mart, join, first->second);
    if (!join.to_version) add_unique_key(mart.tables[join.to], join.to_columns);
    mart.joins.push_back(std::move(join));
  }
  for (JoinId id = 0; id < mart.joins.size(); ++id) TRY(read_as_of(items(root["joins"])[id], id, mart));
  return link_entities(root, mart);
}

Result<std::optional<ColumnId>> time_column_of(const Mart& mart, TableId table, const Node& node) {
  if (is_keyword(node, "none", mart.tables[table])) return std::nullopt;
  const ColumnId id = TRY(reachable_column_of(mart, table, node));
  const Column& column = mart.column(id);
  if (column.date_form != DateForm::date) return id;
  // Text may hold dates anywhere, and SQLite keeps them in columns of any declared type.
  if (mart.dialect->semantics.dynamic_types || (!is_number(column.type) && column.type != Type::boolean)) return id;
  std::vector<std::string> dated;
  for (const Column& other : mart.tables[id.table].columns) {
    if (is_time(other.type) && dated.size() < 3) dated.push_back(other.name);
  }
  return bad_input(
      cat("\"time\" takes a date or a timestamp, and ", shown(mart.full_name(id)), " is ", name_of(column.type),
          column.type == Type::integer ? "; if it holds years, give its table \"grain: year\"" : ""),
      node.place, dated);
}

Status read_times(const Node& root, Mart& mart) {
  const auto& nodes = root["tables"].children;
  std::vector<bool> stated(nodes.size());
  for (TableId id = 0; id < nodes.size(); ++id) {
    stated[id] = nodes[id]["time"].given();
    if (stated[id]) mart.tables[id].time = TRY(time_column_of(mart, id, nodes[id]["time"]));
    if (const auto& validity = mart.tables[id].validity; validity && !stated[id]) {
      mart.tables[id].time = ColumnId{id, validity->range.start};
      stated[id] = validity->key.empty();  // when a version began says nothing of the rows that join to it
    }
  }
  const JoinGraph graph(mart);
  const bool any_stated = std::ranges::contains(stated, true);
  for (TableId id = 0; any_stated && id < nodes.size(); ++id) {
    if (stated[id] || mart.tables[id].time) continue;
    auto times = nearest_times(mart, graph, stated, id, false);
    if (times.empty()) times = nearest_times(mart, graph, stated, id, true);
    if (times.size() == 1) mart.tables[id].time = times.front();
  }
  for (TableId id = 0; id < nodes.size(); ++id) TRY(settle_levels(nodes[id], id, mart));
  return {};
}

Status read_tenancy(const Node& root, Mart& mart) {
  const auto& nodes = root["tables"].children;
  const auto example = std::ranges::find_if(nodes, [](const Node& node) { return node["tenant"].given(); });
  if (example == nodes.end()) return {};
  for (TableId id = 0; id < nodes.size(); ++id) TRY(read_own_tenancy(nodes[id], id, *example, mart));
  for (TableId id = 0; id < nodes.size(); ++id) {
    if (!nodes[id]["tenant"].is(Node::Kind::map)) continue;
    const Node& via = *TRY(sole_member(nodes[id]["tenant"], keys::via));
    mart.tables[id].tenancy = {.kind = Tenancy::Kind::via, .join = TRY(first_join_via(mart, id, via))};
    if (mart.joins[mart.tables[id].tenancy.join].range)
      return bad_input("a tenant cannot be taken along a range join; name a column, or another table", via.place);
  }
  for (TableId id = 0; id < nodes.size(); ++id) TRY(check_via(mart, id, nodes[id]["tenant"].place));
  return {};
}

}  // namespace martlet::mart
