// Cuts text into words, numbers, strings and symbols.
#include "sql/parse/lexer.h"

#include <bit>
#include <cstring>
#include <optional>
#include <string>

#include "base/text.h"
#include "sql/parse/escapes.h"

namespace martlet::sql {
namespace {

using Kind = Token::Kind;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t longest_symbol = 4;

constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
constexpr bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }
constexpr bool is_plain_letter(char letter) { return is_ascii_letter(letter) || letter == '_' || is_digit(letter); }
constexpr bool is_continuation_byte(char letter) { return (static_cast<unsigned char>(letter) & 0xc0) == 0x80; }

using ByteSet = std::array<bool, 256>;
consteval ByteSet bytes_of(std::string_view letters) {
  ByteSet set{};
  for (const char letter : letters) set[static_cast<unsigned char>(letter)] = true;
  return set;
}
constexpr bool is_in(const ByteSet& set, char letter) { return set[static_cast<unsigned char>(letter)]; }

constexpr ByteSet word_starts = bytes_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
constexpr ByteSet word_enders =
    bytes_of(" \t\r\n(),.;=<>!+-*/:|");  // not a quote or &, before which a word is a prefix
constexpr ByteSet punctuation = bytes_of("(),;");
constexpr ByteSet lone_operators = bytes_of("=<>*+");
constexpr ByteSet joining = bytes_of("+-*/<>=~!@#%^&|?:");

// Sixteen bytes are tested at once: a loop over a word's letters ends where the processor cannot foresee.
[[gnu::always_inline]] inline std::size_t plain_word_end(std::string_view text, std::size_t at) {
  using Bytes = unsigned char __attribute__((vector_size(16)));
  static_assert(std::endian::native == std::endian::little);
  for (; at + sizeof(Bytes) <= text.size(); at += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, &text[at], sizeof bytes);
    const auto plain = ((bytes | 0x20) - 'a' < 26) | (bytes - '0' < 10) | (bytes == '_');
    const auto [front, back] = std::bit_cast<std::array<std::uint64_t, 2>>(plain);
    const int in_front = std::countr_one(front) / 8;
    const int length = in_front + (in_front / 8 * (std::countr_one(back) / 8));
    if (length < 16) return at + length;
  }
  while (at < text.size() && is_plain_letter(text[at])) ++at;
  return at;
}

void reject(Token& token, std::string_view problem) {
  token.kind = Kind::invalid;
  token.usage = {};
  token.text = problem;
}

void set_resolved(Token& token, const std::optional<std::string>& resolved, Arena& arena) {
  if (!resolved) return reject(token, "an escape in this string does not stand for a character that SQL text can hold");
  token.text = arena.keep(*resolved);
}

// PostgreSQL silently cuts a long name, and so would match it with another that begins alike.
void cut_name(std::string_view& name, std::size_t size) {
  if (name.size() <= size) return;
  while (size > 0 && is_continuation_byte(name[size])) --size;
  name = name.substr(0, size);
}

// DuckDB 2.0 keeps only the low bits of such a number when it meets an integer column, so that 2^128 + 5 is 5.
bool passes_128_bits(std::string_view literal) {
  constexpr std::string_view largest = "340282366920938463463374607431768211455";
  if (literal.size() < largest.size()) return false;
  std::string digits = replace_all(literal, "_", "");
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.size() == largest.size() ? digits > largest : digits.size() > largest.size();
}

}  // namespace

void Lexer::read(Token& token) {
  if (!read_common(token)) read_any(token);
}

// Plain words and punctuation are most of any query, and every dialect cuts them alike. False for all else.
[[gnu::always_inline]] inline bool Lexer::read_common(Token& token) {
  const std::string_view text = text_;
  std::size_t begin = at_;
  while (begin < text.size() && is_space(text[begin])) ++begin;
  at_ = begin;
  if (text.size() - begin < 2) return false;
  const char first = text[begin];
  std::size_t end = begin + 1;
  if (is_in(word_starts, first)) {
    end = plain_word_end(text, begin);
    if (end == text.size() || !is_in(word_enders, text[end])) return false;
    if (lexis_.names_cut_at > 0 && end - begin > lexis_.names_cut_at) return false;
    token.kind = Kind::word;
  } else if (is_in(punctuation, first) || (first == '.' && !is_digit(text[end])) ||
             (is_in(lone_operators, first) && text[end] == ' ')) {
    token.kind = Kind::symbol;
  } else {
    return false;
  }
  token.text = {&text[begin], end - begin};
  token.usage = words_.find(token.text);
  token.span = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  at_ = end;
  return true;
}

