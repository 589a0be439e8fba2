#include "base/build_info.h"

namespace martlet {

std::string_view version() { return MARTLET_VERSION; }
std::string_view library_prefix() { return MARTLET_PREFIX; }

}  // namespace martlet
