// From a BoundQuestion to the SQL of a task. Safe from any thread.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bind/bound.h"
#include "policy/policy.h"
#include "query/bound_question.h"

namespace martlet::tasks {

// For a copy of the mart without roles and tenants. Every query is compiled under it, so that a question has one
// template whoever asks it, even a caller who is to be refused.
Result<std::shared_ptr<const policy::Policy>> open_policy(const mart::Mart& mart);

// What a caller would write: in the mart's names, unscoped, and without a name or an order that no grader looks at.
std::optional<std::string> solution_of(const query::BoundQuestion& query, const policy::Policy& open);

// The same query on one line, to run on the bare source: each table by its physical name, with the caller's tenant and
// row filters written out.
std::string gold_of(const bind::BoundQuery& solution, const policy::Policy& policy);

}  // namespace martlet::tasks
