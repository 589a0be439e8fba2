// The mart's definitions for people who read no SQL.
#pragma once

#include <string>

#include "policy/policy.h"

namespace martlet::page {

// "sum(a * b)" gives "the sum of a × b". Words that are not SQL pass as they are.
std::string sql_in_words(std::string_view sql);
// All that decides its value: what it works out, over which rows, and those that it leaves out.
std::string metric_in_words(mart::MetricId id, const policy::Policy& policy);

}  // namespace martlet::page
