// Periods as a form writes them.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "query/bound_question.h"

namespace martlet::query {

// "2025", "2025-Q1", "2025-03", "2025-03-08", "last month", "last 30 days", "year to date", "all time"; or two of
// these around "..", both included, of which one may be left out.
Result<Period> period_named(std::string_view text, const mart::Mart& mart, Date today);
std::string period_text(const Period& period);  // the shortest that does not depend on the day

}  // namespace martlet::query
