// Trino for queries that are not trusted: each in a read-only transaction.
#pragma once

#include <string>

#include "db/drivers/connection.h"

namespace martlet::db {

// Fails for a malformed location. It does not connect.
Result<MakeConnection> trino_readers(const std::string& location);

}  // namespace martlet::db
