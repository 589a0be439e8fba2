#include "platform/installed.h"

#include <dlfcn.h>
#include <link.h>

namespace martlet {

std::string package_folder() {
  static const char here = 0;
  Dl_info info{};
  void* found = nullptr;
  dladdr1(&here, &info, &found, RTLD_DL_LINKMAP);
  const std::string library = found == nullptr ? "" : static_cast<const link_map*>(found)->l_name;
  return folder_of(folder_of(absolute_path(library.empty() ? "/proc/self/exe" : library)));
}

}  // namespace martlet
