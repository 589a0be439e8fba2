// Marts for the tests of the rules, and the check of an answer against what is expected of it.
#pragma once

#include <memory>
#include <string>

#include "tools/answer.h"

namespace martlet::test {

// The mart in tests/english/NAME, over a DuckDB database that is made from its data.sql once.
std::shared_ptr<tools::Workspace> open_example(const std::string& name);

// Empty if the answer has the rows of the gold query; otherwise what differs.
std::string difference_from_gold(tools::Workspace& workspace, const tools::Answer& answer, const std::string& gold,
                                 bool ordered);

}  // namespace martlet::test
