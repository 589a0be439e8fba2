// `ask` and the shared tools, as MCP lists and calls them.
#pragma once

#include <cstddef>

#include "mcp/message.h"
#include "mcp/service.h"

namespace martlet::mcp {

inline constexpr std::size_t text_bytes = 16'000;  // of a result's text; its structured content is not cut

Json offered_tools(const Context& context);
// A bad argument, a refusal or a failed query is a result with isError, which a model gets to see.
OrFault<Json> call_tool(const Message& message, const Context& context);

}  // namespace martlet::mcp
