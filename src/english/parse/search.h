// From a chart to the questions that its words may ask, the likeliest first.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "english/parse/cover.h"

namespace martlet::english {

struct Reading {
  BoundQuestion question;
  double score = 0;
  Phrases phrases;         // its cover, glue included
  Evidence evidence;       // of how they were put together
  Phrases unexplained;     // words that it leaves out
  std::string_view doubt;  // what must be asked about before it can be the answer

  [[nodiscard]] Evidence all_evidence() const;  // with that of its phrases
  [[nodiscard]] bool is_denied() const;
};

struct Effort {
  std::size_t covers = 48;
  std::size_t drafts = 220;  // in all
  double lag = 9;            // in score: a cover that is farther behind the best reading is not tried
};

// No two are the same question. They point into the chart.
std::vector<Reading> readings_of(const Chart& chart, const std::vector<Cover>& covers, const Effort& effort);

}  // namespace martlet::english
