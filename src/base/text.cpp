#include "base/text.h"
#include "base/host.h"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/hash2/sha2.hpp>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <numeric>

namespace martlet {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Calls `visit(code point, its bytes)` for each character; a bad byte has the code point -1.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const char* end = text.data();
    const auto code = boost::locale::utf::utf_traits<char>::decode(end, text.data() + text.size());
    const bool valid = boost::locale::utf::is_valid_codepoint(code);
    const int point = valid ? static_cast<int>(code) : -1;
    const std::size_t size = valid ? end - text.data() : 1;
    visit(point, text.substr(0, size));
    text.remove_prefix(size);
  }
}

std::string_view written_in(std::span<char> room, auto number) {
  return {room.data(), std::to_chars(room.data(), room.data() + room.size(), number).ptr};
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace

TextPiece::TextPiece(double number) : text_(written_in(digits_, number)) {}
TextPiece::TextPiece(long long number) : text_(written_in(digits_, number)) {}
TextPiece::TextPiece(unsigned long long number) : text_(written_in(digits_, number)) {}

std::string concatenate(std::initializer_list<TextPiece> pieces) {
  std::size_t size = 0;
  for (const TextPiece& piece : pieces) size += piece.text().size();
  std::string out;
  out.resize_and_overwrite(size, [&](char* next, std::size_t /*room*/) {
    for (const TextPiece& piece : pieces) next = std::ranges::copy(piece.text(), next).out;
    return size;
  });
  return out;
}

std::string fixed(double number, int decimals) {
  std::array<char, 400> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::fixed, decimals).ptr};
}

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = ascii_lower(c);
  return out;
}

std::string upper(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c;
  return out;
}

namespace {

std::size_t padding_size(std::string_view text, bool at_end) {
  if (text.empty()) return 0;
  const char edge = at_end ? text.back() : text.front();
  if (edge > ' ') return 0;
  if (edge == ' ' || edge == '\t' || edge == '\0') return 1;
  return (at_end ? text.ends_with(no_break_space) : text.starts_with(no_break_space)) ? no_break_space.size() : 0;
}

}  // namespace

std::string_view unpadded(std::string_view text) {
  while (const std::size_t size = padding_size(text, false)) text.remove_prefix(size);
  while (const std::size_t size = padding_size(text, true)) text.remove_suffix(size);
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n\f\v";
  const auto first = text.find_first_not_of(spaces);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.emplace_back(text);
  return pieces;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string out;
  for (const auto& piece : pieces) {
    if (&piece != pieces.data()) out += separator;
    out += piece;
  }
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out;
  out.reserve(bytes.size() * 2);
  for (const unsigned char byte : bytes) out.append({digits[byte >> 4], digits[byte & 15]});
  return out;
}

std::string in_quotes(std::string_view text) { return cat('"', text, '"'); }

std::string list_of(std::span<const std::string> items, std::string_view conjunction) {
  if (items.size() < 2) return join(items, "");
  return cat(join(items.first(items.size() - 1), ", "), ' ', conjunction, ' ', items.back());
}

std::string one_line(std::string_view text) {
  std::string out;
  for_each_character(text, [&](int point, std::string_view bytes) {
    const bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    out += point < 0 ? "\uFFFD" : control ? " " : bytes;
  });
  return out;
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_number<std::int64_t>(text); }
#ifdef __cpp_lib_to_chars
std::optional<double> parse_double(std::string_view text) { return parse_number<double>(text); }
#else
// Emscripten's from_chars reads no double. Its strtod knows one locale, but takes spaces and hexadecimal too.
std::optional<double> parse_double(std::string_view text) {
  if (text.empty() || text.find_first_of("xX \t\n\r\f\v") != std::string_view::npos) return std::nullopt;
  const std::string whole(text);
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(whole.c_str(), &end);
  return errno == 0 && end == whole.c_str() + whole.size() ? std::optional(number) : std::nullopt;
}
#endif

