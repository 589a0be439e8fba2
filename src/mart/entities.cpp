// Tables with `entity_of`: the orders or customers that a flat table repeats on its rows. Each loads as a derived table
// with a join, so that no later stage need treat it differently.
#include <algorithm>

#include "base/text.h"
#include "mart/expressions.h"
#include "mart/names.h"
#include "mart/sections.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"

namespace martlet::mart {
namespace {

std::string flat_relation(const Mart& mart, const Table& flat) {
  return std::visit(
      Overloaded{[&](std::size_t physical) {
                   const db::TableInfo& info = mart.schema.tables[physical];
                   return cat(info.schema.empty() ? "" : mart.dialect.quote_name(info.schema) + '.',
                              mart.dialect.quote_name(info.name));
                 },
                 [](const sql::Tree& query) { return cat('(', sql::print(*query.query, query.dialect), ')'); }},
      flat.origin);
}

// The rows of one key agree, or all but one hold a null, so any of their values is the entity's.
std::string any_value(const Column& column, const std::string& name, Dialect dialect) {
  return cat(column.type == Type::boolean && dialect->semantics.booleans ? "bool_or(" : "max(", name, ')');
}

bool joins_by_key(const Mart& mart, const Join& join, TableId entity) {
  return join.from == mart.tables[entity].entity_of && join.to == entity && join.name.empty();
}

}  // namespace

Status take_entity(const Node& node, Mart& mart) {
  Table& table = mart.tables.back();
  const Node& of = node["entity_of"];
  for (const std::string_view other : {"from", "sql", "file"}) {
    if (node[other].given())
      return bad_input(cat("a table has \"entity_of\" or \"", other, "\", not both"), node[other].place);
  }
  const auto flat = find_written(mart.tables, TRY(text_of(of)));
  if (!flat || *flat + 1 == mart.tables.size()) {
    return bad_input(cat("\"entity_of\" takes a table that is listed above this one, and ", shown(of.text), " is not"),
                     of.place);
  }
  table.entity_of = flat;
  std::vector<std::size_t> columns;
  for (const Node& part : items(*TRY(required(node, "key", "a table with \"entity_of\"")))) {
    columns.push_back(TRY(own_column_of(mart, *flat, part)));
  }
  const std::size_t key_size = columns.size();
  if (key_size == 0) return bad_input("a table with \"entity_of\" needs a \"key\"", node["key"].place);
  for (const Node& entry : node["columns"].children) {
    const auto column = find_written(mart.tables[*flat].columns, entry.key);
    if (!column) return unknown_column(mart, *flat, entry.key, entry.place);
    if (!std::ranges::contains(columns, *column)) columns.push_back(*column);
  }
  std::vector<std::string> shown_columns;
  std::vector<std::string> key;
  for (const std::size_t index : columns) {
    const Column& column = mart.column({*flat, index});
    const std::string name = cat("flat.", mart.dialect.quote_name(column.name));
    if (key.size() < key_size) key.push_back(name);
    shown_columns.push_back(cat(shown_columns.size() < key_size ? name : any_value(column, name, mart.dialect), " AS ",
                                mart.dialect.quote_name(column.name)));
    table.columns.push_back({Named{.name = column.name, .description = column.description, .place = table.place},
                             column.type, column.type_name});
  }
  const Node query{
      .kind = Node::Kind::scalar,
      .key = of.key,
      .place = of.place,
      .text = cat("SELECT ", join(shown_columns, ", "), " FROM ", flat_relation(mart, mart.tables[*flat]),
                  " flat WHERE ", join(key, " IS NOT NULL AND "), " IS NOT NULL GROUP BY ", join(key, ", "))};
  table.origin = TRY(query_of(query, mart.dialect));
  return {};
}

Status link_entities(const Node& root, Mart& mart) {
  for (TableId id = 0; id < mart.tables.size(); ++id) {
    const Table& table = mart.tables[id];
    if (!table.entity_of ||
        std::ranges::any_of(mart.joins, [&](const Join& join) { return joins_by_key(mart, join, id); }))
      continue;
    Join join{.from = *table.entity_of, .to = id, .to_columns = table.key, .place = table.place};
    for (const std::size_t part : table.key)
      join.from_columns.push_back(*mart.tables[join.from].find_column(table.columns[part].name));
    mart.joins.push_back(std::move(join));
  }
  for (TableId id = 0; id < mart.tables.size(); ++id) {
    for (const Node& entry : root["tables"].children[id]["columns"].children) {
      const Node& owner = entry["belongs_to"];
      if (!owner.given()) continue;
      const TableId entity = TRY(table_named(mart, TRY(text_of(owner)), owner.place));
      if (mart.tables[entity].entity_of != id) {
        return bad_input(cat("\"belongs_to\" takes a table that has \"entity_of: ", mart.tables[id].name, '"'),
                         owner.place);
      }
      Column& column = mart.tables[id].columns[*find_written(mart.tables[id].columns, entry.key)];
      const auto twin = mart.tables[entity].find_column(column.name);
      if (!twin) return unknown_column(mart, entity, column.name, owner.place);
      column.belongs_to = ColumnId{entity, *twin};
    }
  }
  return {};
}

}  // namespace martlet::mart
