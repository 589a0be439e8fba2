#include "live/loosening.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "mart/names.h"
#include "policy/policy.h"

namespace martlet::live {
namespace {

bool restricts_anything(const mart::Mart& mart) {
  const auto hides = [](const mart::Table& table) { return std::ranges::any_of(table.columns, &mart::Column::hidden); };
  const auto any = [](const mart::Selection& named) { return !named.tables.empty() || !named.columns.empty(); };
  const auto restricts = [&](const mart::Role& role) {
    return role.allow || any(role.deny) || any(role.mask) || any(role.approve) || !role.rows.empty();
  };
  return std::ranges::any_of(mart.tables, hides) || std::ranges::any_of(mart.roles, restricts);
}

std::string origin_text(const mart::Mart& mart, mart::TableId id) {
  return std::visit(Overloaded{[&](std::size_t stored) {
                                 return cat(mart.schema.tables[stored].schema, '.', mart.schema.tables[stored].name);
                               },
                               [](const sql::Tree& query) { return std::string(query.text); }},
                    mart.tables[id].origin);
}

std::string join_text(const mart::Mart& mart, const mart::Join& join) {
  std::string text;
  for (const std::size_t column : join.from_columns) text += mart.full_name({join.from, column}) + ' ';
  for (const std::size_t column : join.to_columns) text += mart.full_name({join.to, column}) + ' ';
  return text;
}

// What one role may see, in names, which two readings of a file share where their ids differ.
struct RoleView {
  const mart::Mart& mart;
  const mart::Role* role;
  bind::Catalog catalog;
  policy::RowConditions conditions;

  static Result<RoleView> of(const mart::Mart& mart, const mart::Role* role) {
    return RoleView{mart, role, TRY(policy::catalog_for(mart, role)), TRY(policy::row_conditions(mart, role))};
  }

  [[nodiscard]] bind::Access access(mart::ColumnId id) const {
    const bind::CatalogTable& table = catalog.tables()[id.table];
    return std::min(std::max(table.access, table.columns[id.column].access), bind::Access::denied);
  }

  [[nodiscard]] bind::Access metric_access(mart::MetricId id) const {
    if (role == nullptr) return bind::Access::visible;
    const bool left_out =
        role->allow && !role->allow->metrics.empty() && !std::ranges::contains(role->allow->metrics, id);
    if (left_out || std::ranges::contains(role->deny.metrics, id)) return bind::Access::denied;
    return std::ranges::contains(role->approve.metrics, id) ? bind::Access::approve : bind::Access::visible;
  }

  [[nodiscard]] std::set<std::string> row_rules(mart::TableId id) const {
    using policy::RowCondition;
    std::set<std::string> rules;
    for (const RowCondition& condition : conditions[id]) {
      rules.insert(std::visit(
          Overloaded{
              [&](const RowCondition::Tenant& tenant) { return cat("tenant ", mart.full_name({id, tenant.column})); },
              [](const RowCondition::Filter& filter) { return cat("where ", filter.expression->text()); },
              [](RowCondition::Inherited) { return std::string("inherited"); },
              [&](const RowCondition::Linked& link) {
                return cat(link.for_tenant ? "tenant via " : "via ", join_text(mart, mart.joins[link.join]));
              }},
          condition.test));
    }
    return rules;
  }
};

std::string table_loosening(const RoleView& before, const RoleView& after, mart::TableId id) {
  const mart::Table& table = after.mart.tables[id];
  const bool is_shown = after.catalog.tables()[id].access < bind::Access::denied;
  const auto old = before.mart.find_table(table.name);
  // The end of the file may be missing, with what it says of a new table or the last lines of a table's query.
  if (!old) return is_shown && restricts_anything(before.mart) ? cat("the table ", table.name) : "";
  if (origin_text(before.mart, *old) != origin_text(after.mart, id) &&
      (restricts_anything(before.mart) || before.mart.has_tenants()))
    return cat("other rows as ", table.name);
  if (!std::ranges::includes(after.row_rules(id), before.row_rules(*old))) return cat("more rows of ", table.name);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto was = before.mart.tables[*old].find_column(table.columns[column].name);
    if (was && after.access({id, column}) < before.access({*old, *was})) return after.mart.full_name({id, column});
  }
  return "";
}

Result<std::string> role_loosening(const mart::Mart& served, const mart::Role* old_role, const mart::Mart& changed,
                                   const mart::Role* role) {
  if (role != nullptr && role->all_tenants && served.has_tenants() && (old_role == nullptr || !old_role->all_tenants))
    return "every tenant";
  const RoleView before = TRY(RoleView::of(served, old_role));
  const RoleView after = TRY(RoleView::of(changed, role));
  for (mart::TableId id = 0; id < changed.tables.size(); ++id) {
    if (std::string what = table_loosening(before, after, id); !what.empty()) return what;
  }
  for (mart::MetricId id = 0; id < changed.metrics.size(); ++id) {
    const auto old = served.find_metric(changed.metrics[id].name);
    if (old && after.metric_access(id) < before.metric_access(*old))
      return cat("the metric ", changed.metrics[id].name);
  }
  return "";
}

const mart::Role* default_role_of(const mart::Mart& mart) {
  return mart.default_role ? &mart.roles[*mart.default_role] : nullptr;
}

}  // namespace

bool has_lost_all_rules(const mart::Mart& served, const mart::Mart& changed) {
  return (!served.roles.empty() && changed.roles.empty()) || (served.has_tenants() && !changed.has_tenants());
}

std::string loosening(const mart::Mart& served, const mart::Mart& changed) {
  if (has_lost_all_rules(served, changed)) return "it has lost its roles or its tenants";
  for (const std::string& function : changed.functions) {
    if (!std::ranges::contains(served.functions, function)) return cat("it allows the function ", function);
  }
  const auto compare = [&](const mart::Role* old_role, const mart::Role* role, const std::string& who) {
    const std::string what = role_loosening(served, old_role, changed, role).value_or("what cannot be compared");
    return what.empty() ? "" : cat("it shows ", what, " to ", who);
  };
  for (const mart::Role& role : changed.roles) {
    const auto old = std::ranges::find(served.roles, role.name, &mart::Role::name);
    if (old == served.roles.end() && !served.roles.empty()) return cat("it adds the role ", role.name);
    const mart::Role* old_role = served.roles.empty() ? nullptr : &*old;
    if (std::string what = compare(old_role, &role, "the role " + role.name); !what.empty()) return what;
  }
  if (!changed.roles.empty() && !changed.default_role) return "";
  if (!served.roles.empty() && !served.default_role) return "it adds a default role";
  return compare(default_role_of(served), default_role_of(changed), "callers who name no role");
}

}  // namespace martlet::live
