// A period means the same however it is written: with `during`, or as conditions on the date.
#pragma once

#include <vector>

#include "mart/mart.h"
#include "metrics/vocabulary.h"

namespace martlet::metrics {

// "placed >= '2026-01-01' and placed < '2026-04-01'" becomes one Filter::During, in a question and in its measures.
void merge_date_bounds(BoundQuestion& question, const mart::Mart& mart, Date today);
// Such a filter becomes the question's period, if that would pick the same rows for every figure.
void take_period_from_filter(BoundQuestion& question, const mart::Mart& mart);
// The filters as they were asked, less those that `meant` has as its period.
std::vector<Filter> filters_besides_period(const std::vector<Filter>& asked, const BoundQuestion& meant,
                                           const mart::Mart& mart, Date today);

Period overlap(const Period& one, const Period& other);

}  // namespace martlet::metrics
