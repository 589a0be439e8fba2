// The database servers that Martlet speaks to.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "db/drivers/connection.h"
#include "db/drivers/writer.h"
#include "db/source.h"

namespace martlet::db {

struct ServerDriver {
  Dialect dialect;
  std::string_view schemes;  // of its URLs, set apart by spaces; the usual one first
  // Fails for a malformed location. It does not connect.
  Result<MakeConnection> (&readers)(const std::string& location, const Notify& notify);
  Result<std::unique_ptr<Writer>> (&writer)(const std::string& location);
  // A query whose one row changes whenever the schema does; empty where there is none.
  std::string_view catalog_version;
};

// For a URL.
Result<const ServerDriver*> driver_for(std::string_view location);

}  // namespace martlet::db
