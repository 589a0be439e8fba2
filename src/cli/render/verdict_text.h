// The guard's verdict, for a person. No line holds a control character.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/guard.h"

namespace martlet::cli {

std::vector<std::string> check_lines(const guard::Verdict& verdict);  // one for each check
// The findings and the refusal, each with its line of `sql` and a caret under the place.
std::vector<std::string> problem_lines(const guard::Verdict& verdict, std::string_view sql);
// The same as "path:line:column: code: message\n" for each, which editors and CI systems can follow.
std::string lint_lines(const guard::Verdict& verdict, std::string_view sql, std::string_view path);

}  // namespace martlet::cli
