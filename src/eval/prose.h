// What can be found in the words of a response.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace martlet::eval {

// Every number in a text, as people write them: "-$1,200.50". A percentage gives its fraction too.
std::vector<Decimal> numbers_in(std::string_view text);
// As whole words, without regard to case or accents. `folded_text` has been through fold().
bool mentions(std::string_view folded_text, std::string_view phrase);

// The first number that could only have come from data, as it is written. These could not: one that is also in
// `known`, a part of a name, a date, a time or a length of time, "top 10", and a lone digit that is no amount.
std::optional<std::string> first_figure(std::string_view text, std::string_view known);

}  // namespace martlet::eval
