// Numbers as people write them, turned into plain digits without rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace martlet::language {

// The measurements of a number written `-?digits(.digits)?`.
struct PlainNumber {
  int whole_digits = 0;
  int scale = 0;
  bool has_fraction = false;  // a digit after the point is not 0
  bool leading_zero = false;  // 007
  double estimate = 0;        // only ever used to recognise a row of totals
};
std::optional<PlainNumber> measure_number(std::string_view text);

struct WrittenNumber {
  std::string plain;  // `-?digits(.digits)?`, with any leading zeros; a percentage is its fraction
  std::string unit;   // a currency, "%", or whatever word followed
  bool unit_is_word = false;
  enum class Side : std::uint8_t {
    none,
    credit,
    debit
  } side = Side::none;  // "CR" follows it, or "DR", which is a minus
};
// Reads "1.234,50 €", "($12)", "3-", "1.5E+3", "12%", "$-", "5.00 DR" or "5 kg". Thousands must be in proper groups.
std::optional<WrittenNumber> read_number(std::string_view text, char decimal_mark);

bool is_infinity(std::string_view text);

}  // namespace martlet::language
