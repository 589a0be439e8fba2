// The stages of the clause grammar, in the order in which they run. Each rewrites resolved phrases in place.
#pragma once

#include <vector>

#include "rules/clauses.h"
#include "rules/phrase.h"

namespace martlet::rules {

// Values, lists, flags, text, missing data and dates become conditions; a period takes the date column that it follows.
Done read_conditions(Scene& scene, Phrases& phrases);
// "How many", "total", "average" and the like join their nouns as figures.
Done read_figures(Scene& scene, Phrases& phrases, bool at_least_once = false);
// A comparison becomes a condition on rows, or a test on a figure.
Done read_comparisons(Scene& scene, Phrases& phrases);
// "Not" and "or" join the conditions that they govern.
Done read_logic(Scene& scene, Phrases& phrases);

// Runs the stages that make conditions and figures of a clause's names.
Done read_clause(Scene& scene, Phrases& phrases, const Notes& notes, const std::vector<Field>& in_use = {});

Phrase condition_from(const Phrase& place, Filter filter, const Phrase& about);
Filter negation(Filter filter);
// The column that an adjective measures, on this table: "longest" is about a length.
OrDoubt<Field> measured_by(const Scene& scene, const Phrase& adjective, std::string_view topic, TableId table);

}  // namespace martlet::rules
