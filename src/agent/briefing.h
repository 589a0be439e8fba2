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

struct Briefing {
  std::string text;
  bool is_whole = false;  // or else it was cut to what bears on the question, to fit its share of the context
  std::shared_ptr<const tools::Documentation> documentation;  // that the text tells
};
using Rendering = std::function<std::string(const tools::Documentation&)>;
Result<Briefing> briefing_for(const Turn& turn, const Rendering& render);

// `instructions`, the briefing, `extra` and the question. A briefing that was cut goes with the question.
llm::Request request_with(const Turn& turn, std::string_view instructions, const Briefing& told,
                          std::string_view extra);
// The same, with the documentation as Markdown.
Result<llm::Request> first_request(const Turn& turn, std::string_view instructions, std::string extra = "");

// What the person has said, in which any figure is theirs: the question, the one before, and the hint.
std::string said_by_person(const Turn& turn);

}  // namespace martlet::agent
