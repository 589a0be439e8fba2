// The words, names, literals and signs of a Question's text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::query {

struct FormToken {
  enum class Kind : std::uint8_t { word, quoted_name, text, number, sign, end };
  Kind kind = Kind::end;
  std::string text;  // without its quotes
  std::size_t begin = 0;
  std::size_t end = 0;
  Place place;
};

// The last is of the kind `end`. YYYY-MM-DD is text even without quotes, and never a subtraction.
Result<std::vector<FormToken>> form_tokens(std::string_view text);
bool is_plain_word(std::string_view text);  // it is one token of the kind `word`

}  // namespace martlet::query
