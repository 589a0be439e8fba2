// PostgreSQL for queries that are not trusted: each in a read-only transaction that is rolled back.
#pragma once

#include <string>

#include "db/drivers/connection.h"
#include "db/source.h"

namespace martlet::db {

// Fails for a malformed location. It does not connect.
Result<MakeConnection> postgres_readers(const std::string& location, const Notify& notify);

}  // namespace martlet::db
