// What can be found in the words of a response.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace martlet::tools {

// A number in digits, where it stands in a text.
struct Numeral {
  std::string_view before;  // all of the text
  std::string_view written;
  std::string_view after;

  [[nodiscard]] Decimal magnitude() const;
  [[nodiscard]] bool is_percent() const;
  [[nodiscard]] std::size_t currency_size() const;  // of the sign that stands before it, in bytes
  [[nodiscard]] bool is_negative() const;
};
// Digits that go on from a letter are a part of a name, and are left out.
std::vector<Numeral> numerals_in(std::string_view text);

bool is_word_character(char c);
std::string word_after(std::string_view text);                 // the one that it starts with, in lower case
std::string word_before(std::string_view text);                // and ends with
bool is_among(std::string_view word, std::string_view words);  // which have a space on each side

// Every number in a text, as people write them: "-$1,200.50". A percentage gives its fraction too.
std::vector<Decimal> numbers_in(std::string_view text);
// As whole words, without regard to case or accents. `folded_text` has been through fold().
bool mentions(std::string_view folded_text, std::string_view phrase);

// The first number that could only have come from data, as it is written. These could not: one that is also in
// `known`, a part of a name, a date, a time or a length of time, "top 10", and a lone digit that is no amount.
std::optional<std::string> first_figure(std::string_view text, std::string_view known);

}  // namespace martlet::tools
