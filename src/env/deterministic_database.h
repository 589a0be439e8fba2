// Databases on which a query gives the same result each time, so that an episode can be played again.
#pragma once

#include <memory>

#include "base/date.h"
#include "bind/catalog.h"
#include "db/database.h"

namespace martlet::env {

// The clock stands at the first moment of `today`, and a query that draws random values fails.
std::shared_ptr<db::Database> with_stopped_clock(std::shared_ptr<db::Database> database, Date today);

// For a server, whose plans may be parallel: whatever order a query leaves open is settled by its own columns. No
// answer is graded on it, as that would do some of the answer's work. `physical` must outlive it.
std::shared_ptr<db::Database> with_settled_order(std::shared_ptr<db::Database> database, const bind::Catalog& physical);

}  // namespace martlet::env
