// SQL that the mart's owner wrote, which reads the source unscoped: derived tables and row filters.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "bind/bound.h"
#include "mart/mart.h"
#include "sql/refusal.h"

namespace martlet::policy {

// Gives the SQL for the attribute `name`. `column` is what it is compared with, if that is a plain column.
using AttributeSql = std::function<Result<std::string>(std::string_view name, const bind::CatalogColumn* column)>;

// Not for sharing between threads.
class OwnerSql {
 public:
  explicit OwnerSql(const mart::Mart& mart) : mart_(mart) {}

  // A derived table's query, bound to physical tables. It borrows from this object.
  Result<bind::BoundQuery> bind_derived(mart::TableId table);
  // What follows FROM to read a table whole: its qualified name, or its query in brackets.
  Result<std::string> from(mart::TableId table);
  // A row filter, for a FROM in which the table goes by its name in the mart.
  Result<std::string> filter(mart::TableId table, const mart::Expression& expression, const AttributeSql& attribute);

 private:
  const bind::Catalog& physical();
  const bind::Catalog& physical_and_mart();

  const mart::Mart& mart_;
  std::optional<bind::Catalog> physical_;
  std::optional<bind::Catalog> physical_and_mart_;
};

// With the engine's own type, whatever the file says of it: what can fail at run time depends on that.
bind::CatalogColumn stored_column(const mart::Mart& mart, mart::ColumnId id);
// All of a table's columns, with none restricted.
bind::CatalogTable whole_table(const mart::Mart& mart, mart::TableId table);
// Binds an expression of the mart as the one item of a SELECT from its table, with the tables that it joins to around.
sql::OrRefusal<bind::BoundQuery> bind_with_tables(const mart::Mart& mart, std::optional<mart::TableId> table,
                                                  const mart::Expression& expression, const bind::Catalog& catalog);
// A refusal of the mart's own SQL, as a mistake in the file.
std::unexpected<Error> mistake_in(std::string_view what, const sql::Refusal& refusal, const Place& place);

}  // namespace martlet::policy
