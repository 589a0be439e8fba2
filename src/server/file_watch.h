// Notices that a file has been changed, replaced or removed.
#pragma once

#include <string>

namespace martlet::server {

// For one thread, which asks at intervals.
class FileWatch {
 public:
  explicit FileWatch(std::string path);

  // True once for each change, when the file is as it was at the last asking too.
  // So a file that is still being written is not read.
  bool has_changed();

 private:
  std::string path_;
  std::string reported_;
  std::string seen_;
};

}  // namespace martlet::server
