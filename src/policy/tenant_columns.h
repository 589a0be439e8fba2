// How the tenant of a view's or derived table's row follows from the rows that it is made of.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "policy/sources.h"

namespace martlet::policy {

// The columns that say whose a row is, by the `tenant` of one of the mart's tables: its tenant column, or its `via`
// key.
struct TenantKey {
  mart::TableId table = 0;
  std::vector<std::size_t> columns;  // of whichever table is being read
};
using TenantKeys = std::map<const bind::Relation*, TenantKey>;

std::optional<TenantKey> tenant_key(const mart::Mart& mart, mart::TableId table);
// The tables of a query whose columns become this key of its result, unchanged.
TenantKeys traced_keys(const bind::BoundQuery& query, const TenantKey& key);
// The column of a table outside the mart that has the name and type of this table's tenant column.
std::optional<TenantKey> key_by_name(const mart::Mart& mart, mart::TableId table, const bind::CatalogTable& other);

// Whether the database itself keeps each row of a join's many side from matching two of its one side.
bool leads_to_one_row(const mart::Mart& mart, const mart::Join& join);
// Whether each row of a query is made, of the tables in `scoped`, from the rows of the tenant that its key names. If
// so, filtering the result is as good as filtering those tables.
bool keeps_tenants_apart(const Sources& sources, const bind::BoundQuery& query, const TenantKeys& traced,
                         const std::set<const bind::Relation*>& scoped);

}  // namespace martlet::policy
