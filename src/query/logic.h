// Conditions whose outcome is known without the data.
#pragma once

#include <span>

#include "base/result.h"
#include "query/bound_question.h"

namespace martlet::query {

// That some row could meet all of `filters` together with all of `around`.
Status check_can_hold(std::span<const Filter> filters, std::span<const Filter> around, const mart::Mart& mart);
Status check_can_hold(std::span<const Threshold> thresholds, const mart::Mart& mart);
// That some row could meet none of these, unless they are there to lift a table's own filter.
Status check_can_fail(std::span<const Filter> alternatives, const mart::Mart& mart);
// That a comparison with a constant could go either way, for something that has bounds, as a count or a month has.
Status check_bounds(const Field& field, Comparison op, const Value& value, const mart::Mart& mart);
Status check_bounds(const Measure& measure, Comparison op, const Value& value, const mart::Mart& mart);

}  // namespace martlet::query
