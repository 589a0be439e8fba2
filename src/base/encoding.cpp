// Tells UTF-8 from UTF-16, and converts the latter.
#include "base/encoding.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"

namespace martlet {
namespace {

void append_utf8(std::string& out, char32_t point) {
  const int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out += static_cast<char>((following == 0 ? 0 : 0xFF80 >> following) | point >> (6 * following));
  for (int i = following - 1; i >= 0; --i) out += static_cast<char>(0x80 | (point >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const unsigned char first = bytes[at], second = bytes[at + 1];
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(out, point);
  }
  return out;
}

}  // namespace

Result<std::string> decode_text(std::string_view bytes, const std::string& path) {
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
  std::string text = big_endian || little_endian ? from_utf16(bytes, big_endian) : std::string(bytes);
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  if (text.contains('\0')) return bad_input("this is not a text file", {path});
  if (is_utf8(text)) return text;
  const std::string repaired = repair_utf8(text);
  const int line = locate(text, std::ranges::mismatch(text, repaired).in1 - text.begin()).line;
  return bad_input("this line is not UTF-8; save the file as UTF-8", {path, line});
}

Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && std::cmp_greater(status.st_size, max_bytes)) {
    return bad_input(cat("the file is over ", max_bytes >> 20, " MB"), {path});
  }
  return decode_text(TRY(read_file(path)), path);
}

}  // namespace martlet
