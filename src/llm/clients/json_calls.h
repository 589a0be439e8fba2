// Tool calls for a model that has none: the tools are described in the prompt, and each reply is held to a JSON Schema
// that allows one call, {"tool": NAME, "arguments": {…}}.
#pragma once

#include "llm/model.h"

namespace martlet::llm {

// The same conversation, with no tools and no tool messages.
Request with_calls_as_json(const Request& request);
// The call that the text spells, without ids. Broken JSON becomes a call with broken arguments, so that it
// is never shown as prose. Any other text stays text.
Message with_calls_read(Message message);

}  // namespace martlet::llm
