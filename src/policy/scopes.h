// How one caller reads each table.
#pragma once

#include <set>
#include <string>

#include "policy/row_sql.h"

namespace martlet::policy {

class ScopeWriter {
 public:
  ScopeWriter(Sources& sources, const mart::Role* role, const RowConditions& conditions, const bind::Catalog& catalog,
              const CallerSql& caller);

  Result<Scope> scope(mart::TableId table);
  // The zones of the caller's tenant. Empty where the mart fixes the zone, or the caller spans all tenants.
  Result<std::string> time_zone_query();
  // The ENUM columns whose members the caller is not to learn. Those inside lists and structs are left out, as their
  // scopes give them as text.
  [[nodiscard]] std::set<mart::ColumnId> plain_enums() const;

 private:
  [[nodiscard]] std::string shown_columns(const bind::CatalogTable& table) const;

  const mart::Mart& mart_;
  Sources& sources_;
  const mart::Role* role_;
  const RowConditions& conditions_;
  const bind::Catalog& catalog_;
  bool has_tenant_;
  RowSql rows_;
  std::set<mart::ColumnId> enums_;
};

}  // namespace martlet::policy
