// Finds, by arithmetic alone, the members of a short list that are sums of other members.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "profile/draft.h"

namespace martlet::profile {

// The values of `member` whose `amount` is exactly that of some others together, in every sampled slice. A slice is a
// value of the other `grain` columns, such as a year.
std::vector<std::string> members_that_are_sums(const DraftTable& table, const Columns& grain, std::size_t member,
                                               const DraftColumn& amount);

}  // namespace martlet::profile
