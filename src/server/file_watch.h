// Notices that a file has been changed, replaced or removed.
#pragma once

#include <string>

namespace martlet::server {

// For one thread, which asks at intervals.
class FileWatch {
 public:
  explicit FileWatch(std::string path);

  // True once for each change, when the file is as it was at the last asking too. Half a mart file can be a valid one
  // that lacks its roles, so a file that is still being written must not be read.
  bool has_changed();
  [[nodiscard]] bool is_as_reported() const;  // nothing has touched it since has_changed() was last true

 private:
  std::string path_;
  std::string reported_;
  std::string seen_;
};

}  // namespace martlet::server
