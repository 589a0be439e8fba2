// `auto`, where the reader is not sure: a model reads the question too, and the two check each other.
//
// The model is not shown the reader's readings here. It tends to copy one, and their agreeing would then show nothing.
#pragma once

#include "agent/turn.h"
#include "english/reader.h"

namespace martlet::agent {

inline constexpr const char* model_wrote_note = "A language model wrote this query, so check how it read the question.";

// Gives `response` its answer, engine and fatal error. `ruled` is what the reader gave, and may stand.
void cross_check(Turn& turn, english::Reader& reader, tools::Answer ruled, Response& response);

}  // namespace martlet::agent
