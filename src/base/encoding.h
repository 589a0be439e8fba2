// Text files that people write, as their editors save them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet {

// From UTF-8 or UTF-16 to UTF-8 with no byte order mark. `path` names the file in errors.
Result<std::string> decode_text(std::string_view bytes, const std::string& path);
Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes);

}  // namespace martlet
