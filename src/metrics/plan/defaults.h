// What a question means where it does not say, and where the literal reading would mislead.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/value.h"
#include "meaning/meaning.h"
#include "metrics/compiler.h"

namespace martlet::metrics {

// Rewrites a question before it is compiled, and gives a note for each thing that a reader must know of. `lookup` is
// asked for the caller's zone, and for the values of text columns that are grouped by.
std::vector<std::string> apply_defaults(query::BoundQuestion& question, const policy::Policy& policy,
                                        meaning::Lookup& lookup, Date today);

// A note, if a row of a result is for a day, month or the like that is not over.
std::optional<std::string> unfinished_row_note(const std::vector<ResultColumn>& columns, const ResultSet& result,
                                               const mart::Mart& mart, Date today);

}  // namespace martlet::metrics
