// Seals: a record, beside a suite, that it or a split of it is fixed, and of each time that it has been scored since.
#pragma once

#include <string>
#include <vector>

#include "eval/suites/suite.h"

namespace martlet::eval {

std::string seal_path(const Suite& suite);

// Seals each of `splits`, or the whole suite. One that has changed is sealed anew only if `replace`, and keeps its
// history. Gives a line about each.
Result<std::vector<std::string>> seal(const Suite& suite, const std::vector<std::string>& splits, bool replace);

Result<Suite> without_sealed(Suite suite);

// These take the whole suite, and those of its cases that are to be scored.
// Fails if a sealed part that they touch has changed.
Status check_seals(const Suite& suite, const Suite& scored);
// Adds a run to the history of each such part, once however often it is resumed. Gives a note about each.
Result<std::vector<std::string>> record_scoring(const Suite& suite, const Suite& scored, const Json& manifest);

}  // namespace martlet::eval
