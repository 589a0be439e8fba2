// The PostgreSQL roles, grants and row-security policies that match a mart, so that the database's own permissions hold
// too.
#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "policy/policy.h"

namespace martlet::policy {

// A script for the tables' owner, safe to run again. It makes a login role for the caller's role, or for each of the
// mart's where the caller names none. A tenant or attribute that the caller names is fixed in the policies; the
// others are read from each statement's tag, or failing that from the settings martlet.tenant and martlet.attr_NAME.
Result<std::string> grants_script(const std::shared_ptr<const mart::Mart>& mart, const Caller& caller);

// `/* martlet tenant=32 attr_region=6575 */ `, with values in hex. Policies read it through current_query(), which,
// unlike a setting, a running query cannot change.
std::string caller_tag(const Caller& caller);

}  // namespace martlet::policy
