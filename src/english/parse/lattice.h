// A question's text to a full chart: its typos mended, its values found, and every construct applied.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "english/parse/chart.h"
#include "english/values/values.h"

namespace martlet::english {

// Where the values in the caller's data are found.
struct ValueSources {
  const ValueIndex& listed;
  Values& stored;
};

struct Lattice {
  std::unique_ptr<Chart> chart;
  std::vector<std::string> corrections;  // a note for each word that was taken for another
};

// It fails only if the values could not be read. `question` must outlive the lattice.
Result<Lattice> lattice_of(std::string_view question, Tokens tokens, const Lexicon& lexicon, ValueSources values,
                           const Weights& weights, Date today);

}  // namespace martlet::english
