// The embedded engines as a worker opens them: read-only and shut off from files, with or without the sandbox.
#pragma once

#include <memory>

#include "db/drivers/connection.h"
#include "db/worker/wire.h"

namespace martlet::db {

Result<std::unique_ptr<Connection>> open_duckdb_reader(const WorkerSetup& setup);
Result<std::unique_ptr<Connection>> open_sqlite_reader(const WorkerSetup& setup);

}  // namespace martlet::db
