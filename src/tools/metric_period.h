// The `period` of query_metrics.
#pragma once

#include "base/json.h"
#include "query/bound_question.h"

namespace martlet::tools {

// "2026", "2026-Q1", "2026-03", "2026-03-15"; "today", "yesterday", "last month", "this fiscal year", "year to date",
// "last 30 days", "all time"; or two of these as "FIRST..LAST" or {"from", "to"}, both included and either left open.
Result<query::Period> period_in(const Json& given, const mart::Mart& mart, Date today);

}  // namespace martlet::tools
