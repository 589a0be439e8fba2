// Where each table's rows come from: what views and derived tables read, and which tables are parts of others.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/result.h"
#include "bind/bound.h"
#include "mart/mart.h"

namespace martlet::policy {

using StoredId = std::size_t;  // an entry of Schema::tables

// The query of a view or a derived table.
struct Definition {
  std::optional<bind::BoundQuery> query;  // bound to stored tables; nothing where that cannot be done
  std::vector<StoredId> reads;            // without a query, each table whose name is in the text
  std::string unknown;                    // why it may read more than those; empty if it does not
  bool calls_unlisted = false;            // a function, which may read any table
  bool rewritable = false;                // it can be run with subqueries in place of its tables
  bool may_fail = true;                   // on what some row holds
};

// It reads each definition when first asked. Not for sharing between threads.
class Sources {
 public:
  explicit Sources(const mart::Mart& mart);

  [[nodiscard]] const mart::Mart& mart() const { return mart_; }
  [[nodiscard]] std::optional<StoredId> stored(mart::TableId table) const;
  // The mart's tables that are this one, under any name.
  [[nodiscard]] const std::vector<mart::TableId>& names_of(StoredId table) const { return names_[table]; }
  // By partitioning or inheritance, at any distance.
  [[nodiscard]] std::set<StoredId> ancestors(StoredId table) const;
  [[nodiscard]] std::set<StoredId> descendants(StoredId table) const;

  // Null for a table that holds its own rows. No view reads itself, however indirectly.
  const Definition* view(StoredId table);
  // Fails for a derived table whose names do not resolve.
  Result<const Definition*> definition(mart::TableId table);
  // The stored tables that reading this one reads, through views too; itself, if it is stored.
  Result<std::set<StoredId>> reach(mart::TableId table);
  // The mart's other tables whose rows this one is made of.
  Result<std::set<mart::TableId>> made_of(mart::TableId table);

  // The mart's tables under the mart's names, and the rest of the source: what a row filter may read.
  const bind::Catalog& for_filters();

 private:
  const bind::Catalog& physical(const std::optional<std::string>& home = {});
  Definition read_view(StoredId table);
  [[nodiscard]] Definition describe(bind::BoundQuery query) const;
  void add_reach(StoredId table, std::set<StoredId>& tables);

  const mart::Mart& mart_;
  std::vector<std::vector<mart::TableId>> names_;
  std::vector<std::vector<StoredId>> children_;
  std::map<std::optional<std::string>, bind::Catalog> physical_;
  std::optional<bind::Catalog> for_filters_;
  std::map<StoredId, Definition> views_;
  std::map<mart::TableId, Definition> derived_;
  std::set<StoredId> being_read_;
};

// Whether anything in a query could fail on what a row holds, as a cast or a division can.
bool may_fail(const bind::BoundQuery& query);

}  // namespace martlet::policy
