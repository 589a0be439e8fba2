// The terms that a text is searched by.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::retrieval {

using Term = std::uint64_t;  // a hash of a word's stem, or of two such terms

// In order, without case, accents or English stop words, and stemmed by SQLite's FTS5. Chinese and Japanese, which
// put no spaces between words, give each pair of neighbouring characters. No character has a special meaning.
Result<std::vector<Term>> words_of(std::string_view text);
// Each word with the next, so that a phrase counts for more than its words apart.
std::vector<Term> pairs_of(const std::vector<Term>& words);

}  // namespace martlet::retrieval
