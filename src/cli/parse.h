// From the words of a command line to what they ask for.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/command.h"

namespace martlet::cli {

struct Invocation {
  Command command;
  Arguments arguments;
};

// A command to run, or the help or version to print. Flags may stand before or after the command's name.
// A name may have two words, as in "env serve"; the first alone lists its commands, unless it is a command too.
Result<std::variant<Invocation, std::string>> parse(std::vector<std::string> words,
                                                    const std::vector<Command>& commands);

}  // namespace martlet::cli
