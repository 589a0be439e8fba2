// How restricted the result of a view's or derived table's query is, given the tables that it reads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "bind/bound.h"
#include "sql/walk.h"

namespace martlet::policy {

inline void restrict(bind::Access& access, bind::Access to) { access = std::max(access, to); }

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

// `columns` is how many the engine makes of the query.
Restrictions restrictions_of(const bind::BoundQuery& query, std::size_t columns,
                             sql::Callback<const Restrictions&(const bind::CatalogTable&)> of_table, Spread spread);

}  // namespace martlet::policy
