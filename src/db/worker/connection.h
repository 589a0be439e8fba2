// A connection to an embedded engine that runs in a worker.
#pragma once

#include <memory>

#include "db/drivers/connection.h"
#include "db/worker/wire.h"

namespace martlet::db {

// `lease` is held for as long as the connection lasts.
std::unique_ptr<Connection> worker_connection(WorkerSetup setup, std::shared_ptr<const void> lease);

// Workers are this same program, started again. Call it first in main(): in a worker it never returns.
void run_worker_if_asked(int argc, char** argv);

}  // namespace martlet::db
