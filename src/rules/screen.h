// Questions that are turned away before their grammar is looked at.
#pragma once

#include "rules/phrase.h"

namespace martlet::rules {

// Orders to change data. It needs no values, so such a question costs no query.
Done screen_writes(const Scene& scene);
// Why-questions, forecasts, talk of other things, and names that the caller is denied in every sense.
Done screen_phrases(const Scene& scene, const Phrases& phrases);
// Wording that is about denied data without naming it. It explains only a question that is not understood anyway.
Done screen_hints(const Scene& scene);
// Words that have no sense here: a term that the mart does not define, or the unknown.
Done screen_unknown(const Scene& scene, const Phrases& phrases);

// A question back that offers the figures which could stand for a term.
std::unexpected<Doubt> ask_for_definition(const Scene& scene, std::string message, std::string_view lead,
                                          std::optional<Extent> about = {});

}  // namespace martlet::rules
