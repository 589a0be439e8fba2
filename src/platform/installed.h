// Where the files that ship with the program are.
#pragma once

#include <string>
#include <string_view>

#include "base/build_info.h"
#include "base/text.h"
#include "platform/files.h"

namespace martlet {

std::string package_folder();  // two above the program, or the library, that holds this code
inline bool is_packaged() { return is_folder(package_folder() + "/share/martlet"); }

// A package never looks where it was built: on another machine, anyone might own that path.
inline std::string installed_path(std::string_view relative) {
  return cat(is_packaged() ? package_folder() : std::string(library_prefix()), '/', relative);
}

}  // namespace martlet
