// What a question names and a model's query passes over. It is the commonest way for such a query to be wrong.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "agent/consult.h"
#include "english/reader.h"

namespace martlet::agent {

// A value, a column or a table; empty if there is none. `values` are those that the reader found in the question.
std::string omitted_by(const Consulted& model, std::string_view question, std::span<const english::FoundValue> values,
                       tools::Session& session);

}  // namespace martlet::agent
