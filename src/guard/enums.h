// An ENUM's members are the values of every tenant's rows. DuckDB lists them in typeof, and PostgreSQL tells a member
// from other text by failing on the other. So a caller who sees only some rows gets an ENUM as text, wherever it is
// not just shown, grouped, sorted or compared with its like:
//
//   SELECT typeof(stage) FROM deals WHERE stage = 'won' ORDER BY stage
//
//   SELECT typeof(CAST(stage AS text)) FROM deals WHERE CAST(stage AS text) = 'won' ORDER BY stage
#pragma once

#include <unordered_set>

#include "bind/bound.h"
#include "meaning/meaning.h"
#include "policy/policy.h"
#include "sql/refusal.h"

namespace martlet::guard {

using Expressions = std::unordered_set<const sql::Expr*>;

// Refuses where there is no expression to cast, as in a whole row.
sql::OrRefusal<Expressions> enums_to_cast(const bind::BoundQuery& query, const policy::Policy& policy,
                                          meaning::Lookup& lookup);

}  // namespace martlet::guard
