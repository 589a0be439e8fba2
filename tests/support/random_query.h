// Random questions about the store (store.h), each of which has a right answer.
#pragma once

#include "base/random.h"
#include "query/bound_question.h"

namespace martlet::test {

// A `plain` one keeps to metrics, counts and sums, groups, single filters, a period, a threshold and a top N.
query::BoundQuestion random_query(const mart::Mart& store, Random& random, bool plain = false);

}  // namespace martlet::test
