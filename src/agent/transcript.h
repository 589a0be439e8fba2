// The request that grows with each step of the loop, kept within the model's context.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/result.h"
#include "llm/model.h"

namespace martlet::agent {

// Drops the oldest results of tools until the request and its reply fit in `tokens`, and gives their calls' ids. The
// latest results are kept; it fails if even that is too much.
Result<std::vector<std::string>> fit_in(llm::Request& request, std::size_t tokens);

// Some servers leave a reasoning model's thoughts in its reply.
std::string_view past_thoughts(std::string_view text);

}  // namespace martlet::agent
