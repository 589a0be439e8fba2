#include "policy/subqueries.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"

namespace martlet::policy {
namespace {

bool holds_primary_key(const bind::CatalogTable& table, const db::Schema& schema, const std::vector<bool>& columns) {
  if (!table.stored) return false;
  const auto& key = schema.tables[*table.stored].primary_key;
  return !key.empty() && std::ranges::all_of(key, [&](const std::string& name) {
    return columns[std::ranges::find(table.columns, name, &bind::CatalogColumn::name) - table.columns.begin()];
  });
}

}  // namespace

std::unordered_map<const sql::Select*, std::string> dependent_groups(
    const bind::BoundQuery& query, const db::Schema& schema, sql::Callback<bool(const bind::Relation&)> is_replaced) {
  std::unordered_map<const sql::Select*, std::string> more;
  if (!query.dialect()->scoping.groups_need_dependents) return more;
  std::unordered_map<const bind::Relation*, std::vector<bool>> grouped;
  for (const bind::Block* block : query.blocks()) {
    if (block->select == nullptr) continue;
    // A key inside ROLLUP or its kin fixes nothing, and has no slot here.
    for (const sql::Expr* group : block->select->group_by) {
      const auto [relation, column] = query.slot(*group);
      if (relation == nullptr || relation->owner != block || relation->table == nullptr) continue;
      grouped.try_emplace(relation, relation->column_count()).first->second[column] = true;
    }
  }
  std::erase_if(grouped, [&](const auto& entry) {
    return !is_replaced(*entry.first) || !holds_primary_key(*entry.first->table, schema, entry.second);
  });
  for (const bind::Slot slot : query.columns_read()) {
    const auto entry = grouped.find(slot.relation);
    if (entry == grouped.end() || entry->second[slot.column]) continue;
    entry->second[slot.column] = true;
    const std::string& type = slot.relation->table->columns[slot.column].type_name;
    if (type == "json" || type == "xml" || type == "point") continue;  // these have no equality
    more[slot.relation->owner->select] +=
        cat(", ", sql::identifier(slot.relation->alias, query.dialect()), '.',
            sql::identifier(slot.relation->column_name(slot.column), query.dialect()));
  }
  return more;
}

}  // namespace martlet::policy
