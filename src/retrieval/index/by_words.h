// Scores passages by the words that they share with a query.
#pragma once

#include <string_view>

#include "retrieval/index/document.h"

namespace martlet::retrieval {

// How rare a word is, and how long a passage, is judged among `documents` alone.
Result<Scores> score_by_words(std::string_view query, const Documents& documents);

}  // namespace martlet::retrieval
