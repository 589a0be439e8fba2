// What a caller can ask about, and group it by, with no approval.
#pragma once

#include <string>
#include <vector>

#include "query/bound_question.h"
#include "tools/session.h"

namespace martlet::page {

// A metric, or a table's count.
struct Subject {
  std::string words;
  mart::TableId table = 0;
  query::Measure measure;
};
std::vector<Subject> subjects_for(const policy::Policy& policy, std::size_t most);

struct Grouping {
  std::string words;
  query::Field field;  // a column with few values, a dimension, or a table with a label
};
// For the rows of a table: its own, and then those of the tables that it joins up to.
std::vector<Grouping> groupings_for(mart::TableId table, const policy::Policy& policy);

// The caller's own values of a grouping, up to `most`; none for a dimension.
std::vector<std::string> values_of(const Grouping& grouping, tools::Session& session, std::size_t most);

}  // namespace martlet::page
