// A run in the forms that other programs and people read. Whatever a suite or an engine wrote stays text in them.
#pragma once

#include <string>
#include <vector>

#include "eval/reports/summary.h"

namespace martlet::eval {

std::string percent(double share);  // "82.5%"

// A test suite for each arm, and one for the gates.
std::string junit_xml(const std::vector<ScoredCase>& scored, const Summary& summary);

}  // namespace martlet::eval
