// The request in which a model is asked to write the form.
#pragma once

#include "agent/turn.h"
#include "english/readings.h"
#include "llm/model.h"

namespace martlet::agent {

// It tells of the caller's names in few tokens, and its grammar allows no others.
Result<llm::Request> form_request(const Turn& turn, const english::Readings& readings);

// The values that the reader found and its best readings, as lines that go before the question.
std::string findings_of(const english::Readings& readings, const policy::Policy& policy);

}  // namespace martlet::agent
