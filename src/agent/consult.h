// The two ways of putting a question to a model. In both, an answer's rows come from a query that the guard approved.
#pragma once

#include "agent/meter.h"
#include "agent/turn.h"

namespace martlet::agent {

struct Consulted {
  tools::Answer answer;
  bool read_documents = false;  // the model was shown some section
};

// The loop over the tools. It starts with the inquiry's `resume_sql`, if there is one.
Consulted ask_with_tools(Turn& turn, Meter& meter);
// One prompt and one JSON reply, with no repair.
tools::Answer ask_once(Turn& turn, Meter& meter);

}  // namespace martlet::agent
