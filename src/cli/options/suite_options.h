// What the commands that take a suite share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "eval/marts.h"

namespace martlet::cli {

inline constexpr int most_jobs = 256;

Option repeated(std::string name, std::string value, std::string help);
// A flag that may be repeated, or hold several names with commas between.
std::vector<std::string> names_of(const Arguments& arguments, const std::string& flag);
Result<std::optional<int>> count_of(const Arguments& arguments, const std::string& flag, int most, int least = 1);
// With no --mart and none in the working folder, the one beside the suite. It is opened only if a case needs it.
Result<eval::MartOptions> mart_options(const Arguments& arguments, const std::string& suite);

}  // namespace martlet::cli
