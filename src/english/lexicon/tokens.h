// A question cut into words, numbers and signs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "english/lexicon/words.h"

namespace martlet::english {

// Bytes of the question.
struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Token {
  enum class Kind : std::uint8_t {
    word,
    number,      // without its thousands separators
    date,        // 2026-07-04, 2026-07, 4/7/2026
    short_year,  // '24, as its two digits
    sign,
    quoted,  // all that stood between quotes, in its own case
  };
  Kind kind = Kind::word;
  std::string text;  // without case or accents, with abbreviations and contractions written out
  std::string key;   // its part of a value's key
  std::string stem;
  std::string root;
  Form form = Form::plain;
  Extent extent;
  bool capital = false;   // starts with one, in the middle of a sentence that has lower case too
  bool shouted = false;   // all capitals, in such a sentence
  bool hyphened = false;  // a dash stands before it

  void spell(std::string_view word);  // sets the text, and all that follows from it
};
using Tokens = std::vector<Token>;

Tokens tokenize(std::string_view question);
std::string text_of(std::span<const Token> tokens);  // joined by spaces

// What names are matched by: letters and digits without case, accents or spaces. "Salt & Pepper" gives "saltandpepper".
std::string value_key(std::string_view text);

}  // namespace martlet::english
