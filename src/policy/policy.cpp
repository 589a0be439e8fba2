#include "policy/policy.h"

#include <algorithm>

#include "base/text.h"
#include "policy/grants.h"
#include "policy/permissions.h"
#include "policy/rules.h"
#include "policy/scopes.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"
#include "sql/walk.h"

namespace martlet::policy {
namespace {

using bind::Access;

std::vector<std::string> role_names(const mart::Mart& mart) {
  std::vector<std::string> names;
  for (const mart::Role& role : mart.roles) names.push_back(role.name);
  return names;
}

Result<const mart::Role*> find_role(const mart::Mart& mart, const Caller& caller) {
  if (!caller.role) return mart.default_role ? &mart.roles[*mart.default_role] : nullptr;
  const auto role = std::ranges::find(mart.roles, *caller.role, &mart::Role::name);
  if (role != mart.roles.end()) return &*role;
  const auto names = role_names(mart);
  auto near = nearest(*caller.role, names);
  const std::string known = names.empty()  ? ": this mart has no roles"
                            : near.empty() ? cat("; the roles are ", list_of(names, "and"))
                                           : "";
  return bad_input(cat("there is no role ", in_quotes(*caller.role), known), {}, std::move(near));
}

std::string why_turned_away(const mart::Mart& mart, const Caller& caller, const mart::Role* role) {
  if (role == nullptr && !mart.roles.empty()) {
    return cat("this mart has no default role, so the caller must name one: ", list_of(role_names(mart), "or"));
  }
  if (mart.has_tenants() && !caller.tenant && (role == nullptr || !role->all_tenants)) {
    return "this mart has tenants, so the caller must name one (--tenant)";
  }
  return "";
}

// A session that logs in as a role made by `grants` may read some tables only through that role's views.
Status use_views_of_grants(ScopeWriter writer, const mart::Mart& mart, const bind::Catalog& catalog,
                           std::vector<Scope>& scopes, std::string& time_zone_query) {
  for (const bind::CatalogTable& table : catalog.tables()) {
    if (table.access == Access::denied) continue;
    const auto view = view_for(mart.schema, select_of(TRY(writer.scope(*table.id))));
    if (!view) continue;
    std::vector<std::string> names;
    for (const bind::CatalogColumn& column : table.columns) {
      if (column.access < Access::denied) names.push_back(sql::identifier(column.name, mart.dialect));
    }
    Scope& scope = scopes[*table.id];
    scope.columns = join(names, ", ");
    scope.from = *view;
    if (!scope.where.empty()) scope.where = "1 = 1";
  }
  if (const auto view = view_for(mart.schema, TRY(writer.time_zone_query())))
    time_zone_query = "SELECT * FROM " + *view;
  return {};
}

// With one table denied, or all of them.
bind::Catalog with_denied(const mart::Mart& mart, const bind::Catalog& catalog, std::optional<mart::TableId> only = {},
                          std::string_view why = "") {
  bind::Catalog denied(mart.dialect, mart.schema);
  denied.allow_functions(mart.functions);
  for (bind::CatalogTable table : catalog.tables()) {
    if (!only || table.id == only) {
      table.access = Access::denied;
      table.why_denied = why;
      for (auto& column : table.columns) column.access = std::max(column.access, Access::denied);
    }
    denied.add(std::move(table));
  }
  return denied;
}

// The table that an expression is written for, if any of its columns shows it.
std::optional<mart::TableId> table_of(const mart::Mart& mart, const mart::Expression& expression) {
  if (expression.references.empty()) return std::nullopt;
  const auto& first = expression.references.front();
  return first.path.empty() ? first.column.table : mart.joins[first.path.front()].from;
}

Access computed(Access input) { return input == Access::masked ? Access::denied : input; }

}  // namespace

Policy::Policy(std::shared_ptr<const mart::Mart> mart, Caller caller, const mart::Role* role, bind::Catalog catalog)
    : mart_(std::move(mart)), caller_(std::move(caller)), role_(role), catalog_(std::move(catalog)) {}

Result<std::shared_ptr<const Policy>> Policy::make(std::shared_ptr<const mart::Mart> shared, Caller caller) {
  const mart::Mart& mart = *shared;
  const mart::Role* role = TRY(find_role(mart, caller));
  // Ignoring it would show every row to a caller who was meant to see one tenant's.
  if (caller.tenant && !mart.has_tenants())
    return bad_input("a tenant was named, but no table of this mart has `tenant`");
  Sources sources(mart);
  const RowConditions conditions = TRY(row_conditions(sources, role));
  bind::Catalog catalog = TRY(catalog_for(sources, role, conditions));
  Policy policy(std::move(shared), std::move(caller), role, std::move(catalog));
  const Caller& who = policy.caller_;
  policy.turned_away_ = why_turned_away(mart, who, role);

  if (mart.dialect->scoping.row_security) policy.tag_ = caller_tag(who);

  CallerSql as_literals;
  if (who.tenant) {
    as_literals.tenant = [&](const bind::CatalogColumn& column) {
      return literal_for(*who.tenant, &column, mart.dialect);
    };
  }
  as_literals.attribute = [&](std::string_view name, const bind::CatalogColumn* column) -> Result<std::string> {
    const auto given = who.attributes.find(std::string(name));
    if (given != who.attributes.end()) return literal_for(given->second, column, mart.dialect);
    policy.turned_away_ =
        cat("the role ", role->name, " needs the attribute ", in_quotes(name), " (--attr ", name, "=VALUE)");
    return "NULL";
  };
  ScopeWriter writer(sources, role, conditions, policy.catalog_, as_literals);
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    auto scope = writer.scope(id);
    // One view that is too large to write out is not to shut the caller out of the rest.
    if (!scope && TRY(sources.definition(id)) != nullptr) {
      policy.catalog_ = with_denied(mart, policy.catalog_, id, "it is too large to cut to the caller's rows");
      scope = Scope{.where = "1 = 0"};
    }
    policy.scopes_.push_back(TRY(std::move(scope)));
  }
  policy.enums_ = writer.plain_enums();
  std::string zones = TRY(writer.time_zone_query());
  if (is_behind_wall(mart.schema)) {
    const ScopeWriter for_any_caller(sources, role, conditions, policy.catalog_,
                                     caller_from_statement(who.tenant.has_value()));
    TRY(use_views_of_grants(for_any_caller, mart, policy.catalog_, policy.scopes_, zones));
  }
  if (!zones.empty()) policy.time_zone_query_ = policy.tag_ + zones;
  if (!policy.turned_away_.empty()) policy.catalog_ = with_denied(mart, policy.catalog_);
  return std::make_shared<const Policy>(std::move(policy));
}

