// What only the rows can tell about an answer, such as a tie at the end of a ranking.
#pragma once

#include <vector>

#include "metrics/compiler.h"
#include "tools/answer.h"

namespace martlet::tools {

// Adds the sentence of each probe that holds to an answer's notes. One that refuses takes the rows away.
void apply_probes(const std::vector<metrics::Probe>& probes, Session& session, Answer& answer);

}  // namespace martlet::tools
