#include "policy/grants.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "policy/permissions.h"
#include "policy/rules.h"
#include "policy/scopes.h"
#include "sql/rules/scoping.h"

namespace martlet::policy {

using dialects::postgres;

namespace {

std::string unless_exists(std::string_view query, std::string_view statements) {
  return cat("DO ", postgres.quote_text(cat("BEGIN IF NOT EXISTS (", query, ") THEN ", statements, " END IF; END")),
             ";\n");
}

std::string name_of(const db::TableInfo& table) {
  return cat(postgres.quote_name(table.schema), '.', postgres.quote_name(table.name));
}

// The part of the script for one database role.
class RoleScript {
 public:
  RoleScript(const Policy& policy, const Caller& fixed)
      : policy_(policy),
        mart_(policy.mart()),
        fixed_(fixed),
        sources_(mart_),
        any_caller_(caller_from_statement(policy.caller().tenant.has_value())) {
    std::string name = cat("martlet_", mart_.name, policy.role() != nullptr ? cat('_', policy.role()->name) : "");
    if (fixed.tenant) name += cat('_', *fixed.tenant);
    for (const auto& [attribute, value] : fixed.attributes) name += cat('_', attribute, '_', value);
    name_ = slug(name);
    role_ = postgres.quote_name(name_);
  }

  Result<std::string> write() {
    conditions_ = TRY(row_conditions(sources_, policy_.role()));
    TRY(reset_role());
    ScopeWriter generic(sources_, policy_.role(), conditions_, policy_.catalog(), any_caller_);
    ScopeWriter actual(sources_, policy_.role(), conditions_, policy_.catalog(), caller_sql());
    for (const bind::CatalogTable& table : policy_.catalog().tables()) {
      if (table.access == bind::Access::denied) continue;
      const Scope scope = TRY(actual.scope(*table.id));
      const bool is_whole = scope.where.empty() && scope.columns.empty();
      const bool is_granted = table.stored && (is_whole || takes_a_policy(*table.stored));
      if (is_granted) TRY(grant_table(table, scope));
      if (!is_granted || !is_whole) grant_view(table.name, select_of(scope), select_of(TRY(generic.scope(*table.id))));
    }
    if (const std::string zones = TRY(actual.time_zone_query()); !zones.empty())
      grant_view("martlet time zone", zones, TRY(generic.time_zone_query()));
    return out_;
  }

 private:
  Status reset_role() {
    out_ = cat("\n-- The role ", name_, ". Give it a password with: \\password ", name_, '\n');
    out_ += unless_exists(cat("SELECT FROM pg_roles WHERE rolname = ", postgres.quote_text(name_)),
                          cat("CREATE ROLE ", role_, " LOGIN;"));
    out_ += cat("ALTER ROLE ", role_, " SET default_transaction_read_only = on;\n");
    const std::string views = postgres.quote_name(views_schema(name_));
    out_ += cat("DROP SCHEMA IF EXISTS ", postgres.quote_name(name_ + "_keys"), ", ", views,
                " CASCADE;\nCREATE SCHEMA ", views, ";\nGRANT USAGE ON SCHEMA ", views, " TO ", role_, ";\n");
    // Martlet reads the definitions of all these when it logs in as the role.
    std::set<std::string> schemas{mart_.schema.default_schema};
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      const std::set<StoredId> reached = TRY(sources_.reach(id));
      for (const StoredId table : reached) schemas.insert(mart_.schema.tables[table].schema);
    }
    for (const std::string& schema : schemas) {
      out_ += cat("GRANT USAGE ON SCHEMA ", postgres.quote_name(schema), " TO ", role_,
                  ";\nREVOKE ALL ON ALL TABLES IN SCHEMA ", postgres.quote_name(schema), " FROM ", role_, ";\n");
    }
    return {};
  }

  // A policy and a list of columns can say no more than one rule of the table's own.
  [[nodiscard]] bool takes_a_policy(StoredId id) const {
    const db::TableInfo& table = mart_.schema.tables[id];
    return !table.is_view && !table.external && table.parents.empty() && sources_.names_of(id).size() == 1;
  }

  [[nodiscard]] CallerSql caller_sql() const {
    CallerSql caller = any_caller_;
    if (fixed_.tenant) {
      caller.tenant = [this](const bind::CatalogColumn& column) {
        return literal_for(*fixed_.tenant, &column, mart_.dialect);
      };
    }
    caller.attribute = [this](std::string_view name, const bind::CatalogColumn* column) -> Result<std::string> {
      const auto given = fixed_.attributes.find(std::string(name));
      if (given == fixed_.attributes.end()) return any_caller_.attribute(name, column);
      return literal_for(given->second, column, mart_.dialect);
    };
    return caller;
  }

  Status grant_table(const bind::CatalogTable& table, const Scope& scope) {
    const db::TableInfo& stored = mart_.schema.tables[*table.stored];
    std::vector<std::string> names;
    for (const bind::CatalogColumn& column : table.columns) {
      if (usable(column.access)) names.push_back(postgres.quote_name(column.name));
    }
    if (names.empty()) return {};
    const std::string listed = scope.columns.empty() ? "" : cat(" (", join(names, ", "), ')');
    const std::string on = cat(" ON ", name_of(stored));
    out_ += cat("GRANT SELECT", listed, on, " TO ", role_, ";\n");
    if (stored.is_view || stored.external) return {};

    const std::string condition = TRY(visible(table, scope));
    // Turning row security on would shut out the table's other users, so they are let in as before.
    out_ += unless_exists(
        cat("SELECT FROM pg_class WHERE relrowsecurity AND oid = ", postgres.quote_text(name_of(stored)), "::regclass"),
        cat("ALTER TABLE ", name_of(stored), " ENABLE ROW LEVEL SECURITY; DROP POLICY IF EXISTS as_before", on,
            "; CREATE POLICY as_before", on, " USING (true);"));
    const auto policy = [&](const std::string& name, std::string_view kind, std::string_view test) {
      out_ += cat("DROP POLICY IF EXISTS ", postgres.quote_name(name), on, ";\nCREATE POLICY ",
                  postgres.quote_name(name), on, " AS ", kind, " FOR SELECT TO ", role_, " USING (", test, ");\n");
    };
    policy(name_ + "_reads", "PERMISSIVE", "true");
    policy(name_ + "_rows", "RESTRICTIVE", condition);
    return {};
  }

