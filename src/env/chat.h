// A trajectory as a conversation to fine-tune on.
#pragma once

#include <cstdint>

#include "env/trajectory.h"

namespace martlet::env {

// Chat templates take a call's arguments as an object, and OpenAI's protocol as the JSON text of one.
enum class ChatFormat : std::uint8_t { transformers, openai };

// {"messages", "tools"}, ending with the assistant's last move.
Result<Json> to_chat(const Trajectory& trajectory, ChatFormat format);

}  // namespace martlet::env
