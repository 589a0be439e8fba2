// What it takes to put a subquery in place of a table.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "bind/bound.h"
#include "db/schema.h"
#include "sql/walk.h"

namespace martlet::policy {

// PostgreSQL lets a query that groups by a table's primary key show that table's other columns, but it knows no key of
// a subquery. Grouping by those columns too changes no group. Gives ", column" for each, by the SELECT that needs it.
std::unordered_map<const sql::Select*, std::string> dependent_groups(
    const bind::BoundQuery& query, const db::Schema& schema, sql::Callback<bool(const bind::Relation&)> is_replaced);

}  // namespace martlet::policy
