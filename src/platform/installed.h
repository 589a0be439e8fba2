// Where the files that ship with the program are.
#pragma once

#include <string>
#include <string_view>

#include "base/build_info.h"
#include "base/text.h"
#include "platform/files.h"

namespace martlet {

inline std::string package_folder() { return folder_of(folder_of(absolute_path("/proc/self/exe"))); }
inline bool is_packaged() { return is_folder(package_folder() + "/share/martlet"); }

// A package never looks where it was built: on another machine, anyone might own that path.
inline std::string installed_path(std::string_view relative) {
  return cat(is_packaged() ? package_folder() : std::string(library_prefix()), '/', relative);
}

}  // namespace martlet
