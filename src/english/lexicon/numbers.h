// Numbers and money as people write them: "1,200", "$1.5k", "twenty five", "12%", "50 euros".
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/value.h"
#include "english/lexicon/tokens.h"

namespace martlet::english {

struct Amount {
  Decimal value{"0"};
  std::optional<std::string_view> currency;  // its code; empty for dollars of no named country
  bool minor = false;                        // in cents or the like
  bool percent = false;
  bool times = false;  // "twice", "3 times"

  [[nodiscard]] bool bare() const { return !currency && !minor && !percent && !times; }
  [[nodiscard]] std::optional<std::int64_t> whole() const;  // if it is bare, and an integer
};

struct AmountMatch {
  Amount amount;
  std::size_t length = 0;  // in tokens
};

// The amount that these tokens start with.
std::optional<AmountMatch> read_amount(std::span<const Token> tokens);
// `number * times / over`, if that can be written out exactly.
std::optional<Decimal> rescaled(const Decimal& number, std::int64_t times, std::int64_t over);

}  // namespace martlet::english
