#include "policy/grants.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "bind/binder.h"
#include "policy/row_sql.h"
#include "sql/parser.h"
#include "sql/printer.h"

namespace martlet::policy {
namespace {

// Lower-case letters, digits and underscores. Text that had to change gets a hash, so that two names stay two.
std::string slug(std::string_view text) {
  std::string plain;
  for (const char c : text.substr(0, 40)) plain += is_ascii_letter(c) || is_digit(c) ? ascii_lower(c) : '_';
  return plain == text ? plain : cat(plain, '_', sha256(text).substr(0, 8));
}

std::string attribute_key(std::string_view name) { return cat("attr_", slug(name)); }

std::string from_statement(std::string_view key, const bind::CatalogColumn* column) {
  // Without its length, since a cast to varchar(3) would cut a longer id down to another's.
  std::string type = column != nullptr ? column->type_name : "text";
  if (const auto open = type.find('('); open != std::string::npos) type.erase(open, type.find(')') - open + 1);
  if (type == "character") type = "bpchar";
  return cat(
      "(SELECT CAST(CASE WHEN current_query() LIKE '/* martlet %' THEN convert_from(decode(substring(current_query() "
      "FROM ",
      quote_text(cat("^/[^/]* ", key, "=([0-9a-f]*) ")), "), 'hex'), 'UTF8') ELSE nullif(current_setting(",
      quote_text(cat("martlet.", key)), ", true), '') END AS ", type, "))");
}

std::string unless_exists(std::string_view query, std::string_view statements) {
  return cat("DO ", quote_text(cat("BEGIN IF NOT EXISTS (", query, ") THEN ", statements, " END IF; END")), ";\n");
}

std::string name_of(const bind::CatalogTable& table) {
  return cat(quote_name(table.schema), '.', quote_name(table.name));
}

// The part of the script for one database role.
class RoleScript {
 public:
  RoleScript(const Policy& policy, const Caller& fixed, const bind::Catalog& physical)
      : policy_(policy), mart_(policy.mart()), fixed_(fixed), physical_(physical), owner_(mart_) {
    std::string name = cat("martlet_", mart_.name, policy.role() != nullptr ? cat('_', policy.role()->name) : "");
    if (fixed.tenant) name += cat('_', *fixed.tenant);
    for (const auto& [attribute, value] : fixed.attributes) name += cat('_', attribute, '_', value);
    name_ = slug(name);
  }

  Result<std::string> write() {
    const std::string role = quote_name(name_);
    out_ = cat("\n-- The role ", name_, ". Give it a password with: \\password ", name_, '\n');
    out_ += unless_exists(cat("SELECT FROM pg_roles WHERE rolname = ", quote_text(name_)),
                          cat("CREATE ROLE ", role, " LOGIN;"));
    out_ += cat("ALTER ROLE ", role, " SET default_transaction_read_only = on;\n");
    out_ += cat("DROP SCHEMA IF EXISTS ", quote_name(name_ + "_keys"), " CASCADE;\n");
    for (const std::string& schema : schemas()) {
      out_ += cat("GRANT USAGE ON SCHEMA ", schema, " TO ", role, ";\nREVOKE ALL ON ALL TABLES IN SCHEMA ", schema,
                  " FROM ", role, ";\n");
    }
    conditions_ = TRY(row_conditions(mart_, policy_.role()));
    for (const auto& [index, columns] : TRY(columns_needed())) {
      const bind::CatalogTable& table = physical_.tables()[index];
      std::vector<std::string> names;
      for (const std::size_t column : columns) names.push_back(quote_name(table.columns[column].name));
      const std::string listed = names.size() == table.columns.size() ? "" : cat(" (", join(names, ", "), ')');
      out_ += cat("GRANT SELECT", listed, " ON ", name_of(table), " TO ", role, ";\n");
      TRY(secure_rows(index));
    }
    return out_;
  }

 private:
  [[nodiscard]] std::set<std::string> schemas() const {
    std::set<std::string> names{quote_name(mart_.schema.default_schema)};
    for (const bind::CatalogTable& table : policy_.catalog().tables()) names.insert(quote_name(table.schema));
    return names;
  }

  // What the guard's own scopes read: the role's columns, and the keys that filters follow.
  Result<std::map<std::size_t, std::set<std::size_t>>> columns_needed() const {
    std::vector<std::string> queries;
    for (const bind::CatalogTable& table : policy_.catalog().tables()) {
      if (table.access == bind::Access::denied) continue;
      const Scope& scope = policy_.scope(*table.id);
      queries.push_back(cat("SELECT ", scope.columns.empty() ? "*" : scope.columns, " FROM ", scope.from, " AS ",
                            scope.alias, scope.where.empty() ? "" : " WHERE ", scope.where));
    }
    if (!policy_.time_zone_query().empty()) queries.push_back(policy_.time_zone_query());

    std::map<std::size_t, std::set<std::size_t>> needed;
    for (const std::string& text : queries) {
      const auto bound = sql::parse_query(text, mart_.dialect, {.printed = true}).and_then([&](const sql::Tree& tree) {
        return bind::bind(tree, physical_);
      });
      if (!bound) return mistake_in("a scope", bound.error(), {mart_.path});
      for (const bind::Slot slot : bound->columns_read())
        needed[slot.relation->table - physical_.tables().data()].insert(slot.column);
    }
    return needed;
  }

