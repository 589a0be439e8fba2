// What each request of a client gets, whichever way it came. Safe from any thread.
#pragma once

#include <cstddef>
#include <optional>

#include "mcp/message.h"
#include "mcp/service.h"

namespace martlet::mcp {

inline constexpr std::size_t largest_batch = 100;

// The reply to a message or a batch of them. Nothing where none is due.
std::optional<Json> reply(const Json& received, const Context& context);
// Whether its reply may wait for a database or a model.
bool may_take_long(const Json& received);

}  // namespace martlet::mcp
