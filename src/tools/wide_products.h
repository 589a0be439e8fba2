// DuckDB and Trino give a product of decimals a fixed number of digits, and fail where it needs more: DuckDB keeps two
// DECIMAL(18, 6) within 18 digits, which ends at a million. A query that fails so is run again with wider factors.
//
//   sum(price * rate)   becomes   sum(CAST(price AS DECIMAL(38, 6)) * CAST(rate AS DECIMAL(38, 6)))
//
// Where even 38 digits will not do, long fractions are rounded to as many places as leave room, and a finding says so.
#pragma once

#include <functional>
#include <string>

#include "tools/session.h"

namespace martlet::tools {

// `run` takes SQL through the guard, with a time limit. The outcome is left as it is unless another run succeeds.
void retry_with_wide_products(QueryOutcome& outcome, const mart::Mart& mart, const guard::Options& options,
                              const std::function<Result<ResultSet>(const std::string& sql, double seconds)>& run);

}  // namespace martlet::tools
