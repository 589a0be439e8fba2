// What a ranking is by, and how many it keeps.
#pragma once

#include "rules/draft.h"

namespace martlet::rules {

// Leaves the draft with a subject and something to rank it by; or, for "the highest price", with a figure and no
// ranking.
Done settle_ranking(Scene& scene, Draft& draft);

}  // namespace martlet::rules
