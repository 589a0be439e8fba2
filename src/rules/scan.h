// Tokens to phrases: the longest cue, period, number, name or value at each place, with every sense that it may have.
#pragma once

#include "rules/phrase.h"
#include "rules/values.h"

namespace martlet::rules {

// Reads the caller's values only if some word may be one, and corrects slips of the fingers in `scene.tokens`.
// Fillers are left out.
OrDoubt<Phrases> scan(Scene& scene, Date today, const ValueIndex& listed, Values& values);

// A word such as "of" or "the", which is a name only where capitals or quotes say so.
bool is_function_word(const CueEntry& cue, std::span<const Token> words);

}  // namespace martlet::rules
