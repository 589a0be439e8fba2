// A row that a question names by its number may be outside the caller's scope, where a figure for it would read as 0.
#pragma once

#include "rules/phrase.h"
#include "tools/session.h"

namespace martlet::rules {

// Refuses such a row, and another tenant. It looks only through the caller's session, so a row that is hidden gets the
// same words as one that does not exist.
Done check_named_rows(const query::BoundQuestion& query, const Terrain& terrain, tools::Session& session);

}  // namespace martlet::rules
