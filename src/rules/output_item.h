// What one item of a "return" or "sort by" clause names.
#pragma once

#include <functional>

#include "rules/draft.h"

namespace martlet::rules {

// A word that joins an item's parts, and names nothing itself.
bool is_glue(const Phrase& phrase);

// Reading an item adds to the plan any figure or group that it lacks.
using ReadItem = std::function<OrDoubt<query::Term>(const Phrases& item)>;
ReadItem item_reader(Scene& scene, const Draft& draft, Plan& plan);

}  // namespace martlet::rules
