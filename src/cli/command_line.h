// A call of this program, written so that a person can paste it into a shell.
#pragma once

#include <string>
#include <vector>

#include "examples/example.h"

namespace martlet::cli {

// From the working folder if it is inside it, and otherwise as it is.
std::string shown_path(const std::string& path);

// The program is named as it was when it was started, since it may not be on the PATH.
std::string command_line(const std::vector<std::string>& arguments);
// The `ask` or `query` call that takes this step. `mart` may be empty.
std::string command_line(const examples::Step& step, const std::string& mart);

}  // namespace martlet::cli
