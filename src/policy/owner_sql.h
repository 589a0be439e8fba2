// SQL that the mart's owner wrote: views, derived tables, row filters and the mart's expressions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/result.h"
#include "bind/bound.h"
#include "mart/mart.h"
#include "sql/refusal.h"

namespace martlet::policy {

// Gives the SQL for the attribute `name`. `column` is what it is compared with, if that is a plain column.
using AttributeSql = std::function<Result<std::string>(std::string_view name, const bind::CatalogColumn* column)>;
// What stands for each table of a query that is not to be read under its qualified name.
using TableSql = std::unordered_map<const bind::Relation*, std::string>;

// These print a query, or only its WHERE, so that nothing around it can change what its names mean.
std::string pinned_query(const bind::BoundQuery& query, const db::Schema& schema, const TableSql& tables);
Result<std::string> pinned_condition(const bind::BoundQuery& query, const db::Schema& schema, const TableSql& tables,
                                     const AttributeSql& attribute);
// Each attribute of a row filter, with the column that it is compared with, if that is a plain one.
Status for_each_attribute(const bind::BoundQuery& filter, const db::Schema& schema,
                          const std::function<Status(std::string_view name, const bind::CatalogColumn* column)>& visit);
std::string qualified_name(const db::TableInfo& table, Dialect dialect);

// With the engine's own type, whatever the file says of it: what can fail at run time depends on that.
bind::CatalogColumn stored_column(const mart::Mart& mart, mart::ColumnId id);
// All of a table's columns, with none restricted.
bind::CatalogTable whole_table(const mart::Mart& mart, mart::TableId table);
// Binds a row filter as the WHERE of a SELECT from its table.
Result<bind::BoundQuery> bind_filter(const mart::Mart& mart, mart::TableId table, const mart::Expression& filter,
                                     const bind::Catalog& catalog);
// Binds an expression of the mart as the one item of a SELECT from its table, with the tables that it joins to around.
sql::OrRefusal<bind::BoundQuery> bind_with_tables(const mart::Mart& mart, std::optional<mart::TableId> table,
                                                  const mart::Expression& expression, const bind::Catalog& catalog);
// A refusal of the mart's own SQL, as a mistake in the file.
std::unexpected<Error> mistake_in(std::string_view what, const sql::Refusal& refusal, const Place& place);

}  // namespace martlet::policy
