// SQLite and PostgreSQL give rows in the order of whichever index found them. With one on (tenant, salary), a role that
// is denied the salary would get its staff ranked by it. So such a table's rows are sorted by what the role may see.
#include <algorithm>

#include "base/text.h"
#include "policy/owner_sql.h"
#include "policy/rules.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"

namespace martlet::policy {
namespace {

std::string sort_key(const bind::CatalogTable& table, const bind::CatalogColumn& column, Dialect dialect) {
  const std::string name = cat(sql::identifier(table.name, dialect), '.', sql::identifier(column.name, dialect));
  return dialect->scoping.exact_order({name, column.type, column.type_name, column.collated});
}

std::string visible_order(const mart::Mart& mart, const bind::CatalogTable& table) {
  std::vector<std::string> key;
  std::vector<std::string> all;
  const auto declared = table.stored ? mart.schema.tables[*table.stored].primary_key : std::vector<std::string>();
  for (const bind::CatalogColumn& column : table.columns) {
    if (column.access != bind::Access::visible) continue;
    all.push_back(sort_key(table, column, mart.dialect));
    if (std::ranges::contains(declared, column.name)) key.push_back(all.back());
  }
  return join(!key.empty() && key.size() == declared.size() ? key : all, ", ");
}

// In lower case. Columns are matched by name, which holds across partitions and most views.
std::set<std::string> restricted_names(const mart::Mart& mart, const bind::CatalogTable& table, bool is_own,
                                       bool has_tenant) {
  const mart::Table& source = mart.tables[*table.id];
  std::set<std::string> names;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    // The caller's rows all have one tenant, and another table's key is what this one shows of it anyway.
    const bool tells_nothing =
        (has_tenant && source.tenancy.kind == mart::Tenancy::Kind::column && source.tenancy.column == i) ||
        (!is_own && source.key == std::vector{i});
    if (table.columns[i].access != bind::Access::visible && !tells_nothing) names.insert(lower(table.columns[i].name));
  }
  return names;
}

// SQLite may index, for one query, every column that the query reads.
bool filters_by(const mart::Mart& mart, const std::vector<RowCondition>& conditions,
                const std::set<std::string>& names) {
  return std::ranges::any_of(conditions, [&](const RowCondition& condition) {
    const auto* filter = std::get_if<RowCondition::Filter>(&condition.test);
    return filter != nullptr && std::ranges::any_of(filter->expression->references, [&](const auto& reference) {
             return names.contains(lower(mart.column(reference.column).name));
           });
  });
}

}  // namespace

Result<std::string> concealing_order(Sources& sources, const bind::Catalog& catalog, const RowConditions& conditions,
                                     mart::TableId table, const std::set<mart::TableId>& tables_read, bool has_tenant) {
  const mart::Mart& mart = sources.mart();
  if (mart.dialect->scoping.row_order == sql::Scoping::RowOrder::hidden) return "";
  std::set<std::string> restricted;
  std::set<StoredId> stored;
  std::set<mart::TableId> all_read = tables_read;
  for (const mart::TableId read : tables_read) all_read.merge(TRY(sources.made_of(read)));
  for (const mart::TableId read : all_read) {
    restricted.merge(restricted_names(mart, catalog.tables()[read], read == table, has_tenant));
    stored.merge(TRY(sources.reach(read)));
  }
  if (restricted.empty()) return "";
  for (const StoredId one : std::set(stored)) stored.merge(sources.descendants(one));
  const auto is_ordered_by_one = [&](StoredId one) {
    return std::ranges::any_of(mart.schema.tables[one].columns, [&](const db::ColumnInfo& column) {
      return column.orders_rows && restricted.contains(lower(column.name));
    });
  };
  const bool may_tell = std::ranges::any_of(stored, is_ordered_by_one) ||
                        (mart.dialect->scoping.row_order == sql::Scoping::RowOrder::by_indexes_and_filters &&
                         filters_by(mart, conditions[table], restricted));
  return may_tell ? visible_order(mart, catalog.tables()[table]) : "";
}

}  // namespace martlet::policy
