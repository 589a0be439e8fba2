// The likeliest ways to cut a whole question into phrases of the chart.
#pragma once

#include <cstdint>
#include <vector>

#include "english/parse/chart.h"

namespace martlet::english {

// A phrase of a cover that is no glue, and the glue that stands before it.
struct Piece {
  const Phrase* phrase = nullptr;
  std::uint32_t glues = 0;  // a bit for each Glue
  Glue first_glue = Glue::nothing;
  Glue last_glue = Glue::nothing;
  bool used = false;       // by a construct, as it assembled the reading
  bool in_output = false;  // it stands in a clause that lists the columns

  void follow(Glue glue);
  [[nodiscard]] bool after(Glue glue) const { return (glues >> static_cast<unsigned>(glue) & 1U) != 0; }
  [[nodiscard]] bool is(Kind kind) const { return phrase->kind == kind; }
  [[nodiscard]] bool is(Mark mark) const { return phrase->is(mark); }
  const Phrase* operator->() const { return phrase; }
};

struct Cover {
  Phrases phrases;  // glue included
  std::vector<Piece> pieces;
  Evidence evidence;  // of how its phrases follow one another
  double score = 0;   // with theirs
};

// A search from left to right, which keeps the best `width` beginnings at each word. The best cover comes first.
std::vector<Cover> best_covers(const Chart& chart, std::size_t width);

}  // namespace martlet::english
