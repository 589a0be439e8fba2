// The ways of putting a question to a model. In each, an answer's rows come from a query that the guard approved.
#pragma once

#include "agent/meter.h"
#include "agent/turn.h"
#include "english/readings.h"

namespace martlet::agent {

struct Consulted {
  tools::Answer answer;
  bool read_documents = false;                   // the model was shown some section
  std::optional<query::BoundQuestion> question;  // where its rows came from a form
};

// The form, and then the loop if that will not do. The model is shown the readings.
Consulted ask_for_form(Turn& turn, Meter& meter, const english::Readings& readings);
// The loop over the tools. It starts with `calls` that the model has made, or the inquiry's `resume_sql`.
Consulted ask_with_tools(Turn& turn, Meter& meter, const english::Readings& readings,
                         std::vector<llm::ToolCall> calls = {});
// One prompt and one JSON reply, with no repair.
tools::Answer ask_once(Turn& turn, Meter& meter);

}  // namespace martlet::agent
