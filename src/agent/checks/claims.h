// What a text asserts that can be checked: its figures, its dates, and names with digits in them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace martlet::agent {

struct StatedNumber {
  enum class Unit : std::uint8_t { none, percent, money, minor, times };
  std::string written;
  double value = 0;  // with its sign and its "thousand", but 12 for "12%"
  double slack = 0;  // how far a number can be from it, and still be written so
  Unit unit = Unit::none;
  bool may_be_year = false;
  bool is_place = false;  // "3rd", "top 3", "3." in a list
  bool falls = false;     // its sentence tells of a loss or a fall, so it may stand for a negative number
};

// "2026-03-08", "March 8", "March 2026". A part that is left out is 0.
struct Day {
  std::string written;
  int year = 0;
  int month = 0;
  int day = 0;
};

struct Claims {
  std::vector<StatedNumber> figures;
  std::vector<Day> days;
  std::vector<std::string> codes;  // "sku104"
};

// `folded_text` has been through fold().
Claims claims_in(std::string_view folded_text);

}  // namespace martlet::agent
