// An answer shows its SQL, reading and notes, so they must not name another tenant's totals. See meaning/own_totals.h.
#pragma once

#include "metrics/compiler.h"
#include "tools/session.h"

namespace martlet::tools {

void keep_own_totals(metrics::Compiled& compiled, Session& session);

}  // namespace martlet::tools
