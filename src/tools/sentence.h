// Results in words.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/value.h"
#include "metrics/compiler.h"

namespace martlet::tools {

std::string sentence(std::string_view clause);  // with a capital and a full stop

// "$1,204.50", "CAD 12.04", "23.5%", "July 2026". `row` supplies a unit that stands in another column.
std::string format_value(const Value& value, const metrics::ResultColumn& column, const Row& row);

// One sentence that says what was measured, and when: "Revenue in 2025 was highest in December, at $166,728.43".
std::string describe_answer(const query::BoundQuestion& question, const policy::Policy& policy, Date today,
                            const ResultSet& result, std::span<const metrics::ResultColumn> formats);

// The same for rows that came from SQL. `formats` has an entry for each column, or none at all.
std::string describe_result(const ResultSet& result, std::span<const metrics::ResultColumn> formats);

}  // namespace martlet::tools
