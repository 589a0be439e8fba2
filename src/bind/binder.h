// Resolves a query's names as its engine would on a database that held only what the catalog shows.
#pragma once

#include <cstddef>

#include "bind/bound.h"
#include "bind/catalog.h"
#include "sql/refusal.h"

namespace martlet::bind {

// Past any of these, a query is refused as too_large.
inline constexpr std::size_t max_expansion = 2'000'000;  // nodes, with a CTE or an alias counted each time it is read
inline constexpr std::size_t max_depth = 400;            // queries inside one another, CTEs that read CTEs included
inline constexpr std::size_t max_relations = 256;        // in one FROM

// Also refuses functions that are not allowed, denied names, and any use of a masked column but showing it.
sql::OrRefusal<BoundQuery> bind(const sql::Tree& tree, const Catalog& catalog);

}  // namespace martlet::bind
