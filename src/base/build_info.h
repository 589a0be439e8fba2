// What was fixed when the program was built.
#pragma once

#include <string_view>

namespace martlet {

std::string_view version();
std::string_view library_prefix();  // the folder whose lib/ holds libduckdb.so

}  // namespace martlet
