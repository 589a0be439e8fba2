#include "server/file_watch.h"

#include <utility>

#include "db/drivers/database_file.h"

namespace martlet::server {

FileWatch::FileWatch(std::string path) : path_(std::move(path)), reported_(db::stamp_of(path_)), seen_(reported_) {}

bool FileWatch::has_changed() {
  const std::string now = db::stamp_of(path_);
  return std::exchange(seen_, now) == now && std::exchange(reported_, now) != now;
}

}  // namespace martlet::server
