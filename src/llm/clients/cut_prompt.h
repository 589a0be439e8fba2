// Ollama cuts a prompt that is longer than its context, and answers the rest with no word of it. Only the count of
// tokens in its reply shows that.
#pragma once

#include "llm/model.h"

namespace martlet::llm {

// `body` is the reply as the server sent it.
bool is_from_ollama(const Json& body);
// Fails, saying what to set, if the server read less than it was sent.
Status check_prompt_was_read(const Request& request, const Reply& reply, const Json& body);

inline constexpr const char* ollama_context_advice =
    "start Ollama with OLLAMA_CONTEXT_LENGTH=40000, or give --max-context the size that it has";

}  // namespace martlet::llm
