// A file of cases.
#pragma once

#include <string>
#include <vector>

#include "eval/grading/case.h"

namespace martlet::eval {

struct Suite {
  std::string path;
  std::vector<Case> cases;  // with different ids
};

std::string hash_of(const std::vector<Case>& cases);

// Fails only if no case in it is sound.
Result<Suite> read_suite(const std::string& path);
// Keeps the cases in one of `splits` and with one of `tags`; an empty list asks nothing. A name that no case has fails.
Result<Suite> select_cases(Suite suite, const std::vector<std::string>& splits, const std::vector<std::string>& tags);

}  // namespace martlet::eval
