// The names of months and days, in English.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace martlet::language {

inline constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                         "may",       "june",     "july",     "august",
                                                         "september", "october",  "november", "december"};
inline constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                          "friday", "saturday", "sunday"};

std::string month_name(int month);                      // "January" for 1
std::string weekday_name(int weekday);                  // "Monday" for 0
std::optional<int> month_named(std::string_view word);  // "March", "mar" or "Sept", counted from 1

}  // namespace martlet::language
