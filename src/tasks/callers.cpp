#include "tasks/callers.h"

#include <algorithm>

#include "base/text.h"
#include "policy/row_sql.h"
#include "sql/printer.h"

namespace martlet::tasks {
namespace {

// Each caller costs a survey of the data.
constexpr std::size_t most_leads = 4;
constexpr std::size_t most_of_a_role = 2;
constexpr std::size_t most_choices = 1000;

class Caster {
 public:
  Caster(tools::Workspace& workspace, const policy::Caller& given, Random random)
      : workspace_(workspace), mart_(workspace.mart()), sources_(mart_), given_(given), random_(random) {}

  Result<Cast> cast() && {
    TRY(workspace_.session(given_));  // an unknown role is the user's mistake
    if (mart_.has_tenants() && !given_.tenant) tenants_ = TRY(read_tenants());
    if (mart_.roles.empty()) TRY(add_callers(nullptr));
    for (std::size_t i = 0; i < mart_.roles.size(); ++i) {
      const mart::Role& role = mart_.roles[(i + mart_.default_role.value_or(0)) % mart_.roles.size()];
      if (!given_.role || iequals(role.name, *given_.role)) TRY(add_callers(&role));
    }
    if (cast_.callers.empty()) return bad_input("there is no caller to ask: " + join(cast_.notes, "; "));
    return std::move(cast_);
  }

 private:
  Status add_callers(const mart::Role* role) {
    std::string why;
    for (std::size_t i = 0; i < (cast_.leads == 0 ? most_leads : most_of_a_role); ++i) {
      policy::Caller caller = given_;
      if (role != nullptr) caller.role = role->name;
      if (!tenants_.empty() && (role == nullptr || !role->all_tenants)) {
        caller.tenant = tenants_[(cast_.callers.size() + first_tenant_) % tenants_.size()];
      }
      if (role != nullptr) TRY(give_attributes(caller, *role));
      why = TRY(workspace_.session(caller))->policy().turned_away();
      if (why.empty() && !std::ranges::contains(cast_.callers, caller)) cast_.callers.push_back(std::move(caller));
    }
    if (!why.empty()) cast_.notes.push_back(why);
    if (cast_.leads == 0) cast_.leads = cast_.callers.size();
    return {};
  }

  // Tables' own tenant columns name the same tenants, so the first that has any serves.
  Result<Words> read_tenants() {
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      const mart::Tenancy& tenancy = mart_.tables[id].tenancy;
      if (tenancy.kind != mart::Tenancy::Kind::column) continue;
      Words tenants = TRY(values_of({id, tenancy.column}, std::nullopt));
      if (tenants.empty()) continue;
      first_tenant_ = random_.below(tenants.size());
      return tenants;
    }
    return Words();
  }

  // An attribute takes a value of the column that the role's filter compares it with.
  Status give_attributes(policy::Caller& caller, const mart::Role& role) {
    for (const mart::RowRule& rule : role.rows) {
      const auto* filter = std::get_if<mart::Expression>(&rule.rule);
      if (filter == nullptr) continue;
      const auto choose = [&](std::string_view name, const bind::CatalogColumn* compared) -> Status {
        const auto column = compared != nullptr ? mart_.tables[rule.table].find_column(compared->name) : std::nullopt;
        const Words values = column ? TRY(values_of({rule.table, *column}, caller.tenant)) : Words();
        if (!values.empty()) caller.attributes.emplace(name, random_.pick(values));
        return {};
      };
      const bind::BoundQuery bound = TRY(policy::bind_filter(mart_, rule.table, *filter, sources_.for_filters()));
      TRY(policy::for_each_attribute(bound, mart_.schema, choose));
    }
    return {};
  }

  Result<Words> values_of(mart::ColumnId column, const std::optional<std::string>& tenant) {
    policy::CallerSql caller;
    if (tenant)
      caller.tenant = [&](const auto& stored) { return policy::literal_for(*tenant, &stored, mart_.dialect); };
    const policy::RowConditions conditions = TRY(policy::row_conditions(mart_, nullptr));
    policy::Scope scope = TRY(policy::RowSql(sources_, conditions, caller).scope(column.table));
    const std::string name = sql::identifier(mart_.column(column).name, mart_.dialect);
    scope.columns = "DISTINCT " + name;
    scope.where = cat(name, " IS NOT NULL", scope.where.empty() ? "" : " AND ", scope.where);
    const std::string sql = policy::select_of(scope) + " ORDER BY 1";
    const ResultSet result =
        TRY(workspace_.unguarded_database().run(sql, {.max_rows = most_choices, .seconds = mart_.limits.seconds}));
    Words values;
    for (const Row& row : result.rows) values.push_back(to_text(row[0]));
    return values;
  }

  tools::Workspace& workspace_;
  const mart::Mart& mart_;
  policy::Sources sources_;
  const policy::Caller& given_;
  Random random_;
  Words tenants_;
  std::size_t first_tenant_ = 0;
  Cast cast_;
};

}  // namespace

Result<Cast> cast_of(tools::Workspace& workspace, const policy::Caller& given, Random random) {
  return Caster(workspace, given, random).cast();
}

}  // namespace martlet::tasks
