// Bytes to text, through ICU.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

struct UConverter;

namespace martlet {

// The form of Unicode that a file's first bytes show, by a byte order mark or as UTF-16 without one; or empty.
std::string unicode_form(std::string_view start);

// Converts a stream to UTF-8, a piece at a time.
class Decoder {
 public:
  static std::optional<Decoder> of(const std::string& encoding);  // nothing for a name that ICU does not know

  // Appends to `text`. False if it stopped at bytes that are not of the encoding.
  bool decode(std::string_view bytes, bool is_last, std::string& text);

 private:
  struct Close {
    void operator()(UConverter* converter) const;
  };
  std::unique_ptr<UConverter, Close> from_;
  std::unique_ptr<UConverter, Close> to_;
};

// From any form of Unicode to UTF-8 with no byte order mark. `path` names the file in errors.
Result<std::string> decode_text(std::string_view bytes, const std::string& path);
Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes);

}  // namespace martlet
