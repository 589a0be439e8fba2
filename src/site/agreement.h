// A site runs on DuckDB, whatever its mart was written for, and engines differ on division, case and dates.
#pragma once

#include "tools/session.h"

namespace martlet::site {

// Fails unless each count, metric, dimension, segment and verified question gives the same rows on both.
Status check_agreement(tools::Session& original, tools::Session& copy);

}  // namespace martlet::site
