// A connection to an embedded engine that runs in a worker.
#pragma once

#include <memory>

#include "db/drivers/connection.h"
#include "db/worker/wire.h"

namespace martlet::db {

// `lease` is held for as long as the connection lasts.
std::unique_ptr<Connection> worker_connection(WorkerSetup setup, std::shared_ptr<const void> lease);

}  // namespace martlet::db
