// Parses the command line, runs the command, and gives the exit status.
#pragma once

namespace martlet::cli {

int run(int argc, char** argv);

}  // namespace martlet::cli
