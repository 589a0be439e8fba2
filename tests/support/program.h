// Runs programs as a user would.
#pragma once

#include <string>
#include <vector>

namespace martlet::test {

struct Ran {
  int status = -1;  // 128 plus the signal, if one ended it
  std::string out;
  std::string err;
};

Ran run_program(const std::vector<std::string>& command, const std::string& input = "");
Ran run_martlet(std::vector<std::string> arguments, const std::string& input = "");

}  // namespace martlet::test
