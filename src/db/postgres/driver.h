// PostgreSQL for queries that are not trusted: each in a read-only transaction that is rolled back.
#pragma once

#include "db/drivers/list.h"

namespace martlet::db {

extern const ServerDriver postgres_driver;
Result<std::unique_ptr<Writer>> postgres_writer(const std::string& location);

}  // namespace martlet::db