void Lexer::read_any(Token& token) {
  const bool comments_closed = skip_blanks();
  token.span.begin = static_cast<std::uint32_t>(at_);
  if (!comments_closed) {
    at_ = text_.size();
    reject(token, "this comment is never closed");
  } else if (at_executable_comment()) {
    at_ = std::min(text_.find("*/", at_), text_.size() - 2) + 2;
    reject(token, "the server would run what this comment holds; write it as SQL, or leave it out");
  } else if (at_ < text_.size()) {
    read_token(token);
  }
  token.span.end = static_cast<std::uint32_t>(at_);
  if (lexis_.names_cut_at > 0 && (token.kind == Kind::word || token.kind == Kind::quoted_name)) {
    cut_name(token.text, lexis_.names_cut_at);
  }
}

// The length of a character beyond ASCII that the engine takes for a space, or 0.
std::size_t Lexer::unicode_space() const {
  const std::string_view next = text_.substr(at_, 3);
  if (!lexis_.unicode_spaces) return next == byte_order_mark && (at_ == 0 || lexis_.order_marks_are_spaces) ? 3 : 0;
  if (next.starts_with("\u00a0")) return 2;
  const bool space = (next.size() == 3 && next >= "\xe2\x80\x80" && next <= "\xe2\x80\x8b") || next == "\u202f" ||
                     next == "\u205f" || next == "\u2060" || next == "\u3000" || next == byte_order_mark;
  return space ? 3 : 0;
}

bool Lexer::at_word_letter() const {
  const char letter = peek();
  if (is_plain_letter(letter)) return true;
  return lexis_.wide_words &&
         (letter == '$' || (!is_ascii(letter) && (!lexis_.unicode_spaces || unicode_space() == 0)));
}

bool Lexer::at_line_comment() const {
  if (peek() == '#') return lexis_.hash_comments;
  return peek() == '-' && peek(1) == '-' && (!lexis_.dashes_need_a_space || (is_ascii(peek(2)) && peek(2) <= ' '));
}

bool Lexer::at_executable_comment() const {
  return lexis_.executable_comments && (text_.substr(at_).starts_with("/*!") || text_.substr(at_).starts_with("/*M!"));
}

// Stops at a comment that is never closed, and gives false.
bool Lexer::skip_blanks() {
  while (true) {
    const char letter = peek();
    if (is_space(letter)) {
      ++at_;
    } else if (at_line_comment()) {
      skip_line_comment();
    } else if (letter == '/' && peek(1) == '*' && !at_executable_comment()) {
      if (!skip_block_comment()) return false;
    } else if (const std::size_t length = is_ascii(letter) ? 0 : unicode_space()) {
      at_ += length;
    } else {
      return true;
    }
  }
}

void Lexer::skip_line_comment() { at_ = std::min(text_.find_first_of(lexis_.line_ends, at_), text_.size()); }

bool Lexer::skip_block_comment() {
  int depth = 1;
  for (std::size_t next = at_ + 2; next + 1 < text_.size(); ++next) {
    const std::string_view pair = text_.substr(next, 2);
    if (pair != "*/" && (pair != "/*" || !lexis_.nested_comments)) continue;
    depth += pair == "/*" ? 1 : -1;
    ++next;
    if (depth == 0) {
      at_ = next + 1;
      return true;
    }
  }
  if (!lexis_.unclosed_comments) return false;
  at_ = text_.size();
  return true;
}

void Lexer::read_token(Token& token) {
  const char letter = peek();
  if (is_digit(letter) || (letter == '.' && is_digit(peek(1)))) return read_number(token);
  if (letter == '$') return read_dollar_string(token);
  if (at_word_letter()) {
    if (!read_prefixed(token)) read_word(token);
    return;
  }
  if (at_string()) return read_string(token);
  if (!lexis_.name_quotes.contains(letter)) return read_symbol(token);
  if (letter == '[') return read_quoted_name(token, Quote::bracket, ']');
  read_quoted_name(token, letter == '`' ? Quote::backtick : Quote::double_quote, letter);
}

