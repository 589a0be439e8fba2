// Stretches of time as people write them: "Q3 '24", "4 July to 2 August", "since March", "the last 30 days".
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "english/lexicon/tokens.h"
#include "query/bound_question.h"

namespace martlet::english {

using query::Period;
using query::TimeGrain;

struct Stretch {
  Period period;
  std::optional<TimeGrain> grain;  // if it is one whole day, month or the like
};

struct PeriodMatch {
  Stretch whole;
  std::vector<Stretch> ends;  // of a range: "from 2023 to 2024" is also two periods to compare
  std::optional<Date> as_of;  // "as of 31 July" is all time until then, but for a level it is that day
  std::vector<Date> unclear;  // the two days that 3/4/2026 may be
  bool impossible = false;    // 30 February, or a range that ends before it starts
  std::size_t length = 0;     // in tokens
};

// The period that starts at a token. A month or a quarter without a year takes the year that the question names
// elsewhere; failing that, it is the latest that has begun.
std::optional<PeriodMatch> read_period(std::span<const Token> question, std::size_t at, const mart::Mart& mart,
                                       Date today);

}  // namespace martlet::english
