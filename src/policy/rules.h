// The steps that make a Policy, for use inside this module. They share one reading of the source's views.
#pragma once

#include <set>
#include <string>

#include "policy/policy.h"
#include "policy/sources.h"

namespace martlet::policy {

Result<RowConditions> row_conditions(Sources& sources, const mart::Role* role);
Result<bind::Catalog> catalog_for(Sources& sources, const mart::Role* role, const RowConditions& conditions);

// Scope::order for a table whose scope reads these.
Result<std::string> concealing_order(Sources& sources, const bind::Catalog& catalog, const RowConditions& conditions,
                                     mart::TableId table, const std::set<mart::TableId>& tables_read, bool has_tenant);

// The columns whose type is an ENUM, or holds one.
std::set<mart::ColumnId> enum_columns(const mart::Mart& mart);

}  // namespace martlet::policy
