// What follows FROM: tables, and the views, derived tables and partitions that are made of other tables' rows.
#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "policy/row_sql.h"
#include "policy/subqueries.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"

namespace martlet::policy {
namespace {

constexpr std::size_t max_source_bytes = 256 << 10;

std::vector<const bind::Relation*> tables_in(const bind::BoundQuery& query) {
  std::vector<const bind::Relation*> tables;
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table != nullptr) tables.push_back(relation);
    }
  }
  return tables;
}

// A table's own key; or, where it is read again beside one reading that has a key, that one.
std::optional<TenantKey> key_for(const bind::Relation& relation, const TenantKeys& traced) {
  if (const auto own = traced.find(&relation); own != traced.end()) return own->second;
  std::optional<TenantKey> found;
  for (const auto& [other, key] : traced) {
    if (other->table != relation.table) continue;
    if (found && found->columns != key.columns) return std::nullopt;
    found = key;
  }
  return found;
}

// An engine names a column after its text, which the replaced tables would change.
std::string with_column_names(const std::string& query, const auto& columns, Dialect dialect) {
  std::vector<std::string> names;
  for (const auto& column : columns) names.push_back(sql::identifier(column.name, dialect));
  return cat("(WITH definition(", join(names, ", "), ") AS ", query, " SELECT * FROM definition)");
}

}  // namespace

Result<RowSql::Read> RowSql::from(mart::TableId table, Rows rows) {
  tables_read_.insert(table);
  const auto inherits = [](const RowCondition& one) {
    return std::holds_alternative<RowCondition::Inherited>(one.test);
  };
  const Rows inner = std::ranges::any_of(conditions_[table], inherits) ? rows : std::min(rows, Rows::tenant);
  const Definition* definition = TRY(sources_.definition(table));
  const auto stored = sources_.stored(table);
  Read read = TRY(stored ? from_stored(*stored, inner, tenant_key(mart_, table))
                         : written_out(*definition, nullptr, inner, tenant_key(mart_, table)));
  if (!stored && read.hides_rows) read.text = with_column_names(read.text, mart_.tables[table].columns, mart_.dialect);
  if (definition != nullptr && definition->may_fail && has_role_rule(table)) may_quote_hidden_ = true;

  // The role's filter is to meet only the tenant's rows.
  if (rows == Rows::visible && TRY(filter_may_fail(table))) {
    may_quote_hidden_ = true;
    TRY(narrow(read, table, Rows::tenant));
    read.text = barred(read);
  }
  TRY(check_size(read.text, table));
  return read;
}

Result<RowSql::Read> RowSql::from_stored(StoredId table, Rows rows, const std::optional<TenantKey>& key) {
  const db::TableInfo& info = mart_.schema.tables[table];
  Read read{qualified_name(info, mart_.dialect)};
  if (const Definition* definition = sources_.view(table)) {
    const Read inner = TRY(written_out(*definition, &info, rows, key));
    if (inner.hides_rows) {
      // Under a running server, the columns that a view has lost stay listed after its others.
      const auto columns = info.columns | std::views::take(definition->query->root().outputs.size());
      read = {with_column_names(inner.text, columns, mart_.dialect), true, true};
    }
  }
  for (const StoredId ancestor : sources_.ancestors(table)) {
    for (const mart::TableId name : sources_.names_of(ancestor)) TRY(narrow(read, name, rows));
  }
  return read;
}

