// Where the files that ship with the program are.
#pragma once

#include <string>
#include <string_view>

#include "base/build_info.h"
#include "base/files.h"
#include "base/text.h"

namespace martlet::db {

// Under the folder above the program's, as a package has it; else where it was when the program was built.
inline std::string installed_path(std::string_view relative) {
  const std::string packaged = cat(folder_of(folder_of(absolute_path("/proc/self/exe"))), '/', relative);
  return path_exists(packaged) ? packaged : cat(library_prefix(), '/', relative);
}

}  // namespace martlet::db
