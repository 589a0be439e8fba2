// The "return …" and "sort by …" clauses, and the remarks on the answer's form.
#pragma once

#include "rules/draft.h"

namespace martlet::rules {

// What only the "return" clause names is asked for too: "For open tickets, return the count".
void adopt_output(Scene& scene, const Clauses& clauses, Draft& draft);
Done apply_output(Scene& scene, const Clauses& clauses, const Draft& draft, Plan& plan);

// Holds each remark against the query, and refuses where the answer would not be in the form that was asked for.
Done apply_notes(const Scene& scene, const Notes& notes, Plan& plan);

}  // namespace martlet::rules
