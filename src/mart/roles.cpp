// The `roles` of a mart file. What they come to for a caller is the policy's to work out.
#include <algorithm>

#include "base/text.h"
#include "mart/expressions.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"

namespace martlet::mart {
namespace {

// A name means everything that it could, so that a `deny` never misses what its author had in mind.
Result<Selection> things_named(const Mart& mart, const Node& node) {
  const std::string name = TRY(text_of(node));
  const std::string_view whole = name.ends_with(".*") ? std::string_view(name).substr(0, name.size() - 2) : name;
  Selection named;
  if (const auto table = find_written(mart.tables, whole)) named.tables.push_back(*table);
  if (const auto column = find_qualified_column(mart, name)) named.columns.push_back(*column);
  if (const auto metric = find_written(mart.metrics, name)) named.metrics.push_back(*metric);
  if (!named.tables.empty() || !named.columns.empty() || !named.metrics.empty()) return named;
  auto others = names_of(mart.tables);
  others.append_range(names_of(mart.metrics));
  return unknown_thing(mart, "table, column or metric", whole, node.place, std::move(others));
}

Result<Selection> selection_of(const Mart& mart, const Node& list) {
  Selection all;
  for (const Node& item : items(list)) {
    const Selection named = TRY(things_named(mart, item));
    all.tables.append_range(named.tables);
    all.columns.append_range(named.columns);
    all.metrics.append_range(named.metrics);
  }
  return all;
}

// Only columns can be masked: a table stands for all of its own.
Result<Selection> masks_of(const Mart& mart, const Node& list) {
  Selection masked;
  for (const Node& item : items(list)) {
    const Selection named = TRY(things_named(mart, item));
    if (named.tables.empty() && named.columns.empty()) {
      return bad_input(cat("metric ", shown(item.text), " cannot be masked; deny it, or mask its columns"), item.place);
    }
    masked.columns.append_range(named.columns);
    for (const TableId table : named.tables) {
      for (std::size_t i = 0; i < mart.tables[table].columns.size(); ++i) masked.columns.push_back({table, i});
    }
  }
  return masked;
}

Result<RowRule::Via> via_of(const Mart& mart, TableId table, const Node& rule) {
  const Node& via = *TRY(sole_member(rule, keys::via));
  const std::string name = TRY(text_of(via));
  const auto joins = joins_via(mart, table, name);
  if (const auto only = preferred_join(mart, joins)) return RowRule::Via{*only};
  const std::string pair = cat(shown(mart.tables[table].name), " and ", shown(name));
  if (!joins.empty()) return bad_input(cat("several joins link ", pair, "; give \"via\" the name of one"), via.place);
  if (TRY(table_named(mart, name, via.place)) == table)
    return bad_input("a table cannot be filtered via itself", via.place);
  return bad_input(cat("\"via\" needs a direct join between ", pair, ", and \"joins\" has none"), via.place);
}

Result<decltype(RowRule::rule)> rule_of(const Mart& mart, TableId table, const Node& node) {
  if (node.is(Node::Kind::map)) return via_of(mart, table, node);
  if (iequals(node.text, "all")) return RowRule::All{};
  return expression_of(mart, table, node, Use::row_filter);
}

Result<std::vector<RowRule>> row_rules_of(const Mart& mart, const Node& rows) {
  std::vector<RowRule> rules;
  for (const Node& node : TRY(entries(rows))) {
    const TableId table = TRY(table_named(mart, node.key, node.place));
    if (const auto first = std::ranges::find(rules, table, &RowRule::table); first != rules.end()) {
      return bad_input(cat("table ", shown(node.key), " has a rule on line ", first->place.line, " already"),
                       node.place);
    }
    auto rule = TRY(rule_of(mart, table, node));
    rules.push_back({table, std::move(rule), node.place});
  }
  return rules;
}

Result<Role> role_of(const Mart& mart, const Node& node) {
  TRY(check_keys(node, keys::role));
  Role role{TRY(named_of(node))};
  role.all_tenants = TRY(flag_or(node["all_tenants"], false));
  // An `allow` with nothing after it allows nothing.
  if (node["allow"].given()) role.allow = TRY(selection_of(mart, node["allow"]));
  role.deny = TRY(selection_of(mart, node["deny"]));
  role.mask = TRY(masks_of(mart, node["mask"]));
  role.approve = TRY(selection_of(mart, node["approve"]));
  role.rows = TRY(row_rules_of(mart, node["rows"]));
  return role;
}

}  // namespace

Status read_roles(const Node& root, Mart& mart) {
  for (const Node& node : TRY(named_entries(root["roles"]))) mart.roles.push_back(TRY(role_of(mart, node)));
  const Node& default_role = root["default_role"];
  if (!default_role.given()) return {};
  const std::string name = TRY(text_of(default_role));
  mart.default_role = find_named(mart.roles, name);
  if (!mart.default_role) return unknown("role", name, default_role.place, names_of(mart.roles));
  return {};
}

}  // namespace martlet::mart
