// Whether two queries are one, spelled in two ways.
#pragma once

#include <cstddef>
#include <string>

#include "bind/bound.h"

namespace martlet::env {

// A text that two queries share only if they read the same columns of the same catalog's tables in the same way. Case,
// spacing, quotes, tables' aliases and the result's names make no difference, nor does a LIMIT above `most_rows`.
// Empty where the binder does not say enough.
std::string canonical_text(const bind::BoundQuery& query, std::size_t most_rows);

}  // namespace martlet::env
