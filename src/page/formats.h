// What a chart or a table needs to know of each column of a result.
#pragma once

#include <vector>

#include "base/json.h"
#include "bind/bound.h"
#include "metrics/compiler.h"

namespace martlet::page {

// For SQL that no metric describes. A number is a measure unless it is a key or is grouped by; one that is a column, or
// its sum, mean or extreme, has that column's unit.
std::vector<metrics::ResultColumn> formats_of(const ResultSet& result, const bind::BoundQuery& query,
                                              const mart::Mart& mart);
// `formats` has one for each column, or none.
Json formats_json(const ResultSet& result, const std::vector<metrics::ResultColumn>& formats);

}  // namespace martlet::page
