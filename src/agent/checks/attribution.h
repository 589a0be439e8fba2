// Whether prose gives each figure to the row and the column that have it, and tells rises, falls and ranks as the rows
// have them. What it cannot check of a direction, it does not pass.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/answer.h"

namespace martlet::agent {

// The sentences at fault. `given` is the question and the cited sections; both texts have been through fold().
std::vector<std::string> misplaced_claims(std::string_view prose, const tools::Answer& query, std::string_view given);

}  // namespace martlet::agent