void Lexer::read_word(Token& token) {
  const std::size_t begin = at_;
  const std::size_t plain_end = at_ = plain_word_end(text_, at_);
  while (at_word_letter()) ++at_;
  token.kind = Kind::word;
  token.text = text_.substr(begin, at_ - begin);
  if (lexis_.introducers && at_string() && is_among(token.text, "_utf8 _utf8mb3 _utf8mb4")) return read_string(token);
  if (at_ == plain_end) {
    token.usage = words_.find(token.text);
  } else if (lexis_.unicode_spaces && token.text.contains('$')) {
    // DuckDB's pass over unicode spaces would take a$b$ for the start of a string. Quotes change nothing else there.
    token.kind = Kind::quoted_name;
    token.quote = Quote::double_quote;
  }
}

void Lexer::skip_digits(int base) {
  while (digit_value(peek()) < base)
    at_ += peek(1) == '_' && lexis_.digit_separators && digit_value(peek(2)) < base ? 2 : 1;
}

void Lexer::read_number(Token& token) {
  const std::size_t begin = at_;
  const char marker = peek() == '0' && lexis_.number_prefixes.contains(peek(1)) ? ascii_lower(peek(1)) : '\0';
  const int base = marker == 'x' ? 16 : marker == 'o' ? 8 : marker == 'b' ? 2 : 10;
  token.kind = Kind::integer;
  if (base != 10 && digit_value(peek(2)) < base) {
    at_ += 2;
    skip_digits(base);
  } else {
    skip_digits(10);
    if (peek() == '.') {
      token.kind = Kind::decimal;
      ++at_;
      skip_digits(10);
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (ascii_lower(peek()) == 'e' && is_digit(peek(1 + sign))) {
      token.kind = Kind::decimal;
      at_ += 1 + sign;
      skip_digits(10);
    }
  }
  token.text = text_.substr(begin, at_ - begin);
  if (lexis_.wraps_past_128_bits && token.kind == Kind::integer && passes_128_bits(token.text)) {
    reject(token, "DuckDB can compare a whole number past 128 bits wrongly; write it with an exponent, as 1e40");
    return;
  }
  if (!at_word_letter()) return;
  while (at_word_letter()) ++at_;
  reject(token, "letters follow a number; a name that starts with a digit needs quotes");
}

// The longest symbol that the dialect has. The printer sets operators apart, so the engine cuts them as we did.
void Lexer::read_symbol(Token& token) {
  std::size_t length = 1;
  if (is_in(joining, peek())) {
    while (length < longest_symbol && is_in(joining, peek(length))) ++length;
  }
  for (; length > 0; --length) {
    token.text = text_.substr(at_, length);
    token.usage = words_.find(token.text);
    if (!token.usage.known) continue;
    token.kind = Kind::symbol;
    at_ += length;
    if (token.usage.ambiguous)
      reject(token, "what this means depends on the server's sql_mode; write AND, OR, NOT or concat()");
    return;
  }
  const char letter = text_[at_++];
  while (is_continuation_byte(peek())) ++at_;
  if (letter == '`') return reject(token, "backticks do not quote names in this dialect; use double quotes");
  if (letter == '@' && at_word_letter())
    return reject(token, "bind parameters are not supported; write the value itself");
  reject(token, "this character has no meaning here");
}

// E'…', N'…', X'…', B'…', U&'…' and U&"…".
bool Lexer::read_prefixed(Token& token) {
  const char prefix = ascii_lower(peek());
  if (prefix == 'u' && peek(1) == '&') {
    if (!lexis_.unicode_quotes.contains(peek(2))) return false;
    at_ += 2;
    read_unicode(token);
    return true;
  }
  if (peek(1) != '\'' || !lexis_.string_prefixes.contains(prefix)) return false;
  ++at_;
  read_string(token, prefix == 'e');
  if (token.kind == Kind::invalid) return true;
  if (prefix == 'e') set_resolved(token, resolve_backslashes(token.text, lexis_.control_escapes), arena_);
  if (prefix == 'x') read_blob(token);
  if (prefix == 'b') reject(token, "B'…' strings are not supported; cast a string to BIT");
  return true;
}

// From the opening quote to the closing one. Doubled quotes become single; backslashes stay as they are.
bool Lexer::read_quoted(Token& token, char closer, bool backslashes) {
  const std::size_t begin = ++at_;
  std::size_t copied = begin;
  std::string undoubled;
  for (; at_ < text_.size(); ++at_) {
    if (backslashes && text_[at_] == '\\') {
      ++at_;
    } else if (text_[at_] == closer && closer != ']' && peek(1) == closer) {
      ++at_;
      undoubled += text_.substr(copied, at_ - copied);
      copied = at_ + 1;
    } else if (text_[at_] == closer) {
      const std::string_view rest = text_.substr(copied, at_++ - copied);
      token.text = copied == begin ? rest : arena_.keep(undoubled += rest);
      return true;
    }
  }
  at_ = text_.size();
  reject(token, "this quote is never closed");
  return false;
}

// Two strings side by side may be one.
bool Lexer::skip_to_continuation() {
  if (lexis_.joins_strings == Lexis::Joining::never) return false;
  const std::size_t begin = at_;
  if (lexis_.joins_strings == Lexis::Joining::always && skip_blanks() && at_string()) return true;
  bool line_break = false;
  while (is_space(peek()) || (peek() == '-' && at_line_comment())) {
    if (peek() == '-') {
      skip_line_comment();
    } else {
      line_break = line_break || peek() == '\n' || peek() == '\r';
      ++at_;
    }
  }
  if (line_break && peek() == '\'') return true;
  at_ = begin;
  return false;
}

bool Lexer::read_string_piece(Token& token, bool backslashes) {
  if (!read_quoted(token, peek(), backslashes || lexis_.backslash_strings)) return false;
  if (lexis_.backslash_strings && token.text.contains('\\'))
    set_resolved(token, resolve_plain_backslashes(token.text), arena_);
  return token.kind != Kind::invalid;
}

void Lexer::read_string(Token& token, bool backslashes) {
  token.kind = Kind::string;
  token.quote = Quote::single_quote;
  if (!read_string_piece(token, backslashes) || !skip_to_continuation()) return;
  std::string whole(token.text);
  do {
    if (!read_string_piece(token, backslashes)) return;
    whole += token.text;
  } while (skip_to_continuation());
  token.text = arena_.keep(whole);
}

void Lexer::read_quoted_name(Token& token, Quote quote, char closer) {
  token.kind = Kind::quoted_name;
  token.quote = quote;
  if (read_quoted(token, closer, false) && token.text.empty() && !lexis_.empty_names) {
    reject(token, "a name in quotes cannot be empty; a string takes single quotes");
  }
}

void Lexer::read_dollar_string(Token& token) {
  const std::size_t begin = at_++;
  const bool numbered = is_digit(peek());
  while (peek() != '$' && at_word_letter()) ++at_;
  if (!lexis_.dollar_strings || numbered || peek() != '$') {
    return reject(token, "bind parameters are not supported; write the value itself");
  }
  const std::string_view tag = text_.substr(begin, ++at_ - begin);
  // A tag holds no dollar sign, so a failed comparison never passes the next one, and the search is linear.
  const std::size_t end = text_.find(tag, at_);
  if (end == std::string_view::npos) {
    at_ = text_.size();
    return reject(token, "this quote is never closed");
  }
  token.kind = Kind::string;
  token.quote = Quote::single_quote;
  token.text = text_.substr(at_, end - at_);
  at_ = end + tag.size();
}

void Lexer::read_unicode(Token& token) {
  peek() == '"' ? read_quoted_name(token, Quote::double_quote, '"') : read_string(token);
  if (token.kind == Kind::invalid) return;
  constexpr std::string_view keyword = "UESCAPE";
  const std::size_t end = at_;
  char escape = '\\';
  if (skip_blanks() && iequals(text_.substr(at_, keyword.size()), keyword)) {
    at_ += keyword.size();
    if (!skip_blanks() || peek() != '\'' || peek(2) != '\'')
      return reject(token, "UESCAPE takes one character in quotes");
    escape = peek(1);
    at_ += 3;
  } else {
    at_ = end;
  }
  set_resolved(token, resolve_unicode_escapes(token.text, escape), arena_);
}

void Lexer::read_blob(Token& token) {
  token.kind = Kind::blob;
  if (lexis_.spaces_in_blobs) token.text = arena_.keep(replace_all(token.text, " ", ""));
  const bool whole_bytes = token.text.size() % 2 == 0 || lexis_.half_bytes_in_blobs;
  if (!whole_bytes || !std::ranges::all_of(token.text, [](char letter) { return digit_value(letter) < 16; })) {
    reject(token, "X'…' takes pairs of hex digits");
  }
}

}  // namespace martlet::sql
