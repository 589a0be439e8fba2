#include "policy/scopes.h"

#include <algorithm>

#include "base/text.h"
#include "policy/rules.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"

namespace martlet::policy {

ScopeWriter::ScopeWriter(Sources& sources, const mart::Role* role, const RowConditions& conditions,
                         const bind::Catalog& catalog, const CallerSql& caller)
    : mart_(sources.mart()),
      sources_(sources),
      role_(role),
      conditions_(conditions),
      catalog_(catalog),
      has_tenant_(caller.tenant != nullptr),
      rows_(sources, conditions, caller) {
  // Tables that the caller sees whole may share a type with one that they do not.
  if (has_tenant_ || (role != nullptr && !role->rows.empty())) enums_ = enum_columns(mart_);
}

Result<Scope> ScopeWriter::scope(mart::TableId table) {
  Scope scope = TRY(rows_.scope(table));
  scope.columns = shown_columns(catalog_.tables()[table]);
  scope.order = TRY(concealing_order(sources_, catalog_, conditions_, table, rows_.tables_read(), has_tenant_));
  return scope;
}

Result<std::string> ScopeWriter::time_zone_query() {
  const auto* zone = std::get_if<mart::ColumnId>(&mart_.time_zone);
  if (zone == nullptr || (!has_tenant_ && mart_.has_tenants())) return "";
  Scope scope = TRY(rows_.scope(zone->table, Rows::tenant));
  scope.columns = cat("DISTINCT ", sql::identifier(mart_.column(*zone).name, mart_.dialect));
  return select_of(scope);
}

std::set<mart::ColumnId> ScopeWriter::plain_enums() const {
  std::set<mart::ColumnId> plain = enums_;
  std::erase_if(plain, [&](mart::ColumnId id) {
    return !usable(catalog_.tables()[id.table].columns[id.column].access) ||
           !mart_.dialect->semantics.without_nested_enums(mart_.column(id).type_name).empty();
  });
  return plain;
}

std::string ScopeWriter::shown_columns(const bind::CatalogTable& table) const {
  // A star would take in a column that was added after the schema was read.
  bool as_they_are = role_ == nullptr || !role_->allow || std::ranges::contains(role_->allow->tables, *table.id);
  // And it would leave out an invisible one, whose name would then find another table's.
  if (table.stored && std::ranges::any_of(mart_.schema.tables[*table.stored].columns, &db::ColumnInfo::invisible))
    as_they_are = false;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const bind::CatalogColumn& column = table.columns[i];
    const std::string name = sql::identifier(column.name, mart_.dialect);
    std::string type =
        enums_.contains({*table.id, i}) ? mart_.dialect->semantics.without_nested_enums(column.type_name) : "";
    if (type.empty()) type = mart_.dialect->semantics.usable_type(column.type_name);
    as_they_are = as_they_are && usable(column.access) && type.empty();
    if (usable(column.access)) shown.push_back(type.empty() ? name : cat("CAST(", name, " AS ", type, ") AS ", name));
    if (column.access == bind::Access::masked) shown.push_back(cat(mart_.dialect.quote_text(mask_text), " AS ", name));
  }
  return as_they_are ? "" : join(shown, ", ");
}

}  // namespace martlet::policy
