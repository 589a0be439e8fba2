// Rejects a question that is malformed, ill-typed, contradictory or always true. It reads no data, compiles nothing,
// and is safe from any thread. What it passes may still meet an obstacle in the compiler, such as a missing join.
#pragma once

#include "base/result.h"
#include "query/bound_question.h"

namespace martlet::query {

// The first mistake, with what to write instead. Ids must be the mart's; pointers and indexes are checked.
Status validate(const BoundQuestion& question, const mart::Mart& mart);

}  // namespace martlet::query