  Status secure_rows(std::size_t index) {
    const bind::CatalogTable& table = physical_.tables()[index];
    std::vector<std::string> alternatives;
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      const auto* stored = std::get_if<std::size_t>(&mart_.tables[id].origin);
      if (stored != nullptr && *stored == index) alternatives.push_back(TRY(visible(id, table)));
    }
    const bool restricted = mart_.has_tenants() || (policy_.role() != nullptr && !policy_.role()->rows.empty());
    if (alternatives.empty() || mart_.schema.tables[index].is_view) {
      if (restricted)
        out_ += cat("-- No wall on ", one_line(name_of(table)), ": it is ",
                    alternatives.empty() ? "not a table of the mart" : "a view", ".\n");
      return {};
    }
    const std::string on = cat(" ON ", name_of(table));
    // Turning row security on would shut out the table's other users, so they are let in as before.
    out_ += unless_exists(
        cat("SELECT FROM pg_class WHERE relrowsecurity AND oid = ", quote_text(name_of(table)), "::regclass"),
        cat("ALTER TABLE ", name_of(table), " ENABLE ROW LEVEL SECURITY; DROP POLICY IF EXISTS as_before", on,
            "; CREATE POLICY as_before", on, " USING (true);"));
    const auto policy = [&](const std::string& name, std::string_view kind, std::string_view condition) {
      out_ += cat("DROP POLICY IF EXISTS ", quote_name(name), on, ";\nCREATE POLICY ", quote_name(name), on, " AS ",
                  kind, " FOR SELECT TO ", quote_name(name_), " USING (", condition, ");\n");
    };
    policy(name_ + "_reads", "PERMISSIVE", "true");
    policy(name_ + "_rows", "RESTRICTIVE", join(alternatives, " OR "));
    return {};
  }

  Result<std::string> visible(mart::TableId id, const bind::CatalogTable& physical) {
    CallerSql caller;
    if (policy_.caller().tenant) {
      caller.tenant = [&](const bind::CatalogColumn& column) {
        return fixed_.tenant ? literal_for(*fixed_.tenant, &column, mart_.dialect) : from_statement("tenant", &column);
      };
    }
    caller.attribute = [&](std::string_view name, const bind::CatalogColumn* column) -> Result<std::string> {
      const auto given = fixed_.attributes.find(std::string(name));
      return given != fixed_.attributes.end() ? literal_for(given->second, column, mart_.dialect)
                                              : from_statement(attribute_key(name), column);
    };
    caller.set_aside = [&](const std::string& query) { return view_for(query); };
    std::string where = TRY(RowSql(mart_, conditions_, owner_, caller).where(id));
    if (where.empty()) return "true";
    if (mart_.tables[id].name == physical.name) return where;
    return cat("EXISTS (SELECT FROM (SELECT ", quote_name(physical.name), ".*) AS ", policy_.scope(id).alias, " WHERE ",
               where, ')');
  }

  // A view runs as its owner, to whom no policy applies, so two tables' policies can follow each other without a loop.
  std::string view_for(const std::string& query) {
    const std::string schema = quote_name(name_ + "_keys");
    if (views_.empty()) out_ += cat("CREATE SCHEMA ", schema, ";\n");
    const auto [view, added] = views_.try_emplace(query, cat(schema, ".keys_", views_.size() + 1));
    if (added) {
      out_ += cat("CREATE VIEW ", view->second, " WITH (security_barrier) AS ", query, ";\nGRANT SELECT ON ",
                  view->second, " TO ", quote_name(name_), ";\n");
    }
    return view->second;
  }

  const Policy& policy_;
  const mart::Mart& mart_;
  const Caller& fixed_;
  const bind::Catalog& physical_;
  OwnerSql owner_;
  RowConditions conditions_;
  std::string name_;
  std::map<std::string, std::string> views_;  // by query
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
  if (mart->dialect != Dialect::postgres) {
    return bad_input(cat("grants are for PostgreSQL, and this mart's source is ", martlet::name_of(mart->dialect),
                         "; name the server with --source postgresql://…"));
  }
  std::vector<const mart::Role*> roles;
  for (const mart::Role& role : mart->roles) roles.push_back(&role);
  if (caller.role || roles.empty()) roles = {TRY(Policy::make(mart, caller))->role()};

  const auto physical = bind::Catalog::physical(mart->dialect, mart->schema);
  std::string script =
      "-- Run this as the tables' owner, with the right to create roles, and again whenever the mart changes.\n"
      "BEGIN;\nSET LOCAL standard_conforming_strings = on;\nSET LOCAL client_min_messages = warning;\n";
  for (const mart::Role* role : roles) {
    const auto policy = TRY(Policy::make(mart, TRY(stand_in(*mart, role, caller))));
    script += TRY(RoleScript(*policy, caller, physical).write());
  }
  return script + "\nCOMMIT;\n";
}

}  // namespace martlet::policy
