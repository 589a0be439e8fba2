// Row conditions as SQL. The guard's scopes and PostgreSQL's row-security policies are both written by it.
//
// A view or a derived table is written out with each of its tables replaced by the caller's rows of it, so it gives
// what it would on a database that held no others. The methods are in row_sql.cpp (conditions) and row_sources.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "policy/owner_sql.h"
#include "policy/policy.h"
#include "policy/sources.h"
#include "policy/tenant_columns.h"

namespace martlet::policy {

// How the caller appears in the SQL: as literals, or as settings of the database session.
struct CallerSql {
  std::function<std::string(const bind::CatalogColumn& column)> tenant;  // empty for a caller who spans all tenants
  AttributeSql attribute;
  // If set, is given each query on another table that a condition needs, and names a view that stands for it.
  std::function<std::string(const std::string& query)> set_aside;
};

// Which of a table's rows, from the most to the fewest.
enum class Rows : std::uint8_t { every, tenant, visible };

class RowSql {
 public:
  RowSql(Sources& sources, const RowConditions& conditions, CallerSql caller)
      : mart_(sources.mart()), sources_(sources), conditions_(conditions), caller_(std::move(caller)) {}

  // All but its columns and order.
  Result<Scope> scope(mart::TableId table, Rows rows = Rows::visible);
  // The mart's tables that the latest scope reads.
  [[nodiscard]] const std::set<mart::TableId>& tables_read() const { return tables_read_; }
  // What a row meets, for a FROM in which the table goes by its name in the mart. Empty if every row does.
  Result<std::string> where(mart::TableId table, Rows rows, std::optional<mart::JoinId> came_by = {});

 private:
  // What follows FROM.
  struct Read {
    std::string text;
    bool hides_rows = false;  // then `text` is a SELECT in brackets
    bool inside = false;      // and some are hidden within a view that it writes out
  };
  // Some columns of a table, and the name that it goes by.
  struct Key {
    std::string alias;
    std::vector<bind::CatalogColumn> columns;
  };

  // row_sql.cpp
  [[nodiscard]] std::string alias(mart::TableId table) const;
  [[nodiscard]] Key key(mart::TableId table, const std::vector<std::size_t>& columns) const;
  [[nodiscard]] std::vector<std::string> names(const Key& key) const;
  [[nodiscard]] std::string is_tenant(const std::string& name, const bind::CatalogColumn& column) const;
  Result<std::string> is_owned(mart::TableId table, const Key& key, bool matched = false);
  Result<std::string> is_foreign(mart::TableId table);
  Result<std::string> has_visible_match(const Key& here, mart::JoinId join, mart::TableId other, Rows rows);
  [[nodiscard]] std::string has_match(const Key& here, const Key& there, std::string from, std::string condition,
                                      bool negated = false) const;
  [[nodiscard]] bool probes_by_key(const Key& here, const mart::Join& join) const;
  Result<std::string> filter(mart::TableId table, const mart::Expression& expression);
  Status check_size(const std::string& text, mart::TableId table) const;

  // row_ranges.cpp
  Result<std::string> has_visible_range(mart::TableId table, mart::JoinId join, Rows rows);

  // row_sources.cpp
  Result<Read> from(mart::TableId table, Rows rows);
  Result<Read> from_stored(StoredId table, Rows rows, const std::optional<TenantKey>& key);
  Result<Read> written_out(const Definition& definition, const db::TableInfo* view, Rows rows,
                           const std::optional<TenantKey>& key);
  Result<Read> source(const bind::CatalogTable& table, Rows rows, const std::optional<TenantKey>& key);
  Result<Read> filter_source(const bind::CatalogTable& table, mart::TableId filtered, const Place& place);
  Status narrow(Read& read, mart::TableId table, Rows rows);
  Status narrow(Read& read, const bind::CatalogTable& table, const TenantKey& key, bool keeps_unowned);
  [[nodiscard]] std::string barred(const Read& read) const;
  [[nodiscard]] bool has_tenant_rule(StoredId table) const;
  bool has_known_tenants(StoredId table);
  [[nodiscard]] bool has_role_rule(mart::TableId table) const;
  Result<bool> filter_may_fail(mart::TableId table);

  const mart::Mart& mart_;
  Sources& sources_;
  const RowConditions& conditions_;
  CallerSql caller_;
  std::multiset<std::pair<mart::TableId, Rows>> being_written_;  // conditions that the one in hand is a part of
  std::set<mart::TableId> tables_read_;
  bool may_quote_hidden_ = false;
};

// For the mart's owner: what follows FROM to read every row of a table.
Result<std::string> unscoped_from(const mart::Mart& mart, mart::TableId table);
// `SELECT columns FROM from AS alias WHERE where`.
std::string select_of(const Scope& scope);

// A tenant id or an attribute as a literal that suits the column (which may be null). Text that no value of the column
// is spelled as, such as "2 OR true" or "02" for an integer, gives NULL, and so matches no row.
std::string literal_for(std::string_view text, const bind::CatalogColumn* column, Dialect dialect);

}  // namespace martlet::policy
