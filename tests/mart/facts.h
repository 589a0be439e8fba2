// A loaded mart as lines of text that a case file can name.
#pragma once

#include <map>
#include <string>

#include "mart/mart.h"

namespace martlet::test {

std::map<std::string, std::string> facts_of(const mart::Mart& mart);  // "key orders" to "id", say

}  // namespace martlet::test
