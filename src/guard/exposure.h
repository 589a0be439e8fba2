// What an engine could learn of hidden rows by running a caller's expressions on them.
//
// An engine may evaluate a condition before the scope's own, and quote the offending value when it fails. A fence
// (OFFSET 0 and its kin) stops that, but it also stops indexes and, in DuckDB, threads. So a query is fenced unless
// nothing in it can fail early, and a fence gets a copy of each condition that cannot fail.
#pragma once

#include <string>
#include <unordered_map>

#include "bind/bound.h"
#include "policy/policy.h"

namespace martlet::guard {

bool needs_fences(const bind::BoundQuery& query, const policy::Policy& policy);

// For each table that has any, conditions of the form " AND column = 5" that its rows must meet to matter to the
// result.
std::unordered_map<const bind::Relation*, std::string> conditions_to_copy(const bind::BoundQuery& query,
                                                                          const policy::Policy& policy);

}  // namespace martlet::guard
