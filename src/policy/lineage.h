// How restricted the result of a view's or derived table's query is, given the tables that it reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "bind/bound.h"
#include "sql/walk.h"

namespace martlet::policy {

inline void restrict(bind::Access& access, bind::Access to) { access = std::max(access, to); }
// A mask cannot be computed with.
inline bind::Access computed_from(bind::Access input) {
  return input == bind::Access::masked ? bind::Access::denied : input;
}

struct Restrictions {
  bind::Access rows = bind::Access::visible;  // on the table as a whole
  std::vector<bind::Access> columns;

  void add(const Restrictions& other);
};

// How a restriction spreads, beyond a column that is passed on unchanged.
struct Spread {
  bool through_rows = true;         // from a column that chooses the rows, to the whole result
  bool through_expressions = true;  // to what is computed from it
};

// `columns` are the names of those that the engine makes of the query.
Restrictions restrictions_of(const bind::BoundQuery& query, const std::vector<std::string_view>& columns,
                             sql::Callback<const Restrictions&(const bind::CatalogTable&)> of_table, Spread spread);

}  // namespace martlet::policy
