// Text helpers. All text is UTF-8; functions that say "ASCII" leave other bytes alone.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/caseless.h"

namespace martlet {

// Text or a number, as an argument of `cat`.
class TextPiece {
 public:
  TextPiece(std::string_view text) : text_(text) {}
  TextPiece(const std::string& text) : text_(text) {}
  TextPiece(const char* text) : text_(text) {}
  TextPiece(const char& letter) : text_(&letter, 1) {}
  TextPiece(double number);  // the shortest text that reads back as the same number
  TextPiece(long long number);
  TextPiece(unsigned long long number);
  template <std::integral Whole>
  TextPiece(Whole number)
      : TextPiece(static_cast<std::conditional_t<std::is_signed_v<Whole>, long long, unsigned long long>>(number)) {}
  TextPiece(const TextPiece&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  std::array<char, 24> digits_;
  std::string_view text_;
};

std::string concatenate(std::initializer_list<TextPiece> pieces);

// Joins text and numbers. It stands in for std::format, which costs seconds of compiling a file.
std::string cat(const auto&... pieces) { return concatenate({TextPiece(pieces)...}); }

constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z'; }

std::string lower(std::string_view text);  // ASCII
std::string upper(std::string_view text);  // ASCII
std::string_view trim(std::string_view text);
inline constexpr std::string_view no_break_space = "\u00a0";
inline constexpr std::string_view narrow_no_break_space = "\u202f";
// Without the spaces, tabs, no-break spaces and NUL bytes around it.
std::string_view unpadded(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string fixed(double number, int decimals);
std::string hex(std::string_view bytes);         // two lower-case digits a byte
std::string from_base64(std::string_view text);  // up to the first character that is not of its alphabet
std::string sha256(std::string_view bytes);      // in hex
std::string in_quotes(std::string_view text);    // "text", for messages
std::string excerpt(std::string_view text, std::size_t bytes = 60);  // the same, cut short and on one line
// Between two quotes, with each inside it doubled, as in CSV and in a form. For SQL, ask the Dialect.
std::string enclosed(std::string_view text, char quote);
// "a", "a or b", "a, b or c".
std::string list_of(std::span<const std::string> items, std::string_view conjunction);
// Control characters become spaces, so that users' text cannot break a line or drive a terminal.
std::string one_line(std::string_view text);

std::optional<std::int64_t> parse_integer(std::string_view text);  // the whole text, or nothing
std::optional<double> parse_double(std::string_view text);

bool is_utf8(std::string_view text);
std::string repair_utf8(std::string_view text);  // each bad byte becomes U+FFFD
std::string fold(std::string_view text);         // without case or accents: "Crème" gives "creme"
std::size_t display_width(std::string_view text);
// The most of `text` that fits, ending at a whole character. `shortened` adds "…" if that is not all.
std::string_view first_bytes(std::string_view text, std::size_t bytes);
std::string shortened(std::string_view text, std::size_t bytes);

// The lower-case words of a name: "InvoiceLineID" and "invoice_line_id" both give invoice, line, id.
std::vector<std::string> name_words(std::string_view name);

// Edits in bytes, a swap of neighbours counting as one. Gives `limit + 1` for anything farther than `limit`.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit);
// The candidates that `word` could be a typo for, best first.
std::vector<std::string> nearest(std::string_view word, std::span<const std::string> candidates, std::size_t most = 3);
// `; did you mean "a" or "b"?`, or nothing.
std::string did_you_mean(std::span<const std::string> suggestions);

// The line and column, from 1 and in characters, of a byte offset.
struct LineColumn {
  int line = 1;
  int column = 1;
};
LineColumn locate(std::string_view text, std::size_t offset);

}  // namespace martlet