  Result<std::string> visible(const bind::CatalogTable& table, const Scope& scope) {
    CallerSql caller = caller_sql();
    caller.set_aside = [&](const std::string& query) { return set_aside(query); };
    RowSql rows(sources_, conditions_, caller);
    std::string where = TRY(rows.where(*table.id, Rows::visible));
    if (where.empty()) return "true";
    // A filter that can fail is to meet only the tenant's rows.
    if (const std::string own = scope.may_quote_hidden ? TRY(rows.where(*table.id, Rows::tenant)) : ""; !own.empty())
      where = cat("CASE WHEN ", own, " THEN ", where, " END");
    const std::string& stored_name = mart_.schema.tables[*table.stored].name;
    if (table.name == stored_name) return where;
    return cat("EXISTS (SELECT FROM (SELECT ", postgres.quote_name(stored_name), ".*) AS ", scope.alias, " WHERE ",
               where, ')');
  }

  void create_view(const std::string& name, const std::string& query, const std::string& comment) {
    out_ += cat("CREATE VIEW ", name, " WITH (security_barrier) AS ", query, ";\nCOMMENT ON VIEW ", name, " IS ",
                postgres.quote_text(comment), ";\nGRANT SELECT ON ", name, " TO ", role_, ";\n");
  }

  // Martlet takes the view for the scope of whoever its statement names, so one that is fixed shows others nothing.
  void grant_view(const std::string& name, std::string query, const std::string& generic) {
    std::vector<std::string> tests;
    const auto names = [&](std::string_view key, std::string_view value) {
      tests.push_back(cat("current_query() ~ ", postgres.quote_text(cat("^/[^/]* ", key, '=', hex(value), ' '))));
    };
    if (fixed_.tenant) names("tenant", *fixed_.tenant);
    for (const auto& [attribute, value] : fixed_.attributes) names(attribute_key(attribute), value);
    if (!tests.empty()) {
      query = cat("SELECT * FROM (", query, ") AS own WHERE current_query() NOT LIKE '/* martlet %' OR ",
                  join(tests, " AND "));
    }
    create_view(cat(postgres.quote_name(views_schema(name_)), '.', postgres.quote_name(name)), query,
                view_comment(generic));
  }

  // A view runs as its owner, to whom no policy applies, so two tables' policies can follow each other without a loop.
  // The role cannot name these, as it may not use their schema.
  std::string set_aside(const std::string& query) {
    const std::string schema = postgres.quote_name(name_ + "_keys");
    if (set_aside_.empty()) out_ += cat("CREATE SCHEMA ", schema, ";\n");
    const auto [view, added] = set_aside_.try_emplace(query, cat(schema, ".keys_", set_aside_.size() + 1));
    if (added) create_view(view->second, query, view_comment(query));
    return view->second;
  }

  const Policy& policy_;
  const mart::Mart& mart_;
  const Caller& fixed_;
  Sources sources_;
  CallerSql any_caller_;
  RowConditions conditions_;
  std::string name_;
  std::string role_;                              // the name, quoted
  std::map<std::string, std::string> set_aside_;  // views, by their queries
  std::string out_;
};

// Someone whom the mart admits in this role, to stand for all who hold it.
Result<Caller> stand_in(const mart::Mart& mart, const mart::Role* role, Caller caller) {
  if (mart.has_tenants() && !caller.tenant && (role == nullptr || !role->all_tenants)) caller.tenant = "";
  if (role == nullptr) return caller;
  caller.role = role->name;
  for (const std::string& attribute : TRY(attributes_of(mart, *role))) caller.attributes.try_emplace(attribute);
  return caller;
}

}  // namespace

std::string caller_tag(const Caller& caller) {
  std::string tag = "/* martlet ";
  if (caller.tenant) tag += cat("tenant=", hex(*caller.tenant), ' ');
  for (const auto& [name, value] : caller.attributes) tag += cat(attribute_key(name), '=', hex(value), ' ');
  return caller.tenant || !caller.attributes.empty() ? tag + "*/ " : "";
}

Result<std::string> grants_script(const std::shared_ptr<const mart::Mart>& mart, const Caller& caller) {
  if (!mart->dialect->scoping.row_security) {
    return bad_input(cat("grants are for PostgreSQL, and this mart's source is ", martlet::name_of(mart->dialect),
                         "; name the server with --source postgresql://…"));
  }
  std::vector<const mart::Role*> roles;
  for (const mart::Role& role : mart->roles) roles.push_back(&role);
  if (caller.role || roles.empty()) roles = {TRY(Policy::make(mart, caller))->role()};

  std::string script =
      "-- Run this as the tables' owner, with the right to create roles, and again whenever the mart changes.\n"
      "BEGIN;\nSET LOCAL standard_conforming_strings = on;\nSET LOCAL client_min_messages = warning;\n";
  for (const mart::Role* role : roles) {
    const auto policy = TRY(Policy::make(mart, TRY(stand_in(*mart, role, caller))));
    script += TRY(RoleScript(*policy, caller).write());
  }
  return script + "\nCOMMIT;\n";
}

}  // namespace martlet::policy