// A view is not written out, and this hides no rows, where reading it as it stands is as good or is all that can be
// done.
Result<RowSql::Read> RowSql::written_out(const Definition& definition, const db::TableInfo* view, Rows rows,
                                         const std::optional<TenantKey>& key) {
  const bool is_stored = view != nullptr && view->materialized;
  const bool may_fail_now = definition.may_fail && !is_stored;
  if (!definition.query || (view != nullptr && !definition.rewritable)) {
    may_quote_hidden_ = may_quote_hidden_ || may_fail_now;
    return Read{};
  }
  if (view != nullptr && rows != Rows::visible && (rows == Rows::every || !caller_.tenant)) {
    const auto is_view = [&](StoredId read) { return sources_.view(read) != nullptr; };
    may_quote_hidden_ =
        may_quote_hidden_ || may_fail_now || (!is_stored && std::ranges::any_of(definition.reads, is_view));
    return Read{};
  }
  const bind::BoundQuery& query = *definition.query;
  const TenantKeys traced = key ? traced_keys(query, *key) : TenantKeys();
  const bool quoted_before = may_quote_hidden_;
  TableSql tables;
  std::set<const bind::Relation*> scoped;
  bool by_tenant_alone = true;
  for (const bind::Relation* relation : tables_in(query)) {
    const bind::CatalogTable& table = *relation->table;
    const auto& listed = sources_.names_of(*table.stored);
    // What was stored from tables that the mart says nothing of is taken as it is.
    Read read = TRY(source(table, rows, is_stored ? std::nullopt : key_for(*relation, traced)));
    if (const auto named = key && listed.empty() && !read.hides_rows && !is_stored
                               ? key_by_name(mart_, key->table, table)
                               : std::nullopt;
        named && rows != Rows::every) {
      TRY(narrow(read, table, *named, true));
    }
    if (!read.hides_rows || !definition.rewritable) {
      const bool is_shared = !listed.empty() && !has_tenant_rule(*table.stored) && !read.hides_rows;
      may_quote_hidden_ = may_quote_hidden_ || (definition.may_fail && !is_shared);
      continue;
    }
    const auto has_rule = [&](mart::TableId name) { return rows == Rows::visible && has_role_rule(name); };
    by_tenant_alone = by_tenant_alone && !read.inside && std::ranges::none_of(listed, has_rule) &&
                      mart_.schema.tables[*table.stored].parents.empty();
    if (read.text.size() > max_source_bytes)
      return bad_input("a view is too large to write out with its tables scoped");
    scoped.insert(relation);
    tables[relation] = definition.may_fail ? barred(read) : read.text;
  }
  if (view != nullptr &&
      (scoped.empty() || (by_tenant_alone && !may_fail_now && keeps_tenants_apart(sources_, query, traced, scoped)))) {
    if (is_stored) may_quote_hidden_ = quoted_before;
    return Read{};
  }
  return Read{cat('(', pinned_query(query, mart_.schema, tables), ')'), !scoped.empty(), !scoped.empty()};
}

// A table as the owner's SQL reads it. `key` serves where the mart gives it no tenant.
Result<RowSql::Read> RowSql::source(const bind::CatalogTable& table, Rows rows, const std::optional<TenantKey>& key) {
  const std::vector<mart::TableId> listed = table.id ? std::vector{*table.id} : sources_.names_of(*table.stored);
  // A condition may lead back to its own table through a view. There it is left out, as this row is its proof.
  while (rows != Rows::every &&
         std::ranges::any_of(listed, [&](mart::TableId name) { return being_written_.contains({name, rows}); })) {
    rows = rows == Rows::visible ? Rows::tenant : Rows::every;
  }
  // Of several names for one table, the one that is its own speaks for the role, if it has a rule.
  const auto own = std::ranges::find_if(
      listed, [&](mart::TableId name) { return iequals(mart_.tables[name].name, table.name) && has_role_rule(name); });
  Read read = TRY(listed.empty() ? from_stored(*table.stored, rows, key)
                                 : from(own != listed.end() ? *own : listed.front(), rows));
  for (const mart::TableId name : listed)
    TRY(narrow(read, name, own == listed.end() || name == *own ? rows : std::min(rows, Rows::tenant)));
  if (key && rows != Rows::every && !has_tenant_rule(*table.stored)) TRY(narrow(read, table, *key, false));
  return read;
}

