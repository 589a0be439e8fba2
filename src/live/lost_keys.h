// A scope that names a column which the source has lost must not run. SQLite would look for the name in the caller's
// own query, where `(SELECT 1 AS org) AS orders` could make `orders.org = 1` true of every row.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "mart/mart.h"

namespace martlet::live {

// What a mart still lists, and its source no longer has.
struct Losses {
  std::set<mart::ColumnId> columns;  // of the mart's tables
  std::set<std::size_t> stored;    // in Mart::schema: views that are gone, and tables that lost a tenant column's name
  std::vector<std::string> names;  // of the columns of any table of the source
};

// Hides the tables whose tenant can no longer be told, and denies each role those that its filters can no longer cut.
void close_unscopable_tables(mart::Mart& mart, Losses losses);

}  // namespace martlet::live
