// What one caller may see, worked out once. Immutable, and may be shared between threads.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"
#include "bind/catalog.h"
#include "mart/mart.h"

namespace martlet::policy {

struct Caller {
  std::optional<std::string> role;
  std::optional<std::string> tenant;
  std::map<std::string, std::string> attributes;

  auto operator<=>(const Caller&) const = default;
};

inline constexpr std::string_view mask_text = "****";

// One condition that a table's rows must meet to be visible. All of a table's must hold.
struct RowCondition {
  struct Tenant {
    std::size_t column = 0;
  };
  struct Filter {
    const mart::Expression* expression = nullptr;
  };
  // Joined to a visible row of the table at the join's other end. That row's own link back along the same join is
  // left out, as this row is its proof.
  struct Linked {
    mart::JoinId join = 0;
    mart::TableId other = 0;
    bool for_tenant = false;  // by `tenant: {via}` alone, so that only the other table's tenant conditions count
  };
  // A view, a derived table or a partition, made of the visible rows of tables that the role's filters reach.
  struct Inherited {};
  std::variant<Tenant, Filter, Linked, Inherited> test;

  [[nodiscard]] bool is_for_tenant() const;
};
using RowConditions = std::vector<std::vector<RowCondition>>;  // by TableId

// The conditions on each table for a role (null for a mart without roles), whoever holds it. A cycle is an error.
Result<RowConditions> row_conditions(const mart::Mart& mart, const mart::Role* role);
// The tables and columns that a role may name, by TableId.
Result<bind::Catalog> catalog_for(const mart::Mart& mart, const mart::Role* role);

// How a table is read: `SELECT columns FROM from WHERE where`.
struct Scope {
  std::string columns;  // empty where all are shown as they are
  std::string from;     // a qualified physical name, or a query in brackets
  std::string alias;    // what `where` calls it
  std::string where;    // empty where every row is visible, and so never where `from` hides some
  std::string order;    // for ORDER BY, where the rows might otherwise come in the order of a restricted column
  bool may_quote_hidden = false;  // the owner's SQL may fail on a row that is not the caller's, and quote it
};

class Policy {
 public:
  // Fails, as bad_input, for an unknown role, or a role or tenant in a mart that has none.
  static Result<std::shared_ptr<const Policy>> make(std::shared_ptr<const mart::Mart> mart, Caller caller);

  [[nodiscard]] const mart::Mart& mart() const { return *mart_; }
  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] const mart::Role* role() const { return role_; }
  [[nodiscard]] const bind::Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Scope& scope(mart::TableId table) const { return scopes_[table]; }
  // Why this caller is refused everything: a missing role, tenant or attribute. Empty for one who is admitted.
  [[nodiscard]] const std::string& turned_away() const { return turned_away_; }
  // A comment that opens each statement and names the caller to row security (grants.h). Empty but on PostgreSQL.
  [[nodiscard]] const std::string& tag() const { return tag_; }
  // Where the mart reads the zone from a column: SQL that gives the zones of the caller's tenant. Otherwise empty.
  [[nodiscard]] const std::string& time_zone_query() const { return time_zone_query_; }

  // Whether it is of an ENUM type whose members may come from rows that are not the caller's.
  [[nodiscard]] bool hides_members(mart::ColumnId column) const { return enums_.contains(column); }

  // Whatever is computed from something is as restricted as it is. Anything computed from a mask is denied.
  [[nodiscard]] bind::Access table_access(mart::TableId table) const;
  [[nodiscard]] bind::Access column_access(mart::ColumnId column) const;
  [[nodiscard]] bind::Access expression_access(const mart::Expression& expression) const;
  [[nodiscard]] bind::Access metric_access(mart::MetricId metric) const;
  [[nodiscard]] bind::Access join_access(mart::JoinId join) const;

 private:
  Policy(std::shared_ptr<const mart::Mart> mart, Caller caller, const mart::Role* role, bind::Catalog catalog);
  [[nodiscard]] bind::Access subquery_access(const mart::Expression& expression) const;
  [[nodiscard]] bind::Access inputs_access(mart::MetricId metric) const;

  std::shared_ptr<const mart::Mart> mart_;
  Caller caller_;
  const mart::Role* role_;
  bind::Catalog catalog_;
  std::vector<Scope> scopes_;
  std::set<mart::ColumnId> enums_;
  std::string turned_away_;
  std::string tag_;
  std::string time_zone_query_;
};

// Whether a caller can compute with it, now or after an approval.
constexpr bool usable(bind::Access access) { return access <= bind::Access::approve; }

// The attributes that a role's row filters need.
Result<std::vector<std::string>> attributes_of(const mart::Mart& mart, const mart::Role& role);

// What only binding can find wrong with a mart file: names in subqueries and derived tables, functions that are not
// allowed, cycles among row filters.
Status check_mart(const mart::Mart& mart);

}  // namespace martlet::policy
