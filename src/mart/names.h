// Finds the tables and columns that a mart file names. A name matches exactly, else in any ASCII case; it may be in
// double quotes, and need not be even if it holds spaces or dots.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "mart/fields.h"
#include "mart/mart.h"

namespace martlet::mart {

template <class Thing>
std::optional<std::size_t> find_named(const std::vector<Thing>& things, std::string_view name) {
  std::optional<std::size_t> loose;
  for (std::size_t i = 0; i < things.size(); ++i) {
    if (!iequals(things[i].name, name)) continue;
    if (things[i].name == name) return i;
    if (!loose) loose = i;
  }
  return loose;
}

std::string unquoted(std::string_view name);

// As written, or else without its quotes.
template <class Thing>
std::optional<std::size_t> find_written(const std::vector<Thing>& things, std::string_view name) {
  const auto found = find_named(things, name);
  return found ? found : find_named(things, unquoted(name));
}

template <class Thing>
std::vector<std::string> names_of(const std::vector<Thing>& things) {
  std::vector<std::string> names;
  for (const Thing& thing : things) names.push_back(thing.name);
  return names;
}

// Each way of cutting a name in two at a dot.
std::vector<std::pair<std::string_view, std::string_view>> cuts_of(std::string_view name);

std::optional<ColumnId> find_qualified_column(const Mart& mart, std::string_view name);  // table.column
std::vector<ColumnId> columns_named(const Mart& mart, std::string_view name);            // in any table

// The errors for names that were not found.
std::unexpected<Error> unknown_table(const Mart& mart, std::string_view name, const Place& place);
std::unexpected<Error> unknown_column(const Mart& mart, TableId table, std::string_view name, const Place& place);
std::unexpected<Error> unknown_qualified_column(const Mart& mart, std::string_view name, const Place& place);
// For a name that may be a table.column, or one of `others`, which `kinds` describes.
std::unexpected<Error> unknown_thing(const Mart& mart, std::string_view kinds, std::string_view name,
                                     const Place& place, std::vector<std::string> others);

Result<TableId> table_named(const Mart& mart, std::string_view name, const Place& place);
Result<ColumnId> qualified_column_of(const Mart& mart, const Node& node);
// `column`, or `table.column` of that same table.
Result<std::size_t> own_column_of(const Mart& mart, TableId table, const Node& node);
// `column`, or `table.column` of a table that this one joins to.
Result<ColumnId> reachable_column_of(const Mart& mart, TableId table, const Node& node);

// The one way from a table up to another, or an error that says that there is none, or that there are several.
Result<JoinPath> path_between(const Mart& mart, TableId from, TableId to, const Place& place);

}  // namespace martlet::mart
