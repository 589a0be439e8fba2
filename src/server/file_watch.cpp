#include "server/file_watch.h"

#include <sys/stat.h>

#include <utility>

#include "base/text.h"

namespace martlet::server {
namespace {

// It follows links, which is how container platforms swap a mounted file.
std::string stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  return cat(status.st_dev, ' ', status.st_ino, ' ', status.st_size, ' ', status.st_ctim.tv_sec, ' ',
             status.st_ctim.tv_nsec);
}

}  // namespace

FileWatch::FileWatch(std::string path) : path_(std::move(path)), reported_(stamp_of(path_)), seen_(reported_) {}

bool FileWatch::has_changed() {
  const std::string now = stamp_of(path_);
  return std::exchange(seen_, now) == now && std::exchange(reported_, now) != now;
}

bool FileWatch::is_as_reported() const { return stamp_of(path_) == reported_; }

}  // namespace martlet::server
