// The authorities that HTTPS clients trust.
#pragma once

#include <string>

namespace martlet {

// The path of the system's bundle, or empty. The one that libcurl was built with is not where a relocated program runs.
std::string system_certificates();

}  // namespace martlet
