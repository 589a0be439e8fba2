// Names that stand side by side narrow each other's senses: "customer city", "the Gold plan", "status is open".
#pragma once

#include "rules/phrase.h"

namespace martlet::rules {

// A name that only said which sense its neighbour has is removed, or marked as implied.
void narrow_by_neighbours(const Scene& scene, Phrases& phrases);

// The name's closest sense of a kind, unless one of another kind fits better.
const Sense* best_of(const Phrase& phrase, Sense::Kind kind);
bool follows_grouping(const Phrases& phrases, std::size_t at);
// Makes a sense one that is reached along this join.
void take_way(const Terrain& terrain, Sense& sense, mart::JoinId join);

}  // namespace martlet::rules
