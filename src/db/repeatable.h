// A database for those who need the same query to give the same result, down to the order of its rows.
#pragma once

#include "db/source.h"

namespace martlet::db {

// As open(), but DuckDB runs each query on one thread. A server's plans stay its own.
Result<std::unique_ptr<Database>> open_repeatable(const Source& source, const OpenOptions& options = {});

}  // namespace martlet::db
