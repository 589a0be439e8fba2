#include "db/schema_json.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::db {
namespace {

// Each names the members of one kind of thing, for both directions.
void column_members(auto& column, auto& each) {
  each("name", column.name);
  each("type", column.type_name);
  each("kind", column.type);
  each("not_null", column.not_null);
  each("comment", column.comment);
  each("collated", column.collated);
  each("orders_rows", column.orders_rows);
  each("has_enum", column.has_enum);
  each("invisible", column.invisible);
}

void key_members(auto& key, auto& each) {
  each("columns", key.columns);
  each("to_schema", key.to_schema);
  each("to_table", key.to_table);
  each("to_columns", key.to_columns);
}

void table_members(auto& table, auto& each) {
  each("schema", table.schema);
  each("name", table.name);
  each("is_view", table.is_view);
  each("comment", table.comment);
  each("columns", table.columns);
  each("primary_key", table.primary_key);
  each("unique_keys", table.unique_keys);
  each("foreign_keys", table.foreign_keys);
  each("definition", table.definition);
  each("materialized", table.materialized);
  each("external", table.external);
  each("is_partition", table.is_partition);
  each("parents", table.parents);
  each("indexed_columns", table.indexed_columns);
  each("estimated_rows", table.estimated_rows);
}

void schema_members(auto& schema, auto& each) {
  each("catalog", schema.catalog);
  each("default_schema", schema.default_schema);
  each("user", schema.user);
  each("own_functions", schema.own_functions);
  each("tables", schema.tables);
}

template <class T>
void members_of(T& thing, auto& each) {
  using Plain = std::remove_const_t<T>;
  if constexpr (std::same_as<Plain, ColumnInfo>) column_members(thing, each);
  if constexpr (std::same_as<Plain, ForeignKey>) key_members(thing, each);
  if constexpr (std::same_as<Plain, TableInfo>) table_members(thing, each);
  if constexpr (std::same_as<Plain, Schema>) schema_members(thing, each);
}

template <class T>
Json written(const T& thing) {
  if constexpr (std::same_as<T, Type>) {
    return name_of(thing);
  } else if constexpr (std::integral<T> || std::same_as<T, std::string>) {
    return thing;
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (const auto& item : thing) list.push(written(item));
    return list;
  } else {
    Json object = Json::object();
    auto each = [&](std::string_view key, const auto& member) {
      Json value = written(member);
      if (value != written(std::remove_cvref_t<decltype(member)>())) object.set(key, std::move(value));
    };
    members_of(thing, each);
    return object;
  }
}

template <class T>
Status read_into(T& thing, const Json& json, std::string_view key) {
  const auto expected = [&](std::string_view what) {
    return bad_input(cat("in the schema, ", in_quotes(key), " takes ", what));
  };
  if constexpr (std::same_as<T, bool>) {
    if (!json.is(Json::Kind::boolean)) return expected("true or false");
    thing = json.is_true();
  } else if constexpr (std::same_as<T, Type>) {
    while (name_of(thing) != json.text() && thing != Type::other)
      thing = static_cast<Type>(std::to_underlying(thing) + 1);
    if (name_of(thing) != json.text()) return expected("a kind such as integer, text or date");
  } else if constexpr (std::integral<T>) {
    if (json.integer().value_or(-1) < 0) return expected("whole numbers");
    thing = static_cast<T>(*json.integer());
  } else if constexpr (std::same_as<T, std::string>) {
    if (!json.is(Json::Kind::string)) return expected("text");
    thing = json.text();
  } else if constexpr (std::ranges::range<T>) {
    if (!json.is(Json::Kind::array)) return expected("a list");
    for (const Json& item : json.items()) TRY(read_into(thing.emplace_back(), item, key));
  } else {
    if (!json.is(Json::Kind::object)) return expected("objects");
    std::vector<std::string> known;
    Status status;
    auto each = [&](std::string_view name, auto& member) {
      known.emplace_back(name);
      if (status && !json[name].is_null()) status = read_into(member, json[name], name);
    };
    members_of(thing, each);
    for (const auto& [name, unused] : json.members()) {
      if (!std::ranges::contains(known, name))
        return bad_input(cat("the schema has an unknown key ", in_quotes(name)), {}, nearest(name, known));
    }
    return status;
  }
  return {};
}

void set_types(std::vector<ColumnInfo>& columns, Dialect dialect) {
  for (ColumnInfo& column : columns) {
    if (column.type == Type::unknown) column.type = dialect.type_named(column.type_name);
  }
}

}  // namespace

Json to_json(const std::vector<ColumnInfo>& columns) { return written(columns); }
Json to_json(const Schema& schema) { return written(schema); }

Result<std::vector<ColumnInfo>> columns_in(const Json& list, Dialect dialect) {
  std::vector<ColumnInfo> columns;
  TRY(read_into(columns, list, "columns"));
  set_types(columns, dialect);
  return columns;
}

Result<Schema> schema_in(const Json& object, Dialect dialect) {
  Schema schema;
  TRY(read_into(schema, object, "schema"));
  if (schema.default_schema.empty()) return bad_input("the schema has no \"default_schema\"");
  for (TableInfo& table : schema.tables) {
    if (table.schema.empty()) table.schema = schema.default_schema;
    set_types(table.columns, dialect);
    if (table.name.empty() || table.columns.empty())
      return bad_input("each table of the schema needs a name and columns");
    if (std::ranges::any_of(table.parents, [&](std::size_t parent) { return parent >= schema.tables.size(); }))
      return bad_input(cat("a parent of ", in_quotes(table.name), " is not in the schema"));
  }
  return schema;
}

}  // namespace martlet::db
