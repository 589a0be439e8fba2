// The singular and the plural of English nouns, in lower case. Of several words, the last is inflected.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace martlet::language {

// Each leaves alone what has that number already.
std::string singular(std::string_view words);
std::string plural(std::string_view words);

std::string counted(std::int64_t count, std::string_view noun);  // "1 row", "12,000 rows"

}  // namespace martlet::language
