// What a caller is told when their query fails.
#pragma once

#include "base/result.h"
#include "db/database.h"
#include "guard/guard.h"

namespace martlet::tools {

// The error as it is, unless its message may quote a row that is not the caller's. With `is_logged`, that message stays
// for the log, under a summary for the caller.
Error shown_failure(Error error, const guard::ApprovedQuery& query, db::Database& database, bool is_logged);

}  // namespace martlet::tools
