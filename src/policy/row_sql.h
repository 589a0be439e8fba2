// Row conditions as SQL. The guard's scopes and PostgreSQL's row-security policies are both written by it.
#pragma once

#include <functional>
#include <string>

#include "policy/owner_sql.h"
#include "policy/policy.h"

namespace martlet::policy {

// How the caller appears in the SQL: as literals, or as settings of the database session.
struct CallerSql {
  std::function<std::string(const bind::CatalogColumn& column)> tenant;  // empty for a caller who spans all tenants
  AttributeSql attribute;
  // If set, is given each query for the keys of another table's visible rows, and names a view that stands for it.
  std::function<std::string(const std::string& query)> set_aside;
};

class RowSql {
 public:
  RowSql(const mart::Mart& mart, const RowConditions& conditions, OwnerSql& owner, CallerSql caller)
      : mart_(mart), conditions_(conditions), owner_(owner), caller_(std::move(caller)) {}

  // What a visible row meets, for a FROM in which the table goes by its name in the mart. Empty if every row does.
  Result<std::string> where(mart::TableId table, bool tenant_only = false, std::optional<mart::JoinId> came_by = {});

 private:
  Result<std::string> linked(mart::TableId table, const RowCondition::Linked& link);
  [[nodiscard]] std::string of_tenant(mart::TableId table, std::size_t index) const;
  [[nodiscard]] std::string column(mart::TableId table, std::size_t index) const;

  const mart::Mart& mart_;
  const RowConditions& conditions_;
  OwnerSql& owner_;
  CallerSql caller_;
};

// A tenant id or an attribute as a literal that suits the column (which may be null). Text that no value of the column
// is spelled as, such as "2 OR true" or "02" for an integer, gives NULL, and so matches no row.
std::string literal_for(std::string_view text, const bind::CatalogColumn* column, Dialect dialect);

}  // namespace martlet::policy
