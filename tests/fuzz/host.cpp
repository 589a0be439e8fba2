// A world that never changes, so that an input which fails does so again.
#include "base/host.h"

#include "base/text.h"

namespace martlet::host {

std::int64_t utc_micros() { return 0; }
double steady_ms() { return 0; }
std::optional<std::int32_t> zone_offset(std::string_view /*zone*/, std::int64_t /*utc_micros*/) { return std::nullopt; }
std::string folded(std::string_view utf8) { return lower(utf8); }
int character_width(int /*code_point*/) { return 1; }

}  // namespace martlet::host
