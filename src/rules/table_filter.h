// Wording that widens a table's own filter: "including cancelled ones", "regardless of status".
#pragma once

#include "rules/phrase.h"

namespace martlet::rules {

// Turns such wording, if it starts at this place, into a condition on the filter's column. The compiler then sets the
// filter aside, as it does for any condition on that column.
void widen_table_filter(const Scene& scene, Phrases& phrases, std::size_t at);

}  // namespace martlet::rules
