// What a mart file says of numbers and dates: how a column aggregates, what a date stands for, and ranges.
#include <algorithm>

#include "base/text.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"
#include "sql/rules/semantics.h"

namespace martlet::mart {
namespace {

std::unexpected<Error> wrong_type(const Mart& mart, ColumnId id, const Node& node, std::string_view wanted) {
  return bad_input(
      cat(shown(node.key), wanted, ", and ", shown(mart.full_name(id)), " is ", name_of(mart.column(id).type)),
      node.place);
}

// Text may hold dates anywhere, and SQLite keeps them in columns of any declared type.
bool may_hold_dates(const Mart& mart, ColumnId id) {
  const Type type = mart.column(id).type;
  return mart.dialect->semantics.dynamic_types || (!is_number(type) && type != Type::boolean);
}

Result<std::vector<std::size_t>> own_columns_of(const Mart& mart, TableId table, const Node& node) {
  std::vector<std::size_t> columns;
  for (const Node& item : items(node)) {
    const std::size_t column = TRY(own_column_of(mart, table, item));
    if (!std::ranges::contains(columns, column)) columns.push_back(column);
  }
  return columns;
}

Status read_agg(const Node& node, ColumnId id, Mart& mart) {
  Column& column = mart.tables[id.table].columns[id.column];
  if (const Node& agg = node["agg"]; agg.given()) {
    constexpr std::string_view names[] = {"sum", "average", "level", "running_total", "none"};
    constexpr Agg aggs[] = {Agg::sum, Agg::average, Agg::level, Agg::running_total, Agg::none};
    column.agg = aggs[TRY(choice_of(agg, names))];
    if (column.agg != Agg::none && (column.type == Type::text || is_time(column.type))) {
      return bad_input(cat("\"agg: ", agg.text, "\" needs a number, and ", shown(mart.full_name(id)), " is ",
                           name_of(column.type), "; if it holds numbers, give it a \"type\""),
                       agg.place);
    }
  } else if (column.stock != Stock::none) {
    column.agg = Agg::level;
  }
  const bool is_level = column.agg == Agg::level || column.agg == Agg::running_total;
  if (!is_level && column.stock != Stock::none) {
    return bad_input(cat("\"stock\" marks a level, which \"agg: ", node["agg"].text, "\" denies; keep one of them"),
                     node["stock"].place);
  }
  if (is_level && column.stock == Stock::none) column.stock = Stock::end;
  const Node& groupings = node["window_groupings"];
  if (groupings.given() && !is_level)
    return bad_input("\"window_groupings\" needs \"agg: level\" or \"agg: running_total\"", groupings.place);
  column.window_groupings = TRY(own_columns_of(mart, id.table, groupings));
  return {};
}

Result<DatedStatus> dated_status_of(const Mart& mart, TableId table, const Node& node) {
  if (!node.is(Node::Kind::map) || node.children.size() != 1)
    return bad_input("\"date_of\" takes one column and its values, such as {status: canceled}", node.place);
  const Node& entry = node.children.front();
  const auto column = find_written(mart.tables[table].columns, entry.key);
  if (!column) return unknown_column(mart, table, entry.key, entry.place);
  DatedStatus status{*column, TRY(texts_of(entry))};
  if (status.values.empty()) return bad_input(cat(shown(entry.key), " is empty; it takes values"), entry.place);
  std::vector<std::string> listed;
  for (const ListedValue& value : mart.column({table, *column}).values) listed.push_back(value.text);
  for (const std::string& value : status.values) {
    if (listed.empty() || std::ranges::any_of(listed, [&](const auto& one) { return iequals(one, value); })) continue;
    return unknown("value", value, entry.place, listed, cat("of ", shown(mart.full_name({table, *column}))));
  }
  return status;
}

Result<std::size_t> validity_bound_of(const Mart& mart, TableId table, const Node& validity, std::string_view key) {
  const Node& node = *TRY(required(validity, key, "\"validity\""));
  const ColumnId id{table, TRY(own_column_of(mart, table, node))};
  if (!may_hold_dates(mart, id) || mart.column(id).date_form != DateForm::date)
    return wrong_type(mart, id, node, " takes a date or a timestamp");
  return id.column;
}

bool is_named_as_year(std::string_view name) {
  const std::string text = lower(name);
  return text.ends_with("year") || text == "yr" || text.ends_with("_yr");
}

}  // namespace

Result<std::optional<Grain>> grain_of(const Node& node) {
  if (!node.given()) return std::nullopt;
  return static_cast<Grain>(TRY(choice_of(node, keys::grains)));
}

Status read_column_semantics(const Node& table_node, TableId id, Mart& mart) {
  for (const Node& node : table_node["columns"].children) {
    const std::size_t index = *find_written(mart.tables[id].columns, node.key);
    TRY(read_agg(node, {id, index}, mart));
    for (const std::string_view key : {"verbs", "date_of"}) {
      if (node[key].given() && !may_hold_dates(mart, {id, index}))
        return wrong_type(mart, {id, index}, node[key], " is for a date or a timestamp");
    }
    Column& column = mart.tables[id].columns[index];
    column.verbs = TRY(texts_of(node["verbs"]));
    if (node["date_of"].given()) column.date_of = TRY(dated_status_of(mart, id, node["date_of"]));
  }
  return {};
}

Status read_grain(const Node& table_node, TableId id, Mart& mart) {
  Table& table = mart.tables[id];
  table.grain = TRY(grain_of(table_node["grain"]));
  const auto time = own_column_of(mart, id, table_node["time"]);
  if (!time) return {};  // absent, on another table, or a mistake that read_times reports
  Column& column = table.columns[*time];
  if (!table.grain && column.type == Type::integer && is_named_as_year(column.name)) table.grain = Grain::year;
  if (column.type != Type::integer && column.type != Type::text) return {};
  if (table.grain == Grain::year) column.date_form = DateForm::year;
  if (table.grain == Grain::month) column.date_form = DateForm::year_month;
  return {};
}

Status read_validity(const Node& table_node, TableId id, Mart& mart) {
  const Node& node = table_node["validity"];
  if (!node.given()) return {};
  TRY(check_keys(node, keys::validity));
  Validity validity;
  validity.range.start = TRY(validity_bound_of(mart, id, node, "start"));
  validity.range.end = TRY(validity_bound_of(mart, id, node, "end"));
  if (validity.range.start == validity.range.end)
    return bad_input("\"start\" and \"end\" are the same column", node["end"].place);
  validity.range.end_included = TRY(flag_or(node["end_included"], false));
  if (const Node& open = node["open_end"]; open.given()) {
    validity.range.open_end = Date::parse(TRY(text_of(open)));
    if (!validity.range.open_end)
      return bad_input(cat("\"open_end\" takes a real date as YYYY-MM-DD, not ", shown(open.text)), open.place);
  }
  validity.key = TRY(own_columns_of(mart, id, node["key"]));
  Table& table = mart.tables[id];
  if (!validity.key.empty()) {
    if (std::ranges::is_permutation(validity.key, table.key)) {
      return bad_input(
          "the versions of a thing share this key, so it cannot be the table's \"key\" too; add the start to that",
          node["key"].place);
    }
    std::vector<std::size_t> version = validity.key;
    version.push_back(validity.range.start);
    add_unique_key(table, version);
    if (table.key.empty()) table.key = std::move(version);
  }
  table.validity = std::move(validity);
  return {};
}

Status read_join_range(const Node& node, const Mart& mart, Join& join) {
  const auto& validity = mart.tables[join.to].validity;
  if (!node["until"].given()) {
    if (node["end_included"].given())
      return bad_input("\"end_included\" is for a range join, which needs \"until\"", node["end_included"].place);
    // Other equal columns, such as a tenant's, may stand beside the history's key.
    const auto joined = [&](std::size_t column) { return std::ranges::contains(join.to_columns, column); };
    join.to_version = validity && !validity->key.empty() && std::ranges::all_of(validity->key, joined) &&
                      !joined(validity->range.start);
    return {};
  }
  join.range = Range{.start = join.to_columns.back(),
                     .end = TRY(own_column_of(mart, join.to, node["until"])),
                     .end_included = TRY(flag_or(node["end_included"], false))};
  if (join.range->start == join.range->end)
    return bad_input("\"to\" and \"until\" are the same column", node["until"].place);
  return {};
}

Status read_as_of(const Node& node, JoinId id, Mart& mart) {
  const Node& as_of = node["as_of"];
  if (!as_of.given()) return {};
  Join& join = mart.joins[id];
  if (!join.to_version) {
    return bad_input(cat("\"as_of\" needs a history: give table ", shown(mart.tables[join.to].name),
                         " a \"validity\" whose \"key\" is this join's \"to\""),
                     as_of.place);
  }
  const ColumnId column = TRY(reachable_column_of(mart, join.from, as_of));
  if (!may_hold_dates(mart, column) || mart.column(column).date_form != DateForm::date)
    return wrong_type(mart, column, as_of, " takes a date or a timestamp");
  const JoinPath path = TRY(path_between(mart, join.from, column.table, as_of.place));
  if (!std::ranges::all_of(path, [&](JoinId step) { return mart.joins[step].is_plain(); }))
    return bad_input("\"as_of\" cannot be read across a range join or a join to a history", as_of.place);
  join.as_of = column;
  return {};
}

Status settle_levels(const Node& table_node, TableId id, Mart& mart) {
  Table& table = mart.tables[id];
  if (table.grain && !table.time)
    return bad_input(cat("\"grain\" needs a \"time\" on table ", shown(table.name)), table_node["grain"].place);
  for (const Node& node : table_node["columns"].children) {
    Column& column = table.columns[*find_written(table.columns, node.key)];
    if (column.agg != Agg::running_total || node["window_groupings"].given()) continue;
    if (!table.time || table.time->table != id || !std::ranges::contains(table.key, table.time->column)) continue;
    column.window_groupings = table.key;
    std::erase(column.window_groupings, table.time->column);
  }
  return {};
}

}  // namespace martlet::mart
