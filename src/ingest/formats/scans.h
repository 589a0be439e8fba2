// What the statements that have DuckDB read a file have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::ingest {

// DuckDB takes a path with any of these for a pattern.
inline constexpr std::string_view pattern_marks = "*?[";

// An SQL list that matches exactly these absolute paths.
std::string path_list(const std::vector<std::string>& paths);
// DuckDB's error as the file's, less the statement that it goes on to quote.
std::unexpected<Error> blame(const std::string& path, std::string_view cause, const Error& error);

}  // namespace martlet::ingest
