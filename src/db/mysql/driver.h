// MySQL and MariaDB for queries that are not trusted: each in a read-only session.
#pragma once

#include "db/drivers/list.h"

namespace martlet::db {

extern const ServerDriver mysql_driver;
Result<std::unique_ptr<Writer>> mysql_writer(const std::string& location);

}  // namespace martlet::db