Access Policy::table_access(mart::TableId table) const { return catalog_.tables()[table].access; }

Access Policy::column_access(mart::ColumnId column) const {
  return std::max(table_access(column.table), catalog_.tables()[column.table].columns[column.column].access);
}

Access Policy::join_access(mart::JoinId id) const {
  const mart::Join& join = mart_->joins[id];
  Access access = Access::visible;
  for (const std::size_t column : join.from_columns) access = std::max(access, column_access({join.from, column}));
  for (const std::size_t column : join.to_columns) access = std::max(access, column_access({join.to, column}));
  return computed(access);
}

Access Policy::expression_access(const mart::Expression& expression) const {
  Access access = Access::visible;
  for (const auto& reference : expression.references) {
    access = std::max(access, column_access(reference.column));
    for (const mart::JoinId join : reference.path) access = std::max(access, join_access(join));
  }
  return expression.only_column() ? access : std::max(computed(access), subquery_access(expression));
}

// The mart resolves no names inside subqueries, so an expression that has one is bound as the caller's own would be.
Access Policy::subquery_access(const mart::Expression& expression) const {
  bool has_subquery = false;
  sql::walk(expression.root(),
            [&](const sql::Expr& expr) { return !(has_subquery = has_subquery || sql::subquery_of(expr) != nullptr); });
  if (!has_subquery) return Access::visible;
  const auto bound = bind_with_tables(*mart_, table_of(*mart_, expression), expression, catalog_);
  if (!bound) return bound.error().reason == sql::Reason::access_denied ? Access::denied : Access::visible;
  Access access = Access::visible;
  for (const bind::Slot slot : bound->columns_read())
    access = std::max(access, column_access(*bind::mart_column(slot)));
  return computed(access);
}

Access Policy::metric_access(mart::MetricId id) const {
  if (mart_->metrics[id].hidden) return Access::hidden;
  if (role_ != nullptr && std::ranges::contains(role_->deny.metrics, id)) return Access::denied;
  const auto& allow = role_ != nullptr ? role_->allow : std::nullopt;
  if (allow && !allow->metrics.empty() && !std::ranges::contains(allow->metrics, id)) return Access::denied;
  return inputs_access(id);
}

// A formula on the allow-list may rest on metrics that are not.
Access Policy::inputs_access(mart::MetricId id) const {
  Access access = Access::visible;
  if (role_ != nullptr) {
    if (std::ranges::contains(role_->deny.metrics, id) || std::ranges::contains(role_->mask.metrics, id))
      return Access::denied;
    if (std::ranges::contains(role_->approve.metrics, id)) access = Access::approve;
  }
  std::visit(Overloaded{[&](const mart::Aggregation& aggregation) {
                          access =
                              std::max({access, table_access(aggregation.table), expression_access(aggregation.sql),
                                        aggregation.where ? expression_access(*aggregation.where) : access});
                        },
                        [&](const mart::Formula& formula) {
                          for (const auto& [node, operand] : formula.operands)
                            access = std::max(access, inputs_access(operand));
                        }},
             mart_->metrics[id].definition);
  const auto reads = [&](mart::ColumnId column) {
    access = std::max({access, table_access(column.table), column_access(column)});
  };
  if (const auto* conversion = std::get_if<mart::Conversion>(&mart_->metrics[id].over_time)) {
    access = std::max(access, inputs_access(conversion->metric));
    for (const mart::Conversion::Match& match : conversion->matched) {
      reads(match.base);
      reads(match.conversion);
    }
  }
  if (const auto* retention = std::get_if<mart::Retention>(&mart_->metrics[id].over_time)) {
    std::ranges::for_each(retention->entity, reads);
    if (retention->cohort && retention->cohort->column) reads(*retention->cohort->column);
  }
  return computed(access);
}

}  // namespace martlet::policy
