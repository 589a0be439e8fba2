// Follows a mart file: that it has changed, and whether it came whole, by a rename, or was written where it lies.
#pragma once

#include <string>

#include "base/result.h"

namespace martlet::live {

// For one thread at a time.
class MartFile {
 public:
  explicit MartFile(std::string path);
  MartFile(const MartFile&) = delete;
  MartFile& operator=(const MartFile&) = delete;
  ~MartFile();

  struct Reading {
    Result<std::string> text;
    std::string stamp;     // db::stamp_of the file that was read
    bool renamed = false;  // another file has taken its place, and nothing has written to it there
  };
  Reading read();
  // Takes in what the system has reported, so that its queue does not overflow.
  void take_events();

 private:
  void watch_folder();

  std::string path_;
  std::string name_;  // of the file that the path leads to, in the folder that is watched
  int events_;
  int watch_ = -1;
  int last_read_ = -1;  // held open, so that no later file can have its inode
  std::string identity_;
  bool written_in_place_ = false;
};

}  // namespace martlet::live
