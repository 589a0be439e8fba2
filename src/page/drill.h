// From one row of an answer to its breakdowns, and to the rows behind it.
#pragma once

#include "page/edits.h"

namespace martlet::page {

// `cells` are the row as the answer gave it, and `nth` tells apart rows that look the same, from 0. The question is run
// again to find the row's keys, since two customers may share a name.
Result<std::vector<Edit>> drills_into(const query::BoundQuestion& question, const Json& cells, std::size_t nth,
                                      tools::Session& session, const std::atomic<bool>& cancel);

inline bool can_be_drilled(const query::BoundQuestion& question) {
  return !question.listing && question.combined.empty() && !question.measures.empty();
}

}  // namespace martlet::page
