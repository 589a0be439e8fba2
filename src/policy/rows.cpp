// Which conditions fall on which table: tenants, a role's filters, and their flow along joins.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "policy/rules.h"

namespace martlet::policy {
namespace {

using Linked = RowCondition::Linked;

bool links_along(const RowCondition& condition, mart::JoinId join) {
  const auto* linked = std::get_if<Linked>(&condition.test);
  return linked != nullptr && linked->join == join;
}

bool is_inherited(const RowCondition& condition) {
  return std::holds_alternative<RowCondition::Inherited>(condition.test);
}

Status add_role_rules(Sources& sources, const mart::Role& role, RowConditions& conditions) {
  const mart::Mart& mart = sources.mart();
  std::vector<std::set<mart::TableId>> made_of;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) made_of.push_back(TRY(sources.made_of(id)));
  std::vector<bool> opted_out(mart.tables.size());
  for (const mart::RowRule& rule : role.rows) {
    auto& own = conditions[rule.table];
    std::visit(Overloaded{[&](const mart::Expression& filter) { own.push_back({RowCondition::Filter{&filter}}); },
                          [&](mart::RowRule::Via via) {
                            const mart::Join& join = mart.joins[via.join];
                            own.push_back({Linked{via.join, join.from == rule.table ? join.to : join.from}});
                          },
                          [&](mart::RowRule::All) { opted_out[rule.table] = true; }},
               rule.rule);
  }
  for (bool grew = true; grew;) {
    grew = false;
    for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
      if (opted_out[id] || std::ranges::any_of(conditions[id], is_inherited)) continue;
      if (std::ranges::all_of(made_of[id], [&](mart::TableId part) { return conditions[part].empty(); })) continue;
      conditions[id].push_back({RowCondition::Inherited{}});
      grew = true;
    }
    for (mart::JoinId id = 0; id < mart.joins.size(); ++id) {
      const mart::Join& join = mart.joins[id];
      const auto along = [&](const RowCondition& condition) { return links_along(condition, id); };
      // A parent has nothing to pass down if it is restricted only by `via` this very join, or by being made of the
      // child.
      const auto from_child = [&](const RowCondition& condition) {
        return along(condition) || (is_inherited(condition) && made_of[join.to].contains(join.from));
      };
      if (join.from == join.to || opted_out[join.from] || std::ranges::all_of(conditions[join.to], from_child))
        continue;
      if (std::ranges::any_of(conditions[join.from], along)) continue;
      conditions[join.from].push_back({Linked{id, join.to}});
      grew = true;
    }
  }
  return {};
}

class CycleFinder {
 public:
  CycleFinder(const mart::Mart& mart, const RowConditions& conditions) : mart_(mart), conditions_(conditions) {}

  // The tables of a cycle that can be reached from this one, or none.
  std::vector<std::string> from(mart::TableId table, std::optional<mart::JoinId> came_by = {}) {
    if (const auto again = std::ranges::find(path_, table); again != path_.end()) {
      std::vector<std::string> names;
      for (auto step = again; step != path_.end(); ++step) names.push_back(mart_.tables[*step].name);
      names.push_back(mart_.tables[table].name);
      return names;
    }
    if (!seen_.emplace(table, came_by).second) return {};
    path_.push_back(table);
    for (const RowCondition& condition : conditions_[table]) {
      const auto* linked = std::get_if<Linked>(&condition.test);
      if (linked == nullptr || linked->join == came_by) continue;
      if (auto cycle = from(linked->other, linked->join); !cycle.empty()) return cycle;
    }
    path_.pop_back();
    return {};
  }

 private:
  const mart::Mart& mart_;
  const RowConditions& conditions_;
  std::vector<mart::TableId> path_;
  std::set<std::pair<mart::TableId, std::optional<mart::JoinId>>> seen_;
};

// Two tables that are each visible only `via` the other.
Status check_mutual_via(const mart::Mart& mart, const mart::Role& role) {
  std::set<mart::JoinId> used;
  for (const mart::RowRule& rule : role.rows) {
    const auto* via = std::get_if<mart::RowRule::Via>(&rule.rule);
    if (via == nullptr || used.insert(via->join).second) continue;
    const mart::Join& join = mart.joins[via->join];
    return bad_input(cat("the row filters of the role ", role.name, " form a cycle: ", mart.tables[join.from].name,
                         " and ", mart.tables[join.to].name, " are each `via` the other"),
                     rule.place);
  }
  return {};
}

}  // namespace

bool RowCondition::is_for_tenant() const {
  const auto* linked = std::get_if<Linked>(&test);
  return std::holds_alternative<Tenant>(test) || (linked != nullptr && linked->for_tenant);
}

Result<RowConditions> row_conditions(const mart::Mart& mart, const mart::Role* role) {
  Sources sources(mart);
  return row_conditions(sources, role);
}

Result<RowConditions> row_conditions(Sources& sources, const mart::Role* role) {
  const mart::Mart& mart = sources.mart();
  RowConditions conditions(mart.tables.size());
  if (role != nullptr && !role->rows.empty()) {
    TRY(check_mutual_via(mart, *role));
    TRY(add_role_rules(sources, *role, conditions));
    CycleFinder finder(mart, conditions);
    for (mart::TableId table = 0; table < mart.tables.size(); ++table) {
      const auto cycle = finder.from(table);
      if (cycle.empty()) continue;
      return bad_input(cat("the row filters of the role ", role->name, " form a cycle: ", join(cycle, " -> "),
                           "; opt one of these tables out with `all`"),
                       role->place);
    }
  }
  for (mart::TableId table = 0; table < mart.tables.size(); ++table) {
    const mart::Tenancy& tenancy = mart.tables[table].tenancy;
    auto& own = conditions[table];
    if (tenancy.kind == mart::Tenancy::Kind::column) own.insert(own.begin(), {RowCondition::Tenant{tenancy.column}});
    if (tenancy.kind == mart::Tenancy::Kind::via) {
      own.insert(own.begin(), {Linked{tenancy.join, mart.joins[tenancy.join].to, true}});
    }
  }
  return conditions;
}

}  // namespace martlet::policy
