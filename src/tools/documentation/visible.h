// Which of the mart's listed values and verified questions a caller may be told of. The mart is everyone's, and may
// hold one tenant's words, so each counts only as far as the caller's own rows bear it out. Whatever reads questions
// or describes the mart asks here, and never reads Column::values or Mart::verified for a caller directly.
//
// Look-ups go through the guard, are bounded in time and are remembered by the session. A caller who sees every row
// costs none.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/session.h"

namespace martlet::tools {

// For one listed value, as a question names it. It stops at the first row that has it. Gives nothing where that could
// not be found out: then the value may be matched to its own spelling, but never offered.
std::optional<bool> is_visible(Session& session, mart::ColumnId column, std::string_view listed_value);
// All of a list that may be offered. It may read the whole column.
std::vector<std::string> visible_values(Session& session, mart::ColumnId column);

// Whether the guard allows its SQL, and the caller's rows hold each value that its SQL or its words name.
bool is_visible(Session& session, const mart::Verified& verified);

}  // namespace martlet::tools
