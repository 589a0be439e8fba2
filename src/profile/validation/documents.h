// Holds a mart's documents against its data, for `validate`.
#pragma once

#include <vector>

#include "mart/mart.h"
#include "profile/probe.h"
#include "profile/validation/validate.h"

namespace martlet::profile {

// An outcome for each fault, and one for the folder. `tenant_columns` hold the tenants that the data knows.
Result<std::vector<Outcome>> check_documents(const mart::Mart& mart, const Probe& probe,
                                             const std::vector<Slice>& tenant_columns);

}  // namespace martlet::profile
