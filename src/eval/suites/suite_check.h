// Finds gold that would make a suite's scores mean less than they seem to.
#pragma once

#include <string>
#include <vector>

#include "eval/marts.h"

namespace martlet::eval {

struct SuiteWarning {
  std::string id;
  std::string code;  // bad_case, gold_fails, gold_empty, cut_tie or ordered_tie
  std::string message;
  Place place;
};

Result<std::vector<SuiteWarning>> check_suite(Suite suite, const MartOptions& options);

}  // namespace martlet::eval
