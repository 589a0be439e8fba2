// Keeps a caller with a mistyped tenant or attribute from being told that their figures are zero.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/session.h"

namespace martlet::tools {

// Fails for a blank tenant id, and for one that no tenant column can hold, such as "acme" or "01" for integers.
Status check_tenant_id(const mart::Mart& mart, const policy::Caller& caller);

// What leaves a caller with only some rows: their tenant, or row filters that take their attributes.
enum class Narrowing : std::uint8_t { tenant, attributes };

// Whether a query read tables that are narrowed so, and gave what it could have given without any of their rows.
bool may_rest_on_no_rows(const QueryOutcome& outcome, const policy::Policy& policy, Narrowing narrowing);
// For each such table that the caller can read, a query for one row of it. The likeliest to be quick come first.
std::vector<std::string> row_probes(const policy::Policy& policy, Narrowing narrowing);
void note_no_data(QueryOutcome& outcome, const policy::Policy& policy, Narrowing narrowing);

}  // namespace martlet::tools
