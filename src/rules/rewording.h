// Turns of phrase that hide a name are spelled out before scanning.
#pragma once

#include "rules/phrase.h"
#include "rules/values.h"

namespace martlet::rules {

// Rewrites `scene.tokens`. A token that it adds has the extent of the word that it came from.
void reword(Scene& scene, const ValueIndex& listed);

}  // namespace martlet::rules
