// Additions to a YAML file that leave every other byte, comments included, as it was.
#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace martlet::teach {

using Keys = std::vector<std::string>;  // from the top; those that are missing are made

// Each takes and gives the whole text, with "\n" for line ends. `value` and `item` are YAML on one line.
Result<std::string> with_member(const std::string& text, const Keys& keys, const std::string& value);
Result<std::string> with_item(const std::string& text, const Keys& keys, const std::string& item);
// A list of scalars as a mapping from each to an empty list.
Result<std::string> with_list_as_mapping(const std::string& text, const Keys& keys);

// A unified diff of two texts that differ in one stretch.
std::string diff_of(const std::string& before, const std::string& after);

}  // namespace martlet::teach
