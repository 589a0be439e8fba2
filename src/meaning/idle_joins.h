// Outer joins whose optional side nothing else names. What such a join's ON asks removes no row of the side it keeps.
#pragma once

#include "meaning/analysis.h"

namespace martlet::meaning {

// Whether a source is the optional side of an idle join.
bool is_idle(Analysis& analysis, const Source& source);
// Whether a column is compared in the ON of an idle join, and named nowhere else.
bool is_tested_in_vain(Analysis& analysis, Term column);

}  // namespace martlet::meaning
