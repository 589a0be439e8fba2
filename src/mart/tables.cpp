// The `tables` of a mart file, joined with the source's schema.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "mart/expressions.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"
#include "sql/printer.h"
#include "sql/rules/names.h"

namespace martlet::mart {
namespace {

using Kind = Node::Kind;

Status placed(Status status, const Node& node) {
  if (!status) status.error().place = node.place;
  return status;
}

Result<db::ReadSettings> read_settings_of(const Node& node, db::FileSettingChecks check, bool takes_types = false) {
  db::ReadSettings settings;
  for (const Node& setting : TRY(entries(node))) {
    if (takes_types && setting.key == "types") continue;
    // Not trimmed: a tab or a space may be the value.
    if (!setting.is(Kind::scalar)) return bad_input(cat(shown(setting.key), " takes one value"), setting.place);
    TRY(placed(check.setting(setting.key, setting.text), setting));
    settings[setting.key] = setting.text;
  }
  return settings;
}

Result<std::string> physical_name_of(const Node& table) {
  return table["from"].given() ? text_of(table["from"]) : table.key;
}

Status add_file_settings(const Node& table, db::FileSettingChecks check, db::FileSettings& settings) {
  const std::string written = TRY(physical_name_of(table));
  const auto cuts = cuts_of(written);
  const bool in_main = !cuts.empty() && iequals(unquoted(cuts.front().first), "main");
  const std::string name = unquoted(in_main ? cuts.front().second : written);
  for (auto& [setting, value] : TRY(read_settings_of(table["file"], check, true)))
    settings.tables[name][setting] = value;
  std::set<std::string> with_own_type;
  for (const Node& column : table["columns"].children) {
    if (column["type"].given()) with_own_type.insert(lower(unquoted(column.key)));
  }
  // These do not make the mart depend on their columns, and a column's own `type` outweighs them.
  for (const Node& column : TRY(entries(table["file"]["types"]))) {
    const std::string type = TRY(text_of(column));
    TRY(placed(check.column_type(type), column));
    if (!with_own_type.contains(lower(column.key))) settings.column_types[name].emplace(column.key, type);
  }
  for (const Node& column : TRY(entries(table["columns"]))) {
    TRY(check_keys(column, keys::column));
    if (!column["type"].given()) continue;
    const std::string type = TRY(text_of(column["type"]));
    TRY(placed(check.column_type(type), column["type"]));
    if (!table["sql"].given() && !table["entity_of"].given()) settings.column_types[name][unquoted(column.key)] = type;
  }
  return {};
}

std::optional<std::size_t> find_in_schema(const db::Schema& schema, std::string_view within, std::string_view name) {
  std::optional<std::size_t> loose;
  for (std::size_t i = 0; i < schema.tables.size(); ++i) {
    const db::TableInfo& table = schema.tables[i];
    if (!iequals(table.name, name) || !iequals(table.schema, within)) continue;
    if (table.name == name && table.schema == within) return i;
    if (!loose) loose = i;
  }
  return loose;
}

// name, schema.name or catalog.schema.name.
std::optional<std::size_t> find_physical(const db::Schema& schema, std::string_view name) {
  if (const auto found = find_in_schema(schema, schema.default_schema, name)) return found;
  if (const auto found = find_in_schema(schema, schema.default_schema, unquoted(name))) return found;
  for (const auto& [first, rest] : cuts_of(name)) {
    if (const auto found = find_in_schema(schema, unquoted(first), unquoted(rest))) return found;
    if (schema.catalog.empty() || !iequals(unquoted(first), schema.catalog)) continue;
    for (const auto& [second, last] : cuts_of(rest)) {
      if (const auto found = find_in_schema(schema, unquoted(second), unquoted(last))) return found;
    }
  }
  return std::nullopt;
}

Result<std::size_t> physical_table_of(const db::Schema& schema, const Node& table) {
  const std::string name = TRY(physical_name_of(table));
  if (const auto found = find_physical(schema, name)) return *found;
  std::vector<std::string> names;
  for (const db::TableInfo& info : schema.tables) {
    names.push_back(info.schema == schema.default_schema ? info.name : cat(info.schema, '.', info.name));
  }
  return unknown("table", name, (table["from"].given() ? table["from"] : table).place, names, "in the source");
}

void add_columns(Table& table, const std::vector<db::ColumnInfo>& columns) {
  for (const db::ColumnInfo& info : columns) {
    table.columns.push_back({Named{.name = info.name, .description = info.comment, .place = table.place}, info.type,
                             info.type_name, info.not_null});
  }
}

// Empty if a part of the key is no column, as in an index on an expression.
std::vector<std::size_t> declared_key(const Table& table, const std::vector<std::string>& names) {
  std::vector<std::size_t> key;
  for (const std::string& name : names) {
    const auto column = table.find_column(name);
    if (!column) return {};
    key.push_back(*column);
  }
  return key;
}

Status take_physical(const db::Schema& schema, const Node& node, Table& table) {
  const std::size_t index = TRY(physical_table_of(schema, node));
  const db::TableInfo& info = schema.tables[index];
  table.origin = index;
  if (table.description.empty()) table.description = info.comment;
  add_columns(table, info.columns);
  table.key = declared_key(table, info.primary_key);
  add_unique_key(table, table.key);
  for (const auto& names : info.unique_keys) add_unique_key(table, declared_key(table, names));
  return {};
}

Status take_derived(db::Database& database, const Mart& mart, const Node& node, Table& table) {
  const Node& query = node["sql"];
  for (const std::string_view other : {"from", "file"}) {
    if (node[other].given())
      return bad_input(cat("a table has \"sql\" or \"", other, "\", not both"), node[other].place);
  }
  sql::Tree tree = TRY(query_of(query, database.dialect()));
  auto columns = database.describe(sql::print(*tree.query, tree.dialect));
  if (!columns) {  // `today` is the mart's date only where it is no column
    tree = TRY(with_today(tree, mart, query));
    columns = database.describe(sql::print(*tree.query, tree.dialect));
  }
  if (!columns && columns.error().kind != ErrorKind::database) return std::unexpected(columns.error());
  if (!columns)
    return bad_input(cat("the sql of table ", shown(table.name), " fails: ", columns.error().message), query.place);
  table.origin = tree;
  add_columns(table, *columns);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::string& name = table.columns[i].name;
    if (table.find_column(name) != i)
      return bad_input(cat("two columns are named ", shown(name), "; rename one with AS"), query.place);
  }
  return {};
}

Result<std::vector<ListedValue>> values_of(const Node& node) {
  std::vector<ListedValue> values;
  if (node.is(Kind::map)) {
    for (const Node& value : node.children) values.push_back({value.key, TRY(texts_of(value))});
    return values;
  }
  std::set<std::string_view> seen;
  for (const Node& value : items(node)) {
    if (value.blank()) continue;  // any column may hold nulls
    if (!value.is(Kind::scalar)) {
      return bad_input("\"values\" takes a list of values, or a mapping from each value to its synonyms", value.place);
    }
    if (seen.insert(value.text).second) values.push_back({value.text});
  }
  return values;
}

Status describe_column(const Node& node, Column& column) {
  Named named = TRY(named_of(node));
  column.place = node.place;
  column.synonyms = std::move(named.synonyms);
  if (!named.description.empty()) column.description = std::move(named.description);
  column.values = TRY(values_of(node["values"]));
  if (!node["null_label"].blank()) column.null_label = TRY(text_of(node["null_label"]));
  column.minor_units = TRY(integer_or(node["minor_units"], 0, 0, max_minor_units));
  column.has_totals = TRY(flag_or(node["has_totals"], false));
  column.case_variants = TRY(flag_or(node["case_variants"], false));
  column.hidden = TRY(flag_or(node["hidden"], false));
  if (node["nullable"].given()) {
    column.nullable = TRY(flag_or(node["nullable"], false));
    column.not_null = !column.nullable;
  }
  if (node["stock"].given()) {
    constexpr std::string_view ends[] = {"start", "end"};
    column.stock = TRY(choice_of(node["stock"], ends)) == 0 ? Stock::start : Stock::end;
  }
  // A file's column was loaded as this type already; a database's is only taken for it.
  if (const Type type = type_named(node["type"].text); type != Type::unknown) {
    column.type = type;
  }
  return {};
}

Status describe_columns(const Node& node, TableId id, Mart& mart) {
  Table& table = mart.tables[id];
  std::vector<bool> described(table.columns.size());
  for (const Node& entry : node.children) {
    const auto column = find_written(table.columns, entry.key);
    if (!column) return unknown_column(mart, id, entry.key, entry.place);
    Column& found = table.columns[*column];
    if (described[*column]) {
      return bad_input(cat("column ", shown(found.name), " is described on line ", found.place.line, " already"),
                       entry.place);
    }
    described[*column] = true;
    TRY(describe_column(entry, found));
  }
  return {};
}

Status read_key(const Node& node, TableId id, Mart& mart) {
  std::vector<std::size_t> key;
  for (const Node& part : items(node)) {
    const std::size_t column = TRY(own_column_of(mart, id, part));
    if (std::ranges::contains(key, column))
      return bad_input(cat("the key has ", shown(part.text), " twice"), part.place);
    key.push_back(column);
  }
  if (key.empty()) return {};
  add_unique_key(mart.tables[id], key);
  mart.tables[id].key = std::move(key);
  return {};
}

// A word is a fixed unit, unless it plainly names a column that holds units.
bool names_unit_column(const Mart& mart, ColumnId amount, const std::string& word) {
  const Table& table = mart.tables[amount.table];
  const auto own = table.find_column(word);
  if (own && *own != amount.column && table.columns[*own].type == Type::text) return true;
  return std::ranges::any_of(cuts_of(word),
                             [&](const auto& cut) { return find_written(mart.tables, cut.first).has_value(); });
}

Result<decltype(Column::unit)> unit_of(const Mart& mart, ColumnId amount, const Node& node) {
  if (!node.is(Kind::map) && !names_unit_column(mart, amount, node.text)) return text_of(node);
  const Node& name = node.is(Kind::map) ? *TRY(sole_member(node, keys::from_column)) : node;
  const ColumnId unit = TRY(reachable_column_of(mart, amount.table, name));
  if (unit == amount) return bad_input("a column cannot be its own unit", name.place);
  return unit;
}

Status read_meaning(const Node& node, TableId id, Mart& mart) {
  Table& table = mart.tables[id];
  if (node["label"].given()) table.label = TRY(expression_of(mart, id, node["label"], Use::row_value));
  for (const Node& shown_column : items(node["display"])) {
    table.display.push_back(TRY(expression_of(mart, id, shown_column, Use::row_value)));
  }
  if (node["filter"].given()) table.filter = TRY(expression_of(mart, id, node["filter"], Use::row_value));
  table.cascade_filter = TRY(flag_or(node["cascade_filter"], false));
  if (table.cascade_filter && !table.filter)
    return bad_input("\"cascade_filter\" needs a \"filter\" to pass down", node["cascade_filter"].place);
  if (const Node& current = node["validity"]["current"]; table.validity && current.given()) {
    table.validity->current = TRY(expression_of(mart, id, current, Use::row_value));
    if (!std::ranges::all_of(table.validity->current->references, [](const auto& one) { return one.path.empty(); }))
      return bad_input("\"current\" can name only its own table's columns", current.place);
  }
  for (const Node& entry : node["columns"].children) {
    const std::size_t column = *find_written(table.columns, entry.key);
    if (entry["unit"].given()) table.columns[column].unit = TRY(unit_of(mart, {id, column}, entry["unit"]));
  }
  return {};
}

}  // namespace

