// Text to tokens, as each engine cuts it.
#pragma once

#include <cstdint>
#include <string_view>

#include "sql/arena.h"
#include "sql/rules/grammar.h"

namespace martlet::sql {

struct Token {
  enum class Kind : std::uint8_t { end, word, quoted_name, string, blob, integer, decimal, symbol, invalid };
  // With quotes and escapes resolved. An invalid token has here what is wrong with it.
  std::string_view text;
  Span span;
  Usage usage;  // of a word or a symbol
  Kind kind = Kind::end;
  Quote quote = Quote::none;

  // Filled in by the parser's cursor.
  std::uint32_t closer = 0;  // for an opening bracket, the index of the token that closes it, or of the end
  std::uint16_t depth = 0;   // of brackets around it
  bool opens_query = false;

  [[nodiscard]] bool is(Term term) const { return usage.term == term; }
};

// Never fails: what it cannot read is an invalid token, so that the parser reports the first fault in the text.
class Lexer {
 public:
  Lexer(std::string_view text, Dialect dialect, Arena& arena)
      : text_(text), lexis_(dialect->lexis), words_(lexis_.vocabulary()), arena_(arena) {}

  // Into a fresh token.
  void read(Token& token);

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] bool at_line_comment() const;
  [[nodiscard]] bool at_executable_comment() const;
  [[nodiscard]] bool at_string() const {
    return peek() == '\'' || (peek() == '"' && !lexis_.name_quotes.contains('"'));
  }
  [[nodiscard]] std::size_t unicode_space() const;
  [[nodiscard]] bool at_word_letter() const;

  bool read_common(Token& token);
  void read_any(Token& token);

  bool skip_blanks();
  void skip_line_comment();
  bool skip_block_comment();
  bool skip_to_continuation();
  void skip_digits(int base);

  void read_token(Token& token);
  void read_word(Token& token);
  void read_number(Token& token);
  void read_symbol(Token& token);
  bool read_prefixed(Token& token);
  void read_string(Token& token, bool backslashes = false);
  bool read_string_piece(Token& token, bool backslashes);
  void read_quoted_name(Token& token, Quote quote, char closer);
  void read_dollar_string(Token& token);
  void read_unicode(Token& token);
  void read_blob(Token& token);
  bool read_quoted(Token& token, char closer, bool backslashes);

  std::string_view text_;
  const Lexis& lexis_;
  const Vocabulary& words_;
  Arena& arena_;
  std::size_t at_ = 0;
};

}  // namespace martlet::sql
