#include "language/calendar.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::language {
namespace {

std::string capitalised(std::string_view word) { return cat(upper(word.substr(0, 1)), word.substr(1)); }

}  // namespace

std::string month_name(int month) { return capitalised(months.at(month - 1)); }
std::string weekday_name(int weekday) { return capitalised(weekdays.at(weekday)); }

std::optional<int> month_named(std::string_view word) {
  const auto month = std::ranges::find_if(months, [&](std::string_view name) {
    return iequals(word, name) || iequals(word, name.substr(0, name == "september" && word.size() == 4 ? 4 : 3));
  });
  return month == months.end() ? std::nullopt : std::optional(static_cast<int>(month - months.begin()) + 1);
}

}  // namespace martlet::language
