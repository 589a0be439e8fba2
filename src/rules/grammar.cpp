#include "rules/grammar.h"

#include "rules/nouns.h"
#include "rules/screen.h"

namespace martlet::rules {

Done read_clause(Scene& scene, Phrases& phrases, const Notes& notes, const std::vector<Field>& in_use) {
  TRY(resolve_nouns(scene, phrases, in_use));
  TRY(read_conditions(scene, phrases));
  TRY(screen_unknown(scene, phrases));
  TRY(read_figures(scene, phrases, notes.at_least_once));
  TRY(read_comparisons(scene, phrases));
  return read_logic(scene, phrases);
}

}  // namespace martlet::rules
