// Values that differ only in case, accents or the spaces around them are one value, to groups as they are to filters.
#pragma once

#include <string>
#include <vector>

#include "meaning/meaning.h"
#include "metrics/job.h"

namespace martlet::metrics {

// Finds such values in the columns that a question groups by, counts the values of or matches with those of another
// question, and gives a note for each column.
std::vector<std::string> find_variants(BoundQuestion& question, const policy::Policy& policy, meaning::Lookup& lookup);

// A field's value, with each variant given as the spelling that stands for it.
Sql one_spelling(const Job& job, const Field& field, const Sql& value);
// The same for a value that is matched across these fields.
Sql shared_spelling(const Job& job, const std::vector<Field>& fields, Sql value);

}  // namespace martlet::metrics
