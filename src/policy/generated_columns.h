// Which columns a table computes from its others.
#pragma once

#include <cstddef>
#include <map>
#include <set>

#include "db/schema.h"

namespace martlet::policy {

// Whether the table's definition is a CREATE TABLE statement, and so reads no other table.
bool defines_own_columns(const db::TableInfo& table);

// For each generated column, the columns that its expression names. All are positions in TableInfo::columns.
std::map<std::size_t, std::set<std::size_t>> generated_columns(const db::TableInfo& table, Dialect dialect);

}  // namespace martlet::policy
