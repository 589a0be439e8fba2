// The engine that needs no model: it reads English into a MetricQuery, and answers only if every word found a place.
#pragma once

#include <cstddef>
#include <memory>

#include "tools/answer.h"

namespace martlet::rules {

// A longer question is refused unread.
inline constexpr std::size_t max_question_bytes = 4096;

// It keeps a lexicon for each of the sessions lately used, and shares nothing between them.
std::unique_ptr<tools::Engine> make_engine();

}  // namespace martlet::rules