void add_unique_key(Table& table, const std::vector<std::size_t>& key) {
  const auto same = [&](const auto& known) { return std::ranges::is_permutation(known, key); };
  if (!key.empty() && std::ranges::none_of(table.unique_keys, same)) table.unique_keys.push_back(key);
}

Result<db::FileSettings> file_settings_of(const Node& root, db::FileSettingChecks check) {
  db::FileSettings settings;
  settings.all = TRY(read_settings_of(root["files"], check));
  const Node& tables = *TRY(required(root, "tables", "a mart file"));
  if (TRY(entries(tables)).empty()) return bad_input("\"tables\" is empty; name at least one table", tables.place);
  for (const Node& table : tables.children) {
    TRY(check_keys(table, keys::table));
    TRY(add_file_settings(table, check, settings));
  }
  return settings;
}

Status read_tables(const Node& root, db::Database& database, Mart& mart) {
  for (const Node& node :
       TRY(mart.dialect->names.exact_case ? entries(root["tables"]) : named_entries(root["tables"]))) {
    Table& table = mart.tables.emplace_back(Table{TRY(named_of(node))});
    if (node["entity_of"].given()) {
      TRY(take_entity(node, mart));
    } else {
      TRY(node["sql"].given() ? take_derived(database, mart, node, table) : take_physical(mart.schema, node, table));
    }
    TRY(describe_columns(node["columns"], mart.tables.size() - 1, mart));
    TRY(read_key(node["key"], mart.tables.size() - 1, mart));
    for (const auto read : {read_column_semantics, read_grain, read_validity})
      TRY(read(node, mart.tables.size() - 1, mart));
  }
  return {};
}

Status read_table_meanings(const Node& root, Mart& mart) {
  const auto& nodes = root["tables"].children;
  for (TableId id = 0; id < nodes.size(); ++id) TRY(read_meaning(nodes[id], id, mart));
  return {};
}

}  // namespace martlet::mart