// A filter's subquery reads the tenant's rows, whether or not the role may.
Result<RowSql::Read> RowSql::filter_source(const bind::CatalogTable& table, mart::TableId filtered,
                                           const Place& place) {
  Read read = TRY(source(table, Rows::tenant, std::nullopt));
  if (table.id || !mart_.has_tenants() || has_known_tenants(*table.stored)) return read;
  std::optional<TenantKey> key = key_by_name(mart_, filtered, table);
  for (mart::TableId id = 0; !key && id < mart_.tables.size(); ++id) key = key_by_name(mart_, id, table);
  if (!key) {
    return bad_input(cat("the row filter of ", mart_.tables[filtered].name, " reads ", table.name,
                         ", whose rows may be any tenant's; add it to `tables` with its `tenant`, or `tenant: shared`"),
                     place);
  }
  TRY(narrow(read, table, *key, true));
  return read;
}

Status RowSql::narrow(Read& read, mart::TableId table, Rows rows) {
  if (being_written_.contains({table, rows}) && rows != Rows::every)
    return narrow(read, table, rows == Rows::visible ? Rows::tenant : Rows::every);
  tables_read_.insert(table);
  const std::string condition = TRY(where(table, rows));
  if (condition.empty()) return {};
  read.text = cat('(', select_of({.from = read.text, .alias = alias(table), .where = condition}), ')');
  read.hides_rows = true;
  return check_size(read.text, table);
}

// `keeps_unowned` is for a column that is only taken for a tenant's: a row with none there may be everyone's.
Status RowSql::narrow(Read& read, const bind::CatalogTable& table, const TenantKey& key, bool keeps_unowned) {
  if (!caller_.tenant) return {};
  Key own{"martlet_source"};
  for (const std::size_t column : key.columns) own.columns.push_back(table.columns[column]);
  const auto entry = being_written_.emplace(key.table, Rows::tenant);
  std::string condition = TRY(is_owned(key.table, own));
  being_written_.erase(entry);
  if (keeps_unowned) condition = cat('(', condition, " OR ", names(own).front(), " IS NULL)");
  read.text = cat('(', select_of({.from = read.text, .alias = own.alias, .where = condition}), ')');
  read.hides_rows = true;
  return check_size(read.text, key.table);
}

std::string RowSql::barred(const Read& read) const {
  if (!read.hides_rows) return read.text;
  return cat('(', mart_.dialect->scoping.barrier(cat("SELECT * FROM ", read.text, " AS scoped")), ')');
}

bool RowSql::has_tenant_rule(StoredId table) const {
  std::set<StoredId> family = sources_.ancestors(table);
  family.insert(table);
  return std::ranges::any_of(family, [&](StoredId one) {
    return std::ranges::any_of(sources_.names_of(one),
                               [&](mart::TableId name) { return tenant_key(mart_, name).has_value(); });
  });
}

// Whether the mart says whose its rows are, or those of every table that it is made of.
bool RowSql::has_known_tenants(StoredId table) {
  if (!sources_.names_of(table).empty() || has_tenant_rule(table)) return true;
  const Definition* view = sources_.view(table);
  return view != nullptr && view->rewritable && view->unknown.empty() &&
         std::ranges::all_of(view->reads, [&](StoredId read) { return has_known_tenants(read); });
}

bool RowSql::has_role_rule(mart::TableId table) const {
  return std::ranges::any_of(conditions_[table], [](const RowCondition& condition) {
    return !condition.is_for_tenant() && !std::holds_alternative<RowCondition::Inherited>(condition.test);
  });
}

Result<bool> RowSql::filter_may_fail(mart::TableId table) {
  for (const RowCondition& condition : conditions_[table]) {
    if (const auto* filter = std::get_if<RowCondition::Filter>(&condition.test))
      return may_fail(TRY(bind_filter(mart_, table, *filter->expression, sources_.for_filters())));
  }
  return false;
}

}  // namespace martlet::policy
