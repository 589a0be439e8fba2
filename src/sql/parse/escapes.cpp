// Resolves the escapes of E'…' and U&'…' strings.
#include "sql/parse/escapes.h"

#include <cstdint>

#include "base/text.h"

namespace martlet::sql {
namespace {

class Decoder {
 public:
  explicit Decoder(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool more() const { return !rest_.empty(); }
  [[nodiscard]] bool at_digit(int base) const { return more() && digit_value(rest_.front()) < base; }
  bool accept(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  char take() {
    if (!more()) return '\0';
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }
  std::uint32_t number(int base, int fewest, int most) {
    std::uint32_t value = 0;
    int count = 0;
    for (; count < most && at_digit(base); ++count) value = value * base + digit_value(take());
    valid_ = valid_ && count >= fewest;
    return value;
  }

  void add_byte(std::uint32_t byte) {
    valid_ = valid_ && high_surrogate_ == 0;
    out_ += static_cast<char>(byte);
  }
  void add_code_point(std::uint32_t code) {
    if (high_surrogate_ == 0 && code >= 0xd800 && code < 0xdc00) {
      high_surrogate_ = code;
      return;
    }
    if (high_surrogate_ != 0 && code >= 0xdc00 && code < 0xe000) {
      code = 0x10000 + ((high_surrogate_ - 0xd800) << 10) + (code - 0xdc00);
      high_surrogate_ = 0;
    }
    valid_ = valid_ && code <= 0x10ffff;
    const int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    add_byte(following == 0 ? code : (0xff80U >> following) | (code >> (6 * following)));
    for (int index = following - 1; index >= 0; --index) add_byte(0x80 | ((code >> (6 * index)) & 0x3f));
  }

  [[nodiscard]] std::optional<std::string> result() const {
    if (!valid_ || high_surrogate_ != 0 || out_.contains('\0') || !is_utf8(out_)) return std::nullopt;
    return out_;
  }

 private:
  std::string_view rest_;
  std::string out_;
  std::uint32_t high_surrogate_ = 0;
  bool valid_ = true;
};

void resolve_backslash(Decoder& decoder, std::string_view controls) {
  if (decoder.at_digit(8)) return decoder.add_byte(decoder.number(8, 1, 3));
  const char letter = decoder.take();
  if (letter == 'x' && decoder.at_digit(16)) return decoder.add_byte(decoder.number(16, 1, 2));
  if (letter == 'u') return decoder.add_code_point(decoder.number(16, 4, 4));
  if (letter == 'U') return decoder.add_code_point(decoder.number(16, 8, 8));

  const std::size_t control = controls.find(letter);
  decoder.add_byte(static_cast<unsigned char>(control == std::string_view::npos ? letter : "\b\f\n\r\t\v"[control]));
}

}  // namespace

int digit_value(char letter) {
  if (is_digit(letter)) return letter - '0';
  const char small = ascii_lower(letter);
  return small >= 'a' && small <= 'f' ? small - 'a' + 10 : 16;
}

std::optional<std::string> resolve_backslashes(std::string_view text, std::string_view controls) {
  Decoder decoder(text);
  while (decoder.more()) {
    if (decoder.accept('\\')) {
      resolve_backslash(decoder, controls);
    } else {
      decoder.add_byte(static_cast<unsigned char>(decoder.take()));
    }
  }
  return decoder.result();
}

std::optional<std::string> resolve_plain_backslashes(std::string_view text) {
  Decoder decoder(text);
  while (decoder.more()) {
    const bool escaped = decoder.accept('\\');
    const char letter = decoder.take();
    const std::size_t control = escaped ? std::string_view("bnrtZ0").find(letter) : std::string_view::npos;
    if (escaped && (letter == '%' || letter == '_')) decoder.add_byte('\\');
    decoder.add_byte(static_cast<unsigned char>(control == std::string_view::npos ? letter : "\b\n\r\t\x1a"[control]));
  }
  return decoder.result();
}

std::optional<std::string> resolve_unicode_escapes(std::string_view text, char escape) {
  Decoder decoder(text);
  while (decoder.more()) {
    const char letter = decoder.take();
    if (letter != escape || decoder.accept(escape)) {
      decoder.add_byte(static_cast<unsigned char>(letter));
    } else {
      const int digits = decoder.accept('+') ? 6 : 4;
      decoder.add_code_point(decoder.number(16, digits, digits));
    }
  }
  return decoder.result();
}

}  // namespace martlet::sql
