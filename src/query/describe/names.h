// The parts of a BoundQuestion in plain words, for readings, messages and the names of columns.
#pragma once

#include <string>
#include <string_view>

#include "query/bound_question.h"

namespace martlet::query {

std::string plain_words(std::string_view name);     // "OrderLines" gives "order lines"
std::string singular_words(std::string_view name);  // "order line"
std::string plural_words(std::string_view name);    // "OrderLine" gives "order lines"
std::string snake_case(std::string_view words);     // "order_lines"

std::string display_name(const Field& field, const mart::Mart& mart);  // "unit price", "manager last name"
std::string display_name(const Group& group, const mart::Mart& mart);  // "month"
// Its `name`, or one made up, with its own filters and period: "average total in 2024".
std::string display_name(const Measure& measure, const mart::Mart& mart);

std::string_view name_of(Function function);                               // "average"
std::string describe(const Filter& filter, const mart::Mart& mart);        // "orders.state is 'open' or 'held'"
std::string describe(const Threshold& threshold, const mart::Mart& mart);  // "revenue is over 100"

}  // namespace martlet::query
