// What a model is told of the mart and of the question.
//
// Providers cache a request from its start, so what is the same for all of a caller's questions comes first. Nothing
// here depends on the clock or on a path, other than today's date where the mart does not pin it.
#pragma once

#include <string>
#include <string_view>

#include "agent/turn.h"
#include "base/result.h"
#include "llm/model.h"

namespace martlet::agent {

// A first request: `instructions`, the documentation, `extra` and the question. Documentation too large for its share
// of the context is cut to what bears on the question, and then goes with the question.
Result<llm::Request> first_request(const Turn& turn, std::string_view instructions, std::string_view extra = "");

// What the person has said, in which any figure is theirs: the question, the one before, and the hint.
std::string said_by_person(const Turn& turn);

}  // namespace martlet::agent