bool is_utf8(std::string_view text) {
  std::uint64_t bits = caseless::tail(text);
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) bits |= caseless::load<std::uint64_t>(&text[at]);
  if ((bits & (caseless::each_byte * 0x80)) == 0) return true;
  bool good = true;
  for_each_character(text, [&](int point, std::string_view) { good = good && point >= 0; });
  return good;
}

std::string_view first_bytes(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string shortened(std::string_view text, std::size_t bytes) {
  return cat(first_bytes(text, bytes), text.size() > bytes ? "…" : "");
}

std::string excerpt(std::string_view text, std::size_t bytes) { return in_quotes(one_line(shortened(text, bytes))); }

std::string enclosed(std::string_view text, char quote) {
  std::string out(1, quote);
  for (std::size_t end = text.find(quote); end != std::string_view::npos; end = text.find(quote)) {
    out.append(text.substr(0, end + 1)) += quote;
    text.remove_prefix(end + 1);
  }
  out.append(text) += quote;
  return out;
}

std::string from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(base64::decoded_size(text.size() + 3), '\0');
  bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

std::string sha256(std::string_view bytes) {
  boost::hash2::sha2_256 hash;
  hash.update(bytes.data(), bytes.size());
  return to_string(hash.result());
}

std::string repair_utf8(std::string_view text) {
  std::string out;
  for_each_character(text, [&](int point, std::string_view bytes) { out += point < 0 ? "\uFFFD" : bytes; });
  return out;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return lower(text);
  std::string out = host::folded(repair_utf8(text));
  // Unicode gives these letters no decomposition, yet people type them as plain ones.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> plain{
      {{"ø", "o"}, {"ł", "l"}, {"đ", "d"}, {"ı", "i"}, {"æ", "ae"}, {"œ", "oe"}}};
  for (const auto& [from, to] : plain) out = replace_all(out, from, to);
  return out;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](int point, std::string_view) { width += point < 0 ? 1 : host::character_width(point); });
  return width;
}

std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words;
  std::string word;
  const auto finish = [&] {
    if (!word.empty()) words.push_back(fold(word));
    word.clear();
  };
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    if (is_ascii(c) && !is_ascii_letter(c) && !is_digit(c)) {
      finish();
      continue;
    }
    const bool before_lower = i + 1 < name.size() && is_ascii_letter(name[i + 1]) && !is_upper(name[i + 1]);
    if (is_upper(c) && !word.empty() && is_ascii(word.back()) && (!is_upper(word.back()) || before_lower)) finish();
    word += c;
  }
  finish();
  return words;
}

std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > limit) return limit + 1;
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    if (std::ranges::min(row) > limit) return limit + 1;
    older.swap(old);
    old.swap(row);
  }
  return std::min(old[b.size()], limit + 1);
}

std::vector<std::string> nearest(std::string_view word, std::span<const std::string> candidates, std::size_t most) {
  const std::string wanted = fold(trim(word));
  const std::size_t limit = wanted.size() < 2 ? 0 : std::clamp<std::size_t>(wanted.size() / 3, 1, 4);
  std::vector<std::pair<std::size_t, std::size_t>> ranked;  // distance, index
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::string other = fold(trim(candidates[i]));
    const std::size_t distance = edit_distance(wanted, other, limit);
    const bool part = std::min(wanted.size(), other.size()) >= 3 && (other.contains(wanted) || wanted.contains(other));
    if (distance <= limit || part) ranked.emplace_back(distance, i);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> best;
  for (const auto& [distance, index] : ranked) {
    if (best.size() < most && !std::ranges::contains(best, candidates[index])) best.push_back(candidates[index]);
  }
  return best;
}

std::string did_you_mean(std::span<const std::string> suggestions) {
  std::vector<std::string> names;
  for (const auto& suggestion : suggestions) names.push_back(in_quotes(suggestion));
  return names.empty() ? "" : cat("; did you mean ", list_of(names, "or"), '?');
}

LineColumn locate(std::string_view text, std::size_t offset) {
  LineColumn at;
  for (const char c : text.substr(0, offset)) {
    if (c == '\n') {
      at = {at.line + 1, 1};
    } else if ((c & 0xC0) != 0x80) {
      ++at.column;
    }
  }
  return at;
}

}  // namespace martlet
