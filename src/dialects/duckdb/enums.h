// DuckDB names an ENUM by all its members, which are every tenant's.
#pragma once

#include <string>
#include <string_view>

namespace martlet::dialects {

// The text with `instead` for each such name. One that is cut short ends the text.
std::string without_enum_members(std::string_view text, std::string_view instead);

}  // namespace martlet::dialects
