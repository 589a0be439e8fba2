// Where the columns of a model's query come from. A model could pass an invented figure off as a row, by SELECT 42.
#pragma once

#include <string>
#include <vector>

#include "tools/answer.h"

namespace martlet::agent {

struct Provenance {
  std::vector<metrics::ResultColumn> formats;  // the units that can be followed from the mart's columns
  std::vector<double> typed;                   // numbers in the rows that the SQL itself spelled out
  bool made_up = false;                        // it reads no table, or gives a typed number in place of a figure
};

// `answer` has rows, from SQL that the session approved. Years, and numbers that `known` has, are labels, not figures.
Provenance provenance_of(const tools::Answer& answer, tools::Session& session, std::string_view known);

}  // namespace martlet::agent
