// Confines this process for good. Call these before it starts any thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"

namespace martlet::db {

// Caps memory and the size of files, and keeps the data out of core dumps. It needs no special kernel.
void cap_resources(std::int64_t memory_mb, std::int64_t file_mb);

// Leaves it able to read these files and folders (those that exist), to write in one folder, and to use the descriptors
// that it has: no other files, no network, no new processes, and no signals to others.
Status confine(const std::vector<std::string>& readable, const std::string& writable_folder);

}  // namespace martlet::db
