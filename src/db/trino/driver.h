// Trino for queries that are not trusted: each in a read-only transaction.
#pragma once

#include "db/drivers/list.h"

namespace martlet::db {

extern const ServerDriver trino_driver;
Result<std::unique_ptr<Writer>> trino_writer(const std::string& location);

}  // namespace martlet::db
