// Compiled SQL is shown with its answer, so it must not name another tenant's totals. See meaning/own_totals.h.
#pragma once

#include <string>

#include "tools/session.h"

namespace martlet::tools {

std::string with_own_totals(Session& session, std::string sql);

}  // namespace martlet::tools
