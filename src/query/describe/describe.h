// A question in plain English, for someone who knows no SQL. It must have passed validate(). Safe from any thread.
#pragma once

#include <string>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"

namespace martlet::query {

// How it is read, a clause to a line: what each figure is, the groups, filters and period, the joins, and the order.
std::vector<std::string> describe(const BoundQuestion& question, const policy::Policy& policy);

// All of it as one line: "Average price of products whose colour is red, by category". Questions that may give
// different rows get different lines, so a table, a join or a date column is named wherever there is a choice.
std::string paraphrase(const BoundQuestion& question, const policy::Policy& policy);

}  // namespace martlet::query
