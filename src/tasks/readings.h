// The part of a survey that reads the data.
#pragma once

#include <vector>

#include "tasks/survey.h"

namespace martlet::tasks {

// Counts a table's rows, and settles the kind and the values of each of these attributes of it.
Status read_table(tools::Session& session, Entity& entity, const std::vector<Attribute*>& attributes);

}  // namespace martlet::tasks
