#include "live/mart_file.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "db/drivers/database_file.h"
#include "mart/yaml.h"
#include "platform/encoding.h"
#include "platform/files.h"

namespace martlet::live {

MartFile::MartFile(std::string path) : path_(std::move(path)), events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

MartFile::~MartFile() {
  close(events_);
  close(last_read_);
}

// It follows links, which is how container platforms swap a mounted file.
void MartFile::watch_folder() {
  const std::string file = absolute_path(path_);
  const int watch = inotify_add_watch(events_, folder_of(file).c_str(), IN_CREATE | IN_MODIFY | IN_MOVED_TO);
  if (watch != watch_) inotify_rm_watch(events_, std::exchange(watch_, watch));
  name_ = file_name(file);
}

// A new inode does not prove a rename: editors and git remove a file and then write another.
void MartFile::take_events() {
  std::array<char, 1 << 14> buffer{};
  for (ssize_t size = 0; (size = ::read(events_, buffer.data(), buffer.size())) > 0;) {
    inotify_event event{};
    for (const char* at = buffer.data(); at < buffer.data() + size; at += sizeof event + event.len) {
      std::memcpy(&event, at, sizeof event);
      if ((event.mask & IN_Q_OVERFLOW) != 0) written_in_place_ = true;
      if (event.len > 0 && name_ == at + sizeof event) written_in_place_ = (event.mask & IN_MOVED_TO) == 0;
    }
  }
}

MartFile::Reading MartFile::read() {
  Reading reading{.stamp = db::stamp_of(path_)};
  reading.text = read_text_file(path_, mart::yaml::max_file_bytes);
  take_events();
  if (!reading.text) return reading;
  const std::string identity = db::identity_of(path_);
  reading.renamed = std::exchange(identity_, identity) != identity && !written_in_place_;
  written_in_place_ = false;
  close(std::exchange(last_read_, ::open(path_.c_str(), O_PATH | O_CLOEXEC)));
  watch_folder();
  return reading;
}

}  // namespace martlet::live
