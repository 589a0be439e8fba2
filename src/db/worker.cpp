#include "db/source.h"

namespace martlet::db {

void run_worker_if_asked(int /*argc*/, char** /*argv*/) {}

}  // namespace martlet::db
