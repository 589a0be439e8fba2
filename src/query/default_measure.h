// What a numeric column means when a question names it as a figure, and says nothing more.
#pragma once

#include <optional>

#include "query/bound_question.h"

namespace martlet::query {

// The column's `agg`; without one, what the mart's own metrics do with it. `unspecified` where nothing shows.
mart::Agg default_agg(const Field& field, const mart::Mart& mart);
// Its sum or its average. The compiler reads the sum of a level on one date. Nothing where the caller must be asked.
std::optional<Measure> default_measure(const Field& field, const mart::Mart& mart);

}  // namespace martlet::query
