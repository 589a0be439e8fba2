// All that the core asks of the world, apart from a Database. The program that links it defines these: src/platform
// does so for Linux, and src/browser for a page. Each may be called from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::host {

std::int64_t utc_micros();  // since 1970
double steady_ms();

// Seconds east of UTC at that instant; nothing for a name that is not an IANA zone's.
std::optional<std::int32_t> zone_offset(std::string_view zone, std::int64_t utc_micros);
std::vector<std::string> zone_names();

std::string folded(std::string_view utf8);  // in Unicode's compatibility form, without case or combining marks
int character_width(int code_point);        // in a terminal's columns

// One of WordNet's, such as "index.noun". It lasts as long as the program.
Result<std::string_view> dictionary_file(std::string_view name);

}  // namespace martlet::host
