// What information_schema says of a server's tables.
#pragma once

#include "db/mysql/client.h"
#include "db/schema.h"

namespace martlet::db {

// Of the address's database and its other schemas.
Result<Schema> read_mysql_schema(MysqlClient& client, const Watch& watch);

}  // namespace martlet::db
