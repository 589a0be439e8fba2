// The part of a survey that lists what can be measured.
#pragma once

#include "tasks/survey.h"

namespace martlet::tasks {

query::Measure count_of(mart::TableId table);
query::MeasurePointer shared(query::Measure measure);

// Adds the metrics and the aggregates to a survey that has its attributes, and marks the entities that are filtered.
void add_figures(Survey& survey, const policy::Policy& open, const Nouns& nouns);

}  // namespace martlet::tasks
