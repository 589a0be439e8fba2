#include "bind/catalog.h"

#include <algorithm>

#include "base/text.h"
#include "sql/rules/names.h"
#include "sql/rules/scoping.h"

namespace martlet::bind {

bool means(const sql::Name& written, std::string_view exact, Dialect dialect) {
  if (!dialect->names.exact_case) return iequals(written.text, exact);
  if (written.quote != sql::Quote::none) return written.text == exact;
  return std::ranges::equal(written.text, exact, {}, ascii_lower);
}

CatalogColumn catalog_column(const db::TableInfo& table, std::size_t column, Dialect dialect) {
  const db::ColumnInfo& info = table.columns[column];
  // The embedded engines do not say which collation a view's column has.
  const bool unknown = table.is_view && !table.external && dialect->scoping.views_hide_collations;
  return {.name = info.name, .type = info.type, .type_name = info.type_name, .collated = info.collated || unknown};
}

Catalog::Catalog(Dialect dialect, const db::Schema& schema)
    : dialect_(dialect), catalog_(schema.catalog), default_schema_(schema.default_schema) {}

Catalog Catalog::physical(Dialect dialect, const db::Schema& schema) {
  Catalog catalog(dialect, schema);
  catalog.trust();
  for (const db::TableInfo& info : schema.tables) {
    CatalogTable table{
        .schema = info.schema, .name = info.name, .has_rowid = !info.is_view, .stored = catalog.tables_.size()};
    for (const db::ColumnInfo& column : info.columns) {
      if (std::ranges::contains(info.primary_key, column.name)) table.key.push_back(table.columns.size());
      table.columns.push_back(catalog_column(info, table.columns.size(), dialect));
    }
    catalog.add(std::move(table));
  }
  return catalog;
}

void Catalog::add(CatalogTable table) {
  table.name_tags.clear();
  for (const CatalogColumn& column : table.columns) table.name_tags += tag_of(column.name);
  by_name_hash_.emplace(ihash(table.name), tables_.size());
  tables_.push_back(std::move(table));
}

const CatalogTable* Catalog::find(sql::List<sql::Name> parts) const {
  if (parts.empty() || parts.size() > 3) return nullptr;
  if (home_schema_ && parts.size() == 1) return find_from_home(parts[0]);
  // A view in a DuckDB file may give the name that the file had, and can read no other.
  if (parts.size() == 3 && !iequals(parts[0].text, catalog_) && !(home_schema_ && catalog_.empty())) return nullptr;
  const sql::Name* schema = parts.size() > 1 ? &parts[parts.size() - 2] : nullptr;
  // MySQL may keep two tables whose names differ in case alone, so the nearest spelling wins.
  const CatalogTable* best = nullptr;
  int best_fit = 0;
  const auto [first, last] = by_name_hash_.equal_range(ihash(parts.back().text));
  for (auto entry = first; entry != last; ++entry) {
    const CatalogTable& table = tables_[entry->second];
    if (table.access == Access::hidden || !iequals(table.name, parts.back().text)) continue;
    // A mart's tables share one namespace, wherever they are stored.
    const bool here = schema == nullptr ? table.id || table.schema == default_schema_
                                        : means(*schema, table.schema, dialect_) ||
                                              (table.id && means(*schema, default_schema_, dialect_));
    if (!here) continue;
    const int fit = !means(parts.back(), table.name, dialect_)
                        ? (table.id ? 1 : 0)
                        : 2 + (parts.back().text == table.name ? 2 : 0) +
                              (schema != nullptr && schema->text == table.schema ? 1 : 0);
    if (fit > best_fit) best = &table;
    best_fit = std::max(best_fit, fit);
  }
  return best;
}

const CatalogTable* Catalog::find_from_home(const sql::Name& name) const {
  std::vector<const CatalogTable*> named;
  const auto [first, last] = by_name_hash_.equal_range(ihash(name.text));
  for (auto entry = first; entry != last; ++entry) {
    if (means(name, tables_[entry->second].name, dialect_)) named.push_back(&tables_[entry->second]);
  }
  std::ranges::partition(named, [&](const CatalogTable* table) { return table->name == name.text; });
  for (const std::string& schema : {home_schema_.value_or(""), default_schema_}) {
    if (const auto found = std::ranges::find(named, schema, &CatalogTable::schema); found != named.end()) return *found;
  }
  return named.size() == 1 ? named.front() : nullptr;
}

}  // namespace martlet::bind
