// What an engine could learn of hidden rows by running a caller's expressions on them.
//
// An engine may evaluate a condition before the scope's own, and quote the offending value when it fails. An optimiser
// barrier (OFFSET 0 and its kin) stops that, but it also stops indexes. So a query gets barriers unless nothing in it
// can fail early, and each barrier gets a copy of the conditions that cannot fail.
#pragma once

#include <string>
#include <unordered_map>

#include "bind/bound.h"
#include "policy/policy.h"

namespace martlet::guard {

bool needs_barriers(const bind::BoundQuery& query, const policy::Policy& policy);

// For each table that has any, conditions of the form " AND column = 5" that its rows must meet to matter to the
// result.
std::unordered_map<const bind::Relation*, std::string> conditions_to_copy(const bind::BoundQuery& query,
                                                                          const policy::Policy& policy);

}  // namespace martlet::guard
