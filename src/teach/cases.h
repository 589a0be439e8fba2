// Entries of the audit log as cases of a suite.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/suites/suite.h"
#include "store/store.h"

namespace martlet::teach {

// It expects `gold`, or else what happened. An answer's gold is its SQL as it ran, which spells out its scoping.
Result<eval::Case> case_of(const store::Entry& entry, const std::optional<std::string>& gold);

// Appends those whose question and caller the suite does not have yet, and gives their number.
Result<std::size_t> add_to_suite(const std::vector<eval::Case>& cases, const std::string& path);

}  // namespace martlet::teach
