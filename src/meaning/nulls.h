// Which rows a condition throws away for holding a null.
#pragma once

#include "meaning/analysis.h"

namespace martlet::meaning {

// Whether a condition cannot be true when all the columns that `is_null` picks are null.
bool rejects_nulls(const Analysis& analysis, Term condition, sql::Callback<bool(Term)> is_null);

}  // namespace martlet::meaning
