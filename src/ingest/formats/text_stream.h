// A text file as a moving window of valid UTF-8, whatever its encoding and whether or not it is gzipped.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "ingest/formats/records.h"
#include "platform/encoding.h"

struct gzFile_s;

namespace martlet::ingest {

class TextStream {
 public:
  // With no `encoding` it is Unicode, or else windows-1252. The first piece is in the window at once, less any byte
  // order mark.
  static Result<TextStream> open(const std::string& path, const std::string& encoding);

  [[nodiscard]] std::string_view window() const { return {text_.data() + start_, text_.size() - start_}; }
  void consume(std::size_t size) { start_ += size; }
  // Adds to the window, and moves it. `line` is the one that it starts on, for errors.
  Status extend(std::int64_t line);
  [[nodiscard]] bool ended() const { return ended_; }  // the window reaches the end of the file

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] FileTraits traits() const;
  [[nodiscard]] bool recoded() const { return decoder_ && encoding_ != "utf-8"; }

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  Status read_piece();
  Status choose_encoding();
  // Moves raw_ to text_, and is false if it stopped at a bad byte.
  bool decode();

  std::string path_;
  std::string encoding_;  // empty for as long as all has been ASCII
  std::unique_ptr<gzFile_s, Close> file_;
  std::optional<Decoder> decoder_;
  std::string raw_;
  std::string text_;
  std::size_t start_ = 0;
  bool ended_ = false;
  bool assumed_windows_ = false;
};

}  // namespace martlet::ingest
