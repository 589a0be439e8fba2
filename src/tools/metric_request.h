// The arguments of query_metrics, as a BoundQuestion.
#pragma once

#include "base/json.h"
#include "tools/metric_names.h"

namespace martlet::tools {

inline constexpr std::size_t most_filter_values = 1000;

OrSnag<query::BoundQuestion> read_metric_request(const Json& arguments, Session& session);

}  // namespace martlet::tools
