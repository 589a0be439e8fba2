// Who the tasks of a mart are put to.
#pragma once

#include <vector>

#include "base/random.h"
#include "tasks/wording.h"
#include "tools/session.h"

namespace martlet::tasks {

struct Cast {
  std::vector<policy::Caller> callers;  // never none
  std::size_t leads = 0;                // the first so many have the default role, or the first that can be played
  Words notes;                          // roles that could not be played
};

// Each role, with a few tenants and values of its attributes, as the data has them. What `given` says holds for all.
Result<Cast> cast_of(tools::Workspace& workspace, const policy::Caller& given, Random random);

}  // namespace martlet::tasks
