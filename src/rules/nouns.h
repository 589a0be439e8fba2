// Chooses one sense for each name: by the words beside it, then by nearness along the joins.
#pragma once

#include <vector>

#include "rules/phrase.h"

namespace martlet::rules {

// Decides, for each word that is both, whether it is a cue or a name: "total" in "total sales" and "a total over 5".
void settle_cues(const Scene& scene, Phrases& phrases);

// The table that the question is mostly about: its first metric's, or the one from which all else is nearest.
std::optional<TableId> choose_anchor(const Scene& scene, const Phrases& phrases);

// Turns every name into a table, field, role, condition or figure. `in_use` are fields that the question has already
// settled on, which a later clause is taken to mean again.
Done resolve_nouns(Scene& scene, Phrases& phrases, const std::vector<Field>& in_use = {});

}  // namespace martlet::rules
