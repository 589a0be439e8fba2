// A schema as JSON. A member that is false or empty is left out.
#pragma once

#include <vector>

#include "base/json.h"
#include "db/schema.h"
#include "sql/dialect.h"

namespace martlet::db {

Json to_json(const std::vector<ColumnInfo>& columns);
Json to_json(const Schema& schema);

// An unknown key is an error, since a misspelt one might have restricted something.
Result<std::vector<ColumnInfo>> columns_in(const Json& list, Dialect dialect);
Result<Schema> schema_in(const Json& object, Dialect dialect);

}  // namespace martlet::db
