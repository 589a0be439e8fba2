// A caller in JSON, as batches, suites and requests name one: `role`, `tenant` and `attrs`.
#pragma once

#include "base/json.h"
#include "base/result.h"
#include "policy/policy.h"

namespace martlet::tools {

// A string's text or a number's digits. Data frames write the id 7 as 7.0, which gives 7.
std::string label_of(const Json& scalar);
// What the object says, laid over `caller`.
Result<policy::Caller> caller_in(const Json& object, policy::Caller caller);
// `object`, with what the caller has.
Json with_caller(Json object, const policy::Caller& caller);

}  // namespace martlet::tools
