// How a model asks back or refuses: with the labels that the rules use, and in words that carry no data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "llm/model.h"
#include "tools/answer.h"

namespace martlet::agent {

inline const std::vector<std::string> refusal_reasons{"access_denied", "unsupported", "out_of_scope", "write_request"};

// What may be missing from a question: the general labels, and those of this caller's units and ambiguous words.
std::vector<std::string> missing_labels(const policy::Policy& policy);

std::vector<llm::Tool> declining_tools(const policy::Policy& policy);  // clarify and refuse

// Parts of a JSON Schema.
Json one_of(const std::vector<std::string>& words);
Json list_schema(Json item);
Json object_schema(Json properties, const std::vector<std::string>& required);

// From {missing, question, options}. The model's own words are kept only if it has seen no rows, and they hold no
// figure that `known` lacks. Fails, with advice for the model, if there is no label or an unknown one.
Result<tools::Answer> clarification_from(const Json& arguments, const policy::Policy& policy, std::string_view known,
                                         bool has_seen_rows);
// These are always in our own words. An unknown reason is `unsupported`.
tools::Answer question_back(std::vector<std::string> missing);
tools::Answer refusal_for(std::string_view reason);
tools::Answer model_declined();  // its provider stopped it

// No other engine may be tried on such a question.
inline bool is_barred(const tools::Answer& answer) {
  return answer.reason == "access_denied" || answer.reason == "write_request";
}

}  // namespace martlet::agent
