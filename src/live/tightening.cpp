#include "live/tightening.h"

#include <algorithm>

#include "base/text.h"
#include "loading/mart.h"
#include "mart/fields.h"
#include "mart/names.h"
#include "mart/sections.h"
#include "policy/policy.h"

namespace martlet::live {
namespace {

using mart::yaml::Node;

// The member under that key, which is added if it is missing.
Node& member_of(Node& map, std::string_view key) {
  map.kind = Node::Kind::map;
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found != map.children.end()
             ? *found
             : map.children.emplace_back(Node{.kind = Node::Kind::null, .key = std::string(key)});
}

bool says_the_same(const Node& a, const Node& b) {
  return a.key == b.key && a.text == b.text && std::ranges::equal(a.children, b.children, says_the_same);
}

// Tenants where there were none, and first roles, change the shape of a mart, so they go into its tree.
bool add_tenants_and_first_roles(Node& root, const Node& held) {
  bool added = false;
  for (Node& table : member_of(root, "tables").children) {
    const Node& tenant = held["tables"][table.key]["tenant"];
    const bool had_none = !table["tenant"].given() || iequals(table["tenant"].text, "shared");
    if (!tenant.given() || !had_none || says_the_same(tenant, table["tenant"])) continue;
    member_of(table, "tenant") = tenant;
    added = true;
  }
  if (!root["roles"].children.empty() || held["roles"].children.empty()) return added;
  member_of(root, "roles") = held["roles"];
  for (Node& role : member_of(root, "roles").children)
    std::erase_if(role.children, [](const Node& rule) { return rule.key == "all_tenants"; });
  if (held["default_role"].given()) member_of(root, "default_role") = held["default_role"];
  return true;
}

void hide_table(mart::Table& table) {
  for (mart::Column& column : table.columns) column.hidden = true;
}

void add_hidden(mart::Mart& mart, const Node& served, const HeldFile& held) {
  for (mart::Table& table : mart.tables) {
    const Node& node = held.root["tables"][table.name];
    if (!node.given() && held.is_sound && served["tables"][table.name].given()) hide_table(table);
    for (const Node& entry : node["columns"].children) {
      const auto column = mart::find_written(table.columns, entry.key);
      if (column && mart::flag_or(entry["hidden"], false).value_or(true)) table.columns[*column].hidden = true;
    }
  }
}

// One role of the held file, read against the served mart. What it says of tables and metrics that only the held file
// has is left out.
Result<mart::Role> held_role(mart::Mart mart, const Node& held, Node role) {
  const auto is_new = [&](const std::string& name) {
    const std::string first = mart::unquoted(name.substr(0, name.find('.')));
    return (held["tables"][first].given() && !mart.find_table(first)) ||
           (held["metrics"][first].given() && !mart.find_metric(first));
  };
  for (Node& rule : role.children) {
    const bool by_key = rule.is(Node::Kind::map);
    std::erase_if(rule.children, [&](const Node& item) { return is_new(by_key ? item.key : item.text); });
  }
  Node root;
  member_of(member_of(root, "roles"), role.key) = role;
  mart.roles.clear();
  TRY(mart::read_roles(root, mart));
  TRY(policy::attributes_of(mart, mart.roles.front()));
  return mart.roles.front();
}

void add_all(mart::Selection& to, const mart::Selection& more) {
  to.tables.append_range(more.tables);
  to.columns.append_range(more.columns);
  to.metrics.append_range(more.metrics);
}

void narrow_allow(const mart::Mart& mart, mart::Role& role, const mart::Selection& other) {
  if (!role.allow) role.allow = other;
  const auto allows = [](const mart::Selection& allow, mart::ColumnId id) {
    return std::ranges::contains(allow.tables, id.table) || std::ranges::contains(allow.columns, id);
  };
  mart::Selection both{.metrics = role.allow->metrics};
  for (mart::TableId table = 0; table < mart.tables.size(); ++table) {
    if (std::ranges::contains(role.allow->tables, table) && std::ranges::contains(other.tables, table))
      both.tables.push_back(table);
    for (mart::ColumnId id{table}; id.column < mart.tables[table].columns.size(); ++id.column) {
      if (allows(*role.allow, id) && allows(other, id)) both.columns.push_back(id);
    }
  }
  role.allow = std::move(both);
  for (mart::MetricId id = 0; !other.metrics.empty() && id < mart.metrics.size(); ++id) {
    if (!std::ranges::contains(other.metrics, id)) role.deny.metrics.push_back(id);
  }
}

bool opts_out(const mart::RowRule& rule) { return std::holds_alternative<mart::RowRule::All>(rule.rule); }

// Both sets of filters hold, and a table stays out of their flow only if both say so.
void add_row_rules(mart::Role& role, const mart::Role& other, bool is_sound) {
  std::erase_if(role.rows, [&](const mart::RowRule& rule) {
    const auto same = std::ranges::find(other.rows, rule.table, &mart::RowRule::table);
    return opts_out(rule) && (same == other.rows.end() ? is_sound : !opts_out(*same));
  });
  for (const mart::RowRule& rule : other.rows) {
    const auto* via = std::get_if<mart::RowRule::Via>(&rule.rule);
    const auto repeats = [&](const mart::RowRule& own) {
      const auto* own_via = std::get_if<mart::RowRule::Via>(&own.rule);
      return via != nullptr && own_via != nullptr && own.table == rule.table && own_via->join == via->join;
    };
    if (!opts_out(rule) && std::ranges::none_of(role.rows, repeats)) role.rows.push_back(rule);
  }
}

Status tighten_role(const mart::Mart& mart, mart::Role& role, const HeldFile& held) {
  const mart::Role other = TRY(held_role(mart, held.root, held.root["roles"][role.name]));
  add_all(role.deny, other.deny);
  add_all(role.mask, other.mask);
  add_all(role.approve, other.approve);
  if (other.allow) narrow_allow(mart, role, *other.allow);
  role.all_tenants = role.all_tenants && other.all_tenants;
  add_row_rules(role, other, held.is_sound);
  TRY(policy::attributes_of(mart, role));
  return {};
}

void tighten_roles(mart::Mart& mart, const Node& served, const HeldFile& held) {
  for (mart::Role& role : mart.roles) {
    const Node& node = held.root["roles"][role.name];
    if (node.given() ? says_the_same(node, served["roles"][role.name]) : !held.is_sound) continue;
    if (mart::Role both = role; node.given() && tighten_role(mart, both, held)) {
      role = std::move(both);
      continue;
    }
    if (node.given() && !held.denies_on_doubt) continue;
    role.allow.emplace();
    role.rows.clear();
  }
  const Node& named = held.root["default_role"];
  if ((named.given() || held.is_sound) && named.text != served["default_role"].text) mart.default_role.reset();
}

}  // namespace

Node readable_sections(const std::string& text, const std::string& path) {
  std::vector<std::string> sections{""};
  for (const std::string& line : split(text, '\n')) {
    if (!line.empty() && is_ascii_letter(line.front())) sections.emplace_back();
    sections.back() += line + '\n';
  }
  Node root{.kind = Node::Kind::map};
  for (const std::string& section : sections) {
    const auto read = loading::parse_yaml(section, path);
    if (read && read->is(Node::Kind::map)) root.children.append_range(read->children);
  }
  return root;
}

Result<mart::Mart> tightened(const Node& served, const std::vector<HeldFile>& held,
                             const std::function<Result<mart::Mart>(const Node&)>& read) {
  Node root = served;
  bool reshaped = false;
  for (const HeldFile& file : held) reshaped |= add_tenants_and_first_roles(root, file.root);
  auto mart = read(root);
  if (!mart && reshaped) {
    mart = TRY(read(served));
    root = served;
    if (std::ranges::any_of(held, &HeldFile::denies_on_doubt)) std::ranges::for_each(mart->tables, hide_table);
  }
  if (!mart) return mart;
  for (const HeldFile& file : held) {
    add_hidden(*mart, root, file);
    tighten_roles(*mart, root, file);
  }
  return mart;
}

}  // namespace martlet::live
