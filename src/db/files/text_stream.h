// A text file as a moving window of valid UTF-8, whatever its encoding and whether or not it is gzipped.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "db/files/records.h"

struct gzFile_s;

namespace martlet::db::files {

class TextStream {
 public:
  // With no `encoding`, it is worked out. The first piece is in the window at once, less any byte order mark.
  static Result<TextStream> open(const std::string& path, const std::string& encoding);

  [[nodiscard]] std::string_view window() const { return {text_.data() + start_, text_.size() - start_}; }
  void consume(std::size_t size) { start_ += size; }
  // Adds to the window, and moves it. `line` is the one that it starts on, for errors.
  Status extend(std::int64_t line);
  [[nodiscard]] bool ended() const { return ended_; }  // the window reaches the end of the file

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] FileTraits traits() const;
  [[nodiscard]] bool recoded() const { return converter_ != nullptr; }

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
    void operator()(void* converter) const;
  };

  Status read_piece();
  Status choose_encoding();
  void convert_from(const std::string& encoding);
  // Each moves what it can from raw_ to text_, and is false if it stopped at a bad byte.
  bool decode();
  bool convert();

  std::string path_;
  std::string encoding_;  // empty while it is open to doubt
  std::unique_ptr<gzFile_s, Close> file_;
  std::unique_ptr<void, Close> converter_;
  std::string raw_;
  std::string text_;
  std::size_t start_ = 0;
  bool ended_ = false;
  bool assumed_windows_ = false;
};

}  // namespace martlet::db::files
