#include "bind/catalog.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::bind {

bool means(const sql::Name& written, std::string_view exact, Dialect dialect) {
  if (dialect != Dialect::postgres) return iequals(written.text, exact);
  if (written.quote != sql::Quote::none) return written.text == exact;
  return std::ranges::equal(written.text, exact, {}, ascii_lower);
}

Catalog::Catalog(Dialect dialect, const db::Schema& schema)
    : dialect_(dialect), catalog_(schema.catalog), default_schema_(schema.default_schema) {}

Catalog Catalog::physical(Dialect dialect, const db::Schema& schema) {
  Catalog catalog(dialect, schema);
  catalog.trust();
  for (const db::TableInfo& info : schema.tables) {
    CatalogTable table{.schema = info.schema, .name = info.name, .has_rowid = !info.is_view};
    for (const db::ColumnInfo& column : info.columns) {
      table.columns.push_back({.name = column.name, .type = column.type, .type_name = column.type_name});
    }
    catalog.add(std::move(table));
  }
  return catalog;
}

void Catalog::add(CatalogTable table) {
  by_lower_name_.emplace(lower(table.name), tables_.size());
  tables_.push_back(std::move(table));
}

const CatalogTable* Catalog::find(sql::List<sql::Name> parts) const {
  if (parts.empty() || parts.size() > 3) return nullptr;
  if (parts.size() == 3 && !iequals(parts[0].text, catalog_)) return nullptr;
  const sql::Name* schema = parts.size() > 1 ? &parts[parts.size() - 2] : nullptr;
  const CatalogTable* in_another_case = nullptr;
  const auto [first, last] = by_lower_name_.equal_range(lower(parts.back().text));
  for (auto entry = first; entry != last; ++entry) {
    const CatalogTable& table = tables_[entry->second];
    if (table.access == Access::hidden) continue;
    // A mart's tables share one namespace, wherever they are stored.
    const bool here = schema == nullptr ? table.id || table.schema == default_schema_
                                        : means(*schema, table.schema, dialect_) ||
                                              (table.id && means(*schema, default_schema_, dialect_));
    if (!here) continue;
    if (means(parts.back(), table.name, dialect_)) return &table;
    if (table.id) in_another_case = &table;
  }
  return in_another_case;
}

}  // namespace martlet::bind
