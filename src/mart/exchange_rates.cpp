// Reads `exchange_rates`: the table that converts amounts of several currencies to one.
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"

namespace martlet::mart {
namespace {

std::vector<ColumnId> unit_columns_in(const Mart& mart) {
  std::vector<ColumnId> found;
  for (const Table& table : mart.tables) {
    for (const Column& column : table.columns) {
      const auto* unit = std::get_if<ColumnId>(&column.unit);
      if (unit != nullptr && !std::ranges::contains(found, *unit)) found.push_back(*unit);
    }
  }
  return found;
}

Result<std::vector<ColumnId>> converted_units_of(const Mart& mart, const Node& node) {
  std::vector<ColumnId> all = unit_columns_in(mart);
  if (!node.given()) return all;
  std::vector<ColumnId> listed;
  for (const Node& item : items(node)) {
    listed.push_back(TRY(qualified_column_of(mart, item)));
    if (std::ranges::contains(all, listed.back())) continue;
    return bad_input(cat("\"applies_to\" takes the columns that hold a currency, and ",
                         shown(mart.full_name(listed.back())), " is no column's \"unit\""),
                     item.place);
  }
  return listed;
}

Result<std::size_t> rate_date_of(const Mart& mart, TableId table, const Node& node) {
  const std::optional<ColumnId>& time = mart.tables[table].time;
  if (!node["date"].given() && time && time->table == table && is_time(mart.column(*time).type)) return time->column;
  const Node& named = *TRY(required(node, "date", "\"exchange_rates\""));
  const std::size_t column = TRY(own_column_of(mart, table, named));
  if (is_time(mart.column({table, column}).type)) return column;
  return bad_input(cat("\"date\" takes a date or a timestamp, and ", shown(named.text), " is neither"), named.place);
}

}  // namespace

Status read_exchange_rates(const Node& root, Mart& mart) {
  const Node& node = root["exchange_rates"];
  if (!node.given()) return {};
  TRY(check_keys(node, keys::exchange_rates));
  for (const std::string_view key : {"table", "currency", "rate", "to"})
    std::ignore = TRY(required(node, key, "\"exchange_rates\""));
  ExchangeRates rates;
  rates.table = TRY(table_named(mart, TRY(text_of(node["table"])), node["table"].place));
  rates.currency = TRY(own_column_of(mart, rates.table, node["currency"]));
  rates.rate = TRY(own_column_of(mart, rates.table, node["rate"]));
  if (const Type type = mart.column({rates.table, rates.rate}).type; !is_number(type) && type != Type::unknown)
    return bad_input(cat("\"rate\" takes a number, and ", shown(node["rate"].text), " is not one"), node["rate"].place);
  rates.date = TRY(rate_date_of(mart, rates.table, node));
  rates.to = TRY(text_of(node["to"]));
  if (node["to_currency"].given()) rates.to_currency = TRY(own_column_of(mart, rates.table, node["to_currency"]));
  rates.inverse = TRY(flag_or(node["inverse"], false));
  rates.applies_to = TRY(converted_units_of(mart, node["applies_to"]));
  if (rates.applies_to.empty()) {
    return bad_input(
        "\"exchange_rates\" has nothing to convert; give each amount a \"unit\", such as {column: currency}",
        node.place);
  }
  mart.exchange_rates = std::move(rates);
  return {};
}

}  // namespace martlet::mart
