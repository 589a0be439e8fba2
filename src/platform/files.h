// Files and paths, without <filesystem> in the header.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet {

Result<std::string> read_file(const std::string& path);
// Writes beside the target and renames, so that a reader or a crash never meets half a file. Makes missing folders.
Status write_file(const std::string& path, std::string_view content);
Status make_folders(const std::string& path);
Result<std::vector<std::string>> list_folder(const std::string& path);  // full paths, sorted

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);
std::string absolute_path(const std::string& path);                         // with links resolved
std::string path_from(const std::string& folder, const std::string& path);  // `path` itself, if it is absolute
std::string relative_path(const std::string& path, const std::string& folder);
std::string folder_of(const std::string& path);  // "." for a bare name
std::string file_name(const std::string& path);

// Where snapshots are kept: $MARTLET_CACHE, else martlet/ in the user's cache folder.
std::string cache_folder();

// A private folder that is removed with its owner.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> make();
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  TemporaryFolder& operator=(TemporaryFolder&& other) noexcept {
    path_.swap(other.path_);
    return *this;
  }
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}
  std::string path_;
};

}  // namespace martlet
