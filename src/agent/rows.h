// The rows of a model's query, made ready to be an answer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/turn.h"
#include "base/result.h"
#include "tools/answer.h"

namespace martlet::agent {

struct Rows {
  tools::Answer answer;       // with its formats, and a plain sentence as its message
  std::vector<double> typed;  // numbers in it that the SQL spelled out; the answer has a finding for them
};

// Fails, with advice for the model, where the query only echoes what the model wrote. See provenance.h for `known`.
Result<Rows> rows_of(tools::Answer answered, Turn& turn, std::string_view known);

}  // namespace martlet::agent
