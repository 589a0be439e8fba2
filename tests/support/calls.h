// Shell commands that call the program, and what they should print.
#pragma once

#include <string>

#include "support/helpers.h"
#include "support/program.h"

namespace martlet::test {

// In that folder, with the program on the path.
Ran shell_in(const std::string& folder, const std::string& script, const std::string& input = "");

// Runs the case's body. Its parts `out` and `err` give a whole stream, and `out has` and `err has` pieces of one, a
// line each. The exit status is 0 unless there is a part `exit N`.
void expect_call(const std::string& folder, const Case& call);

}  // namespace martlet::test
